import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { type Access, formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { FileSink } from "#dist/load/file-sink.js";
import type { Sink } from "#dist/load/sink.js";
import { MARKER_ID, workloadOf, writeFlatOut } from "./flat-out.js";
import { timed } from "./timed.js";

export const LINES = 8_000_000;
export const READ_TOPIC: string = fileURLToPath(import.meta.resolve("./read-topic.js"));

/** The first is how lines come at high rates. In the second no two share a stream or a time: the costliest case. */
export const SHAPES = [
  { what: "2 files, 125 lines a write", streams: 2, stepUs: 250 },
  { what: "100 files, 1 line a write", streams: 100, stepUs: 100 },
];

/** Has kcat fill a new topic. Returns how kcat reaches it, and the job that `READ_TOPIC` takes. */
export async function fillTopic(
  access: Access,
  dir: string,
  { topic, streams, stepUs, partitions }: { topic: string; streams: number; stepUs: number; partitions: number },
): Promise<{ kcat: string[]; job: object }> {
  const file = join(dir, "lines.log");
  const workload = workloadOf(LINES, { streams });
  writeFileSync(file, "");
  let nowUs = clockFrom(takeAnchor())() - 60e6;
  writeFlatOut(workload, intoOneFile(file), stepUs, () => nowUs++);
  using cluster = new Cluster(access);
  await cluster.createTopic({ name: topic, partitions, replicas: 1, config: {} });
  const kcat = ["kcat", "-b", formatAddress(access.brokers[0]!), "-t", topic];
  await timed(...kcat, "-P", "-X", "batch.size=262144", "-l", file);
  const { phases } = workload;
  return { kcat, job: { access, topic, markerId: MARKER_ID, phases, streams, lines: LINES, partitions } };
}

/** Every stream, in the order written, as a shipper that keeps up would send them. */
function intoOneFile(path: string): Sink {
  const file = new FileSink([path]);
  return { write: (_stream, ...lines) => file.write(0, ...lines), tend: (nowUs) => file.tend(nowUs) };
}
