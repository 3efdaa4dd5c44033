import { Cluster } from "#dist/kafka/cluster.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { fillTopic, LINES, READ_TOPIC, SHAPES } from "../support/filled-topic.js";
import { median, millions, type Row } from "../support/row.js";
import { startup, timed } from "../support/timed.js";

const ROUNDS = 3;

/** Against kcat discarding the same topic, which kcat also filled. Both check batch checksums. */
export default async function reading(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const rows: Row[] = [];
  for (const { what, streams, stepUs } of SHAPES) {
    const topic = `reading-${streams}`;
    const { kcat, job } = await fillTopic(broker.access, scratch.dir, { topic, streams, stepUs, partitions: 1 });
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
