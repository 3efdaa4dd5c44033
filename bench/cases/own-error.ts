import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { Distribution } from "#dist/record/distribution.js";
import { formatCount, formatMs } from "#dist/record/units.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { type Crossing, capturing } from "../support/capture.js";
import { runCli } from "../support/cli.js";
import type { Sighted } from "../support/report-sightings.js";
import type { Row } from "../support/row.js";
import { startup } from "../support/timed.js";

const phases = [
  { rate: 6000, duration: "25s", warmup: true },
  { rate: 2000, duration: "20s" },
];
const CASES = {
  "straight into Kafka, on both ways": { load: { into: "kafka", phases } },
  "through Flume, on the way back": { load: { files: 2, phases }, pipeline: { use: "flume" } },
};

/** Each line's latency as `run` measured it, less the same line's by the kernel's own stamps on the packets. */
export default async function ownError(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const address = broker.access.brokers[0]!;
  const kafka = { brokers: formatAddress(address), topic: "watched" };
  await cluster.createTopic({ name: kafka.topic, partitions: 1, replicas: 1, config: {} });
  const hook = {
    module: import.meta.resolve("../support/report-sightings.js"),
    env: { BENCH_SIGHTINGS: join(scratch.dir, "sightings.json") },
  };
  const rows: Row[] = [];
  for (const [what, scenario] of Object.entries(CASES)) {
    const [{ record }, crossings] = await capturing(address.port, scratch.dir, () =>
      runCli({ ...scenario, kafka }, hook),
    );
    const byLine = new Map(
      Array.from(crossings, ([marker, crossing]): [string, Crossing] => [lineOf(marker), crossing]),
    );
    const sighted: Sighted[] = JSON.parse(readFileSync(hook.env.BENCH_SIGHTINGS, "utf8"));
    const [errors, truths] = [new Distribution(), new Distribution()];
    for (const [stream, tag, sequence, createdUs, arrivedUs] of sighted) {
      const { sentUs, returnedUs } = byLine.get([stream, tag, sequence].join()) ?? {};
      if (tag !== 1 || !sentUs || !returnedUs) continue;
      const trueUs = returnedUs - ("pipeline" in scenario ? createdUs : sentUs);
      truths.record(trueUs);
      errors.record(arrivedUs - createdUs - trueUs);
    }
    const { p50, p99 } = errors.summary();
    rows.push({
      what,
      measured:
        `P50 ${formatMs(p50)} and P99 ${formatMs(p99)} ms over ${formatCount(errors.count)} lines; ` +
        `it reported a P99 of ${formatMs(record.total.latencyMs.p99)} for a true ${formatMs(truths.summary().p99)}`,
      target: { text: "P99 under 1 ms", isMet: errors.count > 0.99 * record.total.delivered && p99! < 1 },
    });
  }
  return rows;
}

/** Its stream, tag and sequence number, decoded apart from the reader. */
function lineOf(marker: string): string {
  const hex = marker.replace(/./g, (letter) => Math.max(0, "bcdfghjklmnpqrst".indexOf(letter)).toString(16));
  return [hex.slice(12, 16), hex.slice(16, 18), hex.slice(18, 28)].map((field) => Number.parseInt(field, 16)).join();
}
