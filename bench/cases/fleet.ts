import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import getPort from "get-port";
import { clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { createdUsNear } from "#dist/marker/marker.js";
import { clockUncertaintyMs } from "#dist/record/hosts.js";
import type { RunRecord } from "#dist/record/run-record.js";
import { formatMs, formatPercent } from "#dist/record/units.js";
import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { CLI, coresIn, WITH_USAGE } from "../support/cli.js";
import { median, type Row } from "../support/row.js";
import { startup } from "../support/timed.js";

const TOPIC = "fleet";
const SKEWED = { LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1", FAKETIME: "+5 x1.0001" };
/** A line of the schedule, and its creation time. */
const MARKER = /tmk_\w{12}b[bc]\w{10}(\w{12})/;

interface Watched {
  record: RunRecord;
  cores: number;
  /** For each generator, each line's stamp and when it really came out, on this machine's own clock. */
  lines: { stampUs: number; seenUs: number }[][];
}

/** The generators print their lines, so this process knows when each was really written. It needs libfaketime. */
export default async function fleet(): Promise<Row[]> {
  await using scratch = createScratch();
  await using broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  using cluster = new Cluster(broker.access);
  await cluster.createTopic({ name: TOPIC, partitions: 1, replicas: 1, config: {} });
  const brokers = formatAddress(broker.access.brokers[0]!);

  const skewed = await watch(scratch.dir, brokers, 1, 1000, SKEWED);
  const { clock } = skewed.record.repeats[0]!.hosts![0]!;
  const errorsMs = skewed.lines[0]!.map(({ stampUs, seenUs }) => (seenUs - stampUs) / 1000);
  // The quickest line of each second spent next to nothing in the pipe.
  const bySecond = Array.from({ length: errorsMs.length / 1000 }, (_, second) =>
    Math.abs(Math.min(...errorsMs.slice(1000 * second, 1000 * (second + 1)))),
  );
  const [typicalMs, worstMs] = [Math.abs(median(errorsMs)), Math.max(...bySecond)];

  const hundred = await watch(scratch.dir, brokers, 100, 10);
  const firstsUs = hundred.lines.map(([first]) => first!.seenUs);
  const spreadMs = (Math.max(...firstsUs) - Math.min(...firstsUs)) / 1000;
  const control = hundred.cores - skewed.cores;
  return [
    {
      what: "a clock 5 s off and 100 ppm fast",
      measured: `found ${formatMs(clock!.offsetMs)} ms and ${clock!.driftPpm} ppm; the median line was ${formatMs(typicalMs)} ms out, with the pipe`,
      target: { text: "within 1 ms", isMet: typicalMs < 1 },
    },
    {
      what: "its worst second",
      measured: `${formatMs(worstMs)} ms out, against a stated ${formatMs(clock!.uncertaintyMs)} ms`,
      target: { text: "inside", isMet: worstMs <= clock!.uncertaintyMs },
    },
    {
      what: "100 generators' first lines",
      measured: `within ${formatMs(spreadMs)} ms; clocks within ${formatMs(clockUncertaintyMs(hundred.record.repeats))} ms; ${hundred.record.total.delivered} of ${hundred.record.total.written} delivered`,
      target: { text: "50 ms", isMet: spreadMs < 50 },
    },
    {
      what: "their control traffic",
      measured: `${formatPercent(control)} of a core: measure took ${formatPercent(hundred.cores)}, and ${formatPercent(skewed.cores)} with one`,
      target: { text: "under 2%", isMet: control < 0.02 },
    },
  ];
}

async function watch(dir: string, brokers: string, count: number, rate: number, skew = {}): Promise<Watched> {
  const [file, usageFile] = [join(dir, "fleet.yaml"), join(dir, "usage.json")];
  const phases = [
    { name: "warm-up", rate, duration: "8s", warmup: true },
    { name: "steady", rate, duration: "12s" },
    // With no lines to read, all that more generators add is their control traffic.
    { name: "silent", rate: 0, duration: "20s" },
  ];
  const scenario = { load: { into: "stdout", phases }, pipeline: { external: true }, kafka: { brokers, topic: TOPIC } };
  writeFileSync(file, JSON.stringify(scenario));
  const port = String(await getPort());
  const env = { ...process.env, TAILMARK_TOKEN: "a-token-for-this-benchmark" };
  const start = (args: string[], more: object): ChildProcess =>
    spawn(process.execPath, args, { env: { ...env, ...more }, stdio: ["ignore", "pipe", "pipe"] });
  const flags = ["--listen", port, "--generators", String(count), "--json", "--results", dir];
  const measure = start([...WITH_USAGE, CLI, "measure", file, ...flags], { BENCH_USAGE: usageFile });
  const shipper = spawn("kcat", ["-P", "-E", "-q", "-b", brokers, "-t", TOPIC], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  // kcat holds lines back until it has read a KiB.
  const padding = setInterval(() => shipper.stdin.write(`${"-".repeat(1024)}\n`), 200);
  const now = clockFrom(takeAnchor());
  const said = [text(measure.stderr!)];
  const lines = Array.from({ length: count }, () => {
    const seen: Watched["lines"][number] = [];
    const generator = start([CLI, "generate", file, "--join", port], skew);
    // They stand for other machines, so they must not keep measure from the cores.
    setPriority(generator.pid!, 19);
    said.push(text(generator.stderr!));
    createInterface(generator.stdout!).on("line", (line) => {
      const seenUs = now();
      const [, time] = MARKER.exec(line) ?? [];
      if (time) seen.push({ seenUs, stampUs: createdUsNear(numberOf(time), seenUs) });
      shipper.stdin.write(`${line}\n`);
    });
    return seen;
  });
  const [stdout] = await Promise.all([text(measure.stdout!), once(measure, "close")]);
  clearInterval(padding);
  shipper.kill("SIGKILL");
  if (lines.some(({ length }) => length === 0)) throw new Error([...new Set(await Promise.all(said))].join(""));
  const record: RunRecord = JSON.parse(stdout);
  return { record, lines, cores: coresIn("silent", record, JSON.parse(readFileSync(usageFile, "utf8"))) };
}

function numberOf(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 16 + "bcdfghjklmnpqrst".indexOf(letter), 0);
}
