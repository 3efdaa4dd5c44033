import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { sleepUs } from "#dist/clock/clock.js";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { ProcessTree } from "#dist/probes/process-tree.js";
import { formatPercent } from "#dist/record/units.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { runCli } from "../support/cli.js";
import { kcatFor } from "../support/filled-topic.js";
import { cpuSecondsOf } from "../support/flat-out.js";
import type { Row } from "../support/row.js";
import { startup } from "../support/timed.js";

const SECONDS = 30;

/**
 * The harness's CPU at 2,000 lines/s through Flume. At this rate the cost is in waking up, which differs much between
 * machines, so beside it are kcat following the same topic and a loop that only sleeps and writes.
 */
export default async function lowRate(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  const kafka = { brokers: formatAddress(broker.access.brokers[0]!), topic: "followed" };
  await cluster.createTopic({ name: kafka.topic, partitions: 1, replicas: 1, config: {} });
  const [program, ...args] = kcatFor(broker.access, kafka.topic);
  const kcat = spawn(program!, [...args, "-C", "-q", "-f", "", "-X", "check.crcs=true"], { stdio: "ignore" });
  await once(kcat, "spawn");
  using _ = { [Symbol.dispose]: () => void kcat.kill() };
  const phases = ["settling", "steady"].map((name) => ({ name, rate: 2000, duration: `${SECONDS}s` }));
  const cores = (await runCli({ load: { files: 2, phases }, pipeline: { use: "flume" }, kafka })).coresIn("steady");
  const following = new ProcessTree(kcat.pid!).usage().cpuSeconds / (2 * SECONDS);
  return [
    {
      what: "2,000 lines/s",
      measured: `${formatPercent(cores)} of a core; kcat ${formatPercent(following)}, bare writes ${formatPercent(bareWrites(scratch.dir))}`,
      target: { text: "under 8%", isMet: cores < 0.08 },
    },
  ];
}

function bareWrites(dir: string): number {
  const [descriptor, line, beganMs] = [openSync(join(dir, "bare.log"), "a"), Buffer.alloc(256), performance.now()];
  const cpuSeconds = cpuSecondsOf(() => {
    for (let ms = 1; ms <= 4000; ms++) {
      sleepUs((beganMs + ms - performance.now()) * 1000);
      for (let lines = 0; lines < 2; lines++) writeSync(descriptor, line);
    }
  });
  closeSync(descriptor);
  return cpuSeconds / 4;
}
