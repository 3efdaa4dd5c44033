import { join } from "node:path";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { formatCount, formatMs } from "#dist/record/units.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { startService } from "#dist/stack/service.js";
import { CLI, runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";
import { startup } from "../support/timed.js";

const RATE = 1000;

/** Our lines alone in a topic, then among a hundred times as many records of another run, which lingers as Java does. */
export default async function sharedTopic(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const kafka = { brokers: formatAddress(broker.access.brokers[0]!), topic: "shared" };
  await cluster.createTopic({ name: kafka.topic, partitions: 1, replicas: 1, config: {} });
  const phases = [
    { rate: RATE, duration: "12s", warmup: true },
    { rate: RATE, duration: "10s" },
  ];
  const measure = async (): Promise<{ p99: number; foreignRecords: number }> => {
    const { total, repeats } = (await runCli({ load: { into: "kafka", lineBytes: 200, phases }, kafka })).record;
    return { p99: total.latencyMs.p99!, foreignRecords: repeats[0]!.foreignRecords };
  };

  // So that neither measurement meets a broker that is still compiling.
  await runCli({ load: { into: "kafka", phases: [{ rate: 10 * RATE, duration: "25s" }] }, kafka });
  const load = { into: "kafka", phases: [{ rate: 100 * RATE, duration: "5m" }], producer: { linger: "5ms" } };
  const overrides = [`kafka=${JSON.stringify(kafka)}`, `load=${JSON.stringify(load)}`];
  const neighbour = await startService({
    command: [
      process.execPath,
      CLI,
      "run",
      "kafka",
      "--results",
      scratch.dir,
      ...overrides.flatMap((each) => ["--set", each]),
    ],
    logPath: join(scratch.dir, "neighbour.log"),
  });
  const shared = await measure().finally(() => neighbour[Symbol.asyncDispose]());
  const quiet = await measure();
  return [
    {
      what: `${formatCount(RATE)} lines/s`,
      measured: `P99 ${formatMs(quiet.p99)} ms alone, ${formatMs(shared.p99)} ms among ${formatCount(shared.foreignRecords)} foreign records`,
      target: { text: "within 2 ms", isMet: shared.foreignRecords > 95 * 22 * RATE && shared.p99 - quiet.p99 < 2 },
    },
  ];
}
