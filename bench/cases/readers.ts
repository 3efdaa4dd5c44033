import { Cluster } from "#dist/kafka/cluster.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { fillTopic, PLAIN_SHAPES, READ_TOPIC } from "../support/filled-topic.js";
import { median, millions, type Row } from "../support/row.js";
import { startup, timed } from "../support/timed.js";

const ROUNDS = 3;

/** How far one host reads: the rate with one thread and with two, and the most that the one accountant could take. */
export default async function readers(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const rows: Row[] = [];
  for (const [what, shape] of Object.entries(PLAIN_SHAPES)) {
    const topic = `readers-${rows.length}`;
    const job = await fillTopic(broker.access, scratch.dir, topic, { ...shape, partitions: 4 });
    for (const threads of [1, 2]) {
      const rounds: Record<"seconds" | "accountingSeconds", number>[] = [];
      while (rounds.length < ROUNDS) {
        const { stdout } = await timed(process.execPath, READ_TOPIC, JSON.stringify({ ...job, threads }));
        rounds.push(JSON.parse(stdout));
      }
      const rate = (key: keyof (typeof rounds)[number]): string =>
        millions(shape.lines / median(rounds.map((each) => each[key])));
      rows.push({
        what: `${what}, ${threads} of 2 threads`,
        measured: `${rate("seconds")} lines/s; the accountant took ${rate("accountingSeconds")} in each busy second`,
      });
    }
    await cluster.deleteTopic(topic);
  }
  return rows;
}
