import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { formatAddress } from "#dist/kafka/link.js";
import { FileSink } from "#dist/load/file-sink.js";
import type { Sink } from "#dist/load/sink.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { MARKER_ID, workloadOf, writeFlatOut } from "../support/flat-out.js";
import { median, millions, type Row } from "../support/row.js";
import { startup, timed } from "../support/timed.js";

const LINES = 8_000_000;
const ROUNDS = 3;
const READ_TOPIC = fileURLToPath(import.meta.resolve("../support/read-topic.js"));

/** The first is how lines come at high rates. In the second no two share a stream or a time: the costliest case. */
const SHAPES = [
  { what: "2 files, 125 lines a write", streams: 2, stepUs: 250 },
  { what: "100 files, 1 line a write", streams: 100, stepUs: 100 },
];

/** Against kcat discarding the same topic, which kcat also filled. Both check batch checksums. */
export default async function reading(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const rows: Row[] = [];
  for (const { what, streams, stepUs } of SHAPES) {
    const topic = `reading-${streams}`;
    const file = join(scratch.dir, "lines.log");
    const workload = workloadOf(LINES, { streams });
    writeFileSync(file, "");
    let nowUs = clockFrom(takeAnchor())() - 60e6;
    writeFlatOut(workload, intoOneFile(file), stepUs, () => nowUs++);
    await cluster.createTopic({ name: topic, partitions: 1, replicas: 1, config: {} });
    const kcat = ["kcat", "-b", formatAddress(broker.access.brokers[0]!), "-t", topic];
    await timed(...kcat, "-P", "-X", "batch.size=262144", "-l", file);

    const job = { access: broker.access, topic, markerId: MARKER_ID, phases: workload.phases, streams, lines: LINES };
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(LINES / (await timed(...kcat, "-C", "-e", "-q", "-f", "", "-X", "check.crcs=true")).cpuSeconds);
      ours.push(LINES / (await timed(process.execPath, READ_TOPIC, JSON.stringify(job))).cpuSeconds);
    }
    await cluster.deleteTopic(topic);
    const ratio = median(ours) / median(theirs);
    rows.push({
      what,
      measured: `${ratio.toFixed(1)}x: ${millions(median(ours))} lines per CPU-second, kcat ${millions(median(theirs))}`,
      target: { text: "2x", isMet: ratio >= 2 },
    });
  }
  return rows;
}

/** Every stream, in the order written, as a shipper that keeps up would send them. */
function intoOneFile(path: string): Sink {
  const file = new FileSink([path]);
  return { write: (_stream, ...lines) => file.write(0, ...lines), tend: (nowUs) => file.tend(nowUs) };
}
