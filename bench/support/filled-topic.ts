import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { type Access, formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import type { Codec } from "#dist/kafka/compressors.js";
import type { Sink } from "#dist/load/sink.js";
import { LINE_BYTES, MARKER_ID, workloadOf, writeFlatOut } from "./flat-out.js";
import { timed } from "./timed.js";

export const READ_TOPIC: string = fileURLToPath(import.meta.resolve("./read-topic.js"));

export interface Shape {
  lines: number;
  /** At a million lines a second, these two set how many lines share a write. */
  streams?: number;
  stepUs?: number;
  lineBytes?: number;
  partitions?: number;
  codec?: Codec;
  /** What takes the place of each line's newline, in turn. A newline in it ends a record. */
  joints?: string[];
}

/** The first is how lines come at high rates. In the second no two share a stream or a time: the costliest case. */
export const PLAIN_SHAPES: Record<string, Shape> = {
  "125 lines a write": { lines: 8e6 },
  "one line a write, 100 files": { lines: 8e6, streams: 100, stepUs: 100 },
};

export function kcatFor({ brokers }: Access, topic: string): string[] {
  return ["kcat", "-b", formatAddress(brokers[0]!), "-t", topic];
}

/** Has kcat fill a new topic. Returns the job that `READ_TOPIC` takes. */
export async function fillTopic(access: Access, dir: string, topic: string, shape: Shape): Promise<object> {
  const { lines, streams = 2, stepUs = 250, lineBytes = LINE_BYTES, partitions = 1, codec = "none" } = shape;
  using cluster = new Cluster(access);
  await cluster.createTopic({ name: topic, partitions, replicas: 1, config: {} });
  const pipe = join(dir, `${topic}.fifo`);
  await timed("mkfifo", pipe);
  const settings = ["batch.size=262144", `compression.codec=${codec}`, "sticky.partitioning.linger.ms=1"];
  const filling = timed(...kcatFor(access, topic), "-P", ...settings.flatMap((each) => ["-X", each]), "-l", pipe);
  const workload = workloadOf(lines, { streams, lineBytes });
  const descriptor = openSync(pipe, "w");
  let nowUs = clockFrom(takeAnchor())() - 60e6;
  writeFlatOut(workload, joinedInto(descriptor, shape.joints ?? ["\n"]), stepUs, () => nowUs++);
  closeSync(descriptor);
  await filling;
  return { access, topic, markerId: MARKER_ID, phases: workload.phases, streams, lines, partitions };
}

/** Every stream as one, in the order written, as a shipper that keeps up would send them. */
function joinedInto(descriptor: number, joints: string[]): Sink {
  const buffer = Buffer.alloc(8 * 2 ** 20);
  let [filled, lines] = [0, 0];
  return {
    write(_stream, { bytes, starts }, from, to) {
      for (let line = from; line < to; line++) {
        filled += bytes.copy(buffer, filled, starts[line], starts[line + 1]! - 1);
        filled += buffer.write(joints[lines++ % joints.length]!, filled, "latin1");
      }
      if (filled > buffer.length / 2) this.tend(0);
    },
    tend() {
      writeFileSync(descriptor, buffer.subarray(0, filled));
      filled = 0;
      return Number.POSITIVE_INFINITY;
    },
  };
}
