import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { ContainerLimits } from "../record/setup.js";
import type { Launch } from "./launch.js";

/** One of the official image's volumes, which goes when the container does. */
const DATA_DIR = "/var/lib/kafka/data";
const HEAP_BYTES = 2 ** 30;

/** A node in the `apache/kafka` image, which formats its own storage. `dir` is the node's alone. */
export function containerNode(
  container: ContainerLimits & { image: string },
  clusterId: string,
  settings: Record<string, string>,
  dir: string,
): Launch {
  mkdirSync(dir, { recursive: true });
  const variables = Object.entries({ ...settings, "log.dirs": DATA_DIR }).map(([key, value]) => [
    `KAFKA_${key.replaceAll("_", "__").replaceAll("-", "___").replaceAll(".", "_").toUpperCase()}`,
    value,
  ]);
  // The image's own heap is 1 GB, whatever the limit.
  const heapMb = Math.floor(Math.min(HEAP_BYTES, (container.memoryBytes ?? Number.POSITIVE_INFINITY) / 2) / 2 ** 20);
  return {
    command: [],
    container: { ...container, mounts: [], asOurUser: false },
    env: { ...Object.fromEntries(variables), CLUSTER_ID: clusterId, KAFKA_HEAP_OPTS: `-Xms${heapMb}m -Xmx${heapMb}m` },
    logPath: join(dir, "broker.log"),
  };
}
