import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../failure/failure.js";
import { askJolokia, type JmxRequest } from "../probes/jolokia.js";
import type { JavaRuntime } from "../record/setup.js";
import type { ProcessSpec } from "../scenario/plan-pipeline.js";
import { findJava } from "../stack/java.js";
import type { Agent } from "../stack/jvm-probes.js";
import type { Service } from "../stack/service.js";

/**
 * The JVM behind a start script, which may have chosen its own. It refuses one that is not `pipeline.java`, since a
 * comparison of two JDKs would then be of one with itself. Undefined when there is none, or it cannot be seen.
 */
export async function runningJava(
  spec: ProcessSpec,
  service: Service,
  agent?: Agent,
): Promise<JavaRuntime | undefined> {
  const program = service.java();
  const running = await (program ? runtimeOf(program) : agent && askAgent(agent))?.catch(() => undefined);
  const home = spec.jvm?.home;
  if (!running || !home) return running;
  const wanted = (await findJava(home)).runtime;
  if (isDeepStrictEqual(wanted, running)) return running;
  const describe = ({ version, vendor }: JavaRuntime): string => `${version} (${vendor})`;
  throw new Failure(
    "usage",
    `pipeline.java asks for JDK ${describe(wanted)}, but ${spec.name} runs on ${describe(running)}${program ? `, from ${program}` : ""}.\n` +
      "Its start script chooses a JDK of its own. Make it keep JAVA_HOME, or set the variable that it reads under pipeline.env.",
  );
}

async function runtimeOf(program: string): Promise<JavaRuntime> {
  return (await findJava(dirname(dirname(realpathSync(program))))).runtime;
}

/** For a container, and for a system that has no /proc. */
async function askAgent(agent: Agent): Promise<JavaRuntime | undefined> {
  const requests = ["java.version", "java.vendor"].map(
    (path): JmxRequest => ({ type: "read", mbean: "java.lang:type=Runtime", attribute: "SystemProperties", path }),
  );
  const endpoint = agent.connect();
  const [version, vendor] = await askJolokia(endpoint, requests).finally(() => endpoint.close());
  return typeof version === "string" && typeof vendor === "string" ? { version, vendor } : undefined;
}
