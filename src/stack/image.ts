import { join } from "node:path";
import type { ImageSetup, JavaRuntime } from "../record/setup.js";
import type { Startup } from "./jars.js";
import { DESCRIBE_JAVA, runtimeIn } from "./java.js";
import type { Container } from "./launch.js";
import { runToEnd } from "./run-to-end.js";
import { ServiceLog } from "./service-log.js";

const DESCRIBE_LIMIT_MS = 5 * 60_000;

/** Pulls the image if need be, and says what it is. */
export async function fetchImage(
  { image, cpus, memoryBytes }: Pick<Container, "image" | "cpus" | "memoryBytes">,
  { signal, note }: Startup,
): Promise<ImageSetup> {
  const { imageId } = await import("./container-runner.js");
  const id = await imageId(image, signal, () => note(`Pulling ${image}. This happens once.`));
  return { image, id, cpus, memoryBytes };
}

/** The JVM that an image runs as `java`. */
export async function javaIn(image: string, dir: string, { signal }: Startup): Promise<JavaRuntime> {
  const logPath = join(dir, "java.log");
  const container = { image, mounts: [], asOurUser: false };
  await runToEnd(
    { command: ["java", ...DESCRIBE_JAVA], container, logPath },
    { signal, limitMs: DESCRIBE_LIMIT_MS, failed: `Java does not run in ${image}` },
  );
  return runtimeIn(new ServiceLog(logPath).excerpt());
}
