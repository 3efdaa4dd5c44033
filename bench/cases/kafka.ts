import { join } from "node:path";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { formatCount, formatMs } from "#dist/record/units.js";
import { boundedTopicConfig } from "#dist/run/broker-disk.js";
import { startBroker } from "#dist/stack/broker.js";
import { resolveJars } from "#dist/stack/jars.js";
import { createScratch } from "#dist/stack/scratch.js";
import { type CliRun, runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";
import { startup, timed } from "../support/timed.js";

const VERSION = "4.4.0";
const RATE = 780_000;
/** A ramp up for 4 s, then 7 s at the full rate. */
const LINES = RATE * 9;
const ROUND_TRIPS = 10_000;

/** Straight into Kafka and back, against Kafka's own tools on the same broker. All wait for every replica. */
export default async function kafka(): Promise<Row[]> {
  const jars = await resolveJars(`Kafka tools ${VERSION}`, [`org.apache.kafka:kafka-tools:${VERSION}`], startup);
  await using scratch = createScratch();
  await using broker = await startBroker({ version: VERSION, config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const brokers = formatAddress(broker.access.brokers[0]!);

  async function onNewTopic<T>(topic: string, work: (topic: string) => Promise<T>): Promise<T> {
    await cluster.createTopic({ name: topic, partitions: 1, replicas: 1, config: boundedTopicConfig(1) });
    return work(topic).finally(() => cluster.deleteTopic(topic));
  }
  const tool = (name: string, topic: string, args: string): ReturnType<typeof timed> =>
    timed(
      "java",
      "-cp",
      join(jars, "*"),
      `org.apache.kafka.tools.${name}`,
      "--bootstrap-server",
      brokers,
      "--topic",
      topic,
      ...args.split(" "),
    );
  const ours = (topic: string, phases: object[]): Promise<CliRun> =>
    runCli({ load: { into: "kafka", lineBytes: 200, phases }, kafka: { brokers, topic } });

  const theirSeconds = await onNewTopic("theirs-fast", async (topic) => {
    const settings = "--command-property acks=all batch.size=262144";
    const produced = await tool(
      "ProducerPerformance",
      topic,
      `--num-records ${LINES} --record-size 199 --throughput ${RATE} ${settings}`,
    );
    const consumed = await tool("ConsumerPerformance", topic, `--num-records ${LINES}`);
    return produced.cpuSeconds + consumed.cpuSeconds;
  });
  const fast = await onNewTopic("ours-fast", (topic) =>
    ours(topic, [
      { rate: { from: 0, to: RATE }, duration: "4s", warmup: true },
      { rate: RATE, duration: "7s" },
    ]),
  );

  const echo = await onNewTopic("theirs-slow", (topic) =>
    tool("EndToEndLatency", topic, `--num-records ${ROUND_TRIPS} --producer-acks all --record-size 199`),
  );
  const [theirMean, theirP99] = [/Avg latency: ([\d.]+)/, /99th = ([\d.]+)/].map((shape) =>
    Number(shape.exec(echo.stdout)?.[1]),
  );
  const slow = await onNewTopic("ours-slow", (topic) => ours(topic, [{ rate: 1000, duration: `${ROUND_TRIPS}ms` }]));
  const { mean, p99 } = slow.record.total.latencyMs;

  const { verdict, total } = fast.record;
  const share = fast.cpuSeconds / theirSeconds;
  return [
    {
      what: `${formatCount(RATE)} lines/s`,
      measured: `${verdict}, ${formatCount(total.linesPerSecond)} lines/s delivered, P99 ${formatMs(total.latencyMs.p99)} ms`,
      target: { text: "conclusive", isMet: verdict === "pass" },
    },
    {
      what: "its CPU",
      measured: `${share.toFixed(2)} of the tools': ${fast.cpuSeconds.toFixed(1)} s against ${theirSeconds.toFixed(1)} s`,
      target: { text: "under a third", isMet: share < 1 / 3 },
    },
    {
      what: "1,000 lines/s",
      measured: `mean ${formatMs(mean)} and P99 ${formatMs(p99)} ms; EndToEndLatency ${theirMean} and ${theirP99}`,
      // The tool cuts each time down to whole milliseconds before taking percentiles.
      target: { text: "no worse", isMet: mean! <= theirMean! && Math.floor(p99!) <= theirP99! },
    },
  ];
}
