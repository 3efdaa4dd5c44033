import { randomBytes } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import getPort from "get-port";
import { basicLogin, HttpEndpoint } from "../probes/http.js";
import { agentJar } from "./agent-jar.js";
import type { Startup } from "./jars.js";

const LOOPBACK = "127.0.0.1";
const USER = "tailmark";

/** Reading, and the one operation that gives a thread's stack. */
const POLICY = `<restrict>
  <commands><command>read</command></commands>
  <allow><mbean><name>java.lang:type=Threading</name><operation>getThreadInfo*</operation></mbean></allow>
</restrict>
`;

/** A JVM that cannot make sense of a path in these options does not start at all. */
function requirePlain(dir: string): void {
  if (!/^[\w./ +@~-]+$/.test(dir))
    throw new Error(`a JVM's options cannot name ${dir}; choose a plainer TMPDIR or name`);
  mkdirSync(dir, { recursive: true });
}

export interface GcLogging {
  path: string;
  /** For JDK 9 and later. */
  unified: string;
  /** For JDK 8. Later ones take only the first. */
  old: string[];
}

/** Every JVM writes its own file, of at most 20 MB. */
export function gcLogging(dir: string): GcLogging {
  requirePlain(dir);
  const path = join(dir, "gc-%p.log");
  const rotation = ["-XX:+UseGCLogFileRotation", "-XX:NumberOfGCLogFiles=2", "-XX:GCLogFileSize=10M"];
  return {
    path,
    unified: `-Xlog:gc,gc+phases=info:file=${path}:utctime,tags:filecount=1,filesize=10m`,
    old: [`-Xloggc:${path}`, "-XX:+PrintGCDateStamps", ...rotation],
  };
}

export interface Agent {
  option: string;
  connect(): HttpEndpoint;
}

/**
 * Jolokia, on loopback, read-only and behind a password. Its files are for any user, as a container's may be another;
 * what keeps them private is the scratch folder that `dir` is in. A restarted JVM takes the same port.
 */
export async function installAgent(dir: string, startup: Startup): Promise<Agent> {
  requirePlain(dir);
  const [jar, policy, config] = [join(dir, "jolokia.jar"), join(dir, "policy.xml"), join(dir, "jolokia.properties")];
  copyFileSync(await agentJar(startup), jar);
  const [port, password] = [await getPort({ host: LOOPBACK }), randomBytes(16).toString("hex")];
  const settings = {
    ...{ host: LOOPBACK, port, user: USER, password, discoveryEnabled: false, includeStackTrace: false },
    policyLocation: `file:${encodeURI(policy)}`,
    logHandlerClass: "org.jolokia.util.QuietLogHandler",
  };
  writeFileSync(policy, POLICY);
  writeFileSync(
    config,
    Object.entries(settings).reduce((text, [key, value]) => `${text}${key}=${value}\n`, ""),
  );
  for (const path of [dir, jar, policy, config]) chmodSync(path, path === dir ? 0o755 : 0o644);
  return {
    option: `-javaagent:${jar}=config=${config}`,
    connect: () => new HttpEndpoint(`http://${LOOPBACK}:${port}/jolokia/`, basicLogin(USER, password)),
  };
}
