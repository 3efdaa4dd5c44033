import { clockFrom, takeAnchor } from "#dist/clock/clock.js";
import { createLogFiles } from "#dist/host/log-files.js";
import { FileSink } from "#dist/load/file-sink.js";
import { Generator } from "#dist/load/generator.js";
import { pace } from "#dist/load/pacer.js";
import { Distribution } from "#dist/record/distribution.js";
import { formatMs } from "#dist/record/units.js";
import { createScratch } from "#dist/stack/scratch.js";
import { runCli } from "../support/cli.js";
import { LINE_BYTES, MARKER_ID, workloadOf } from "../support/flat-out.js";
import type { Row } from "../support/row.js";

const FILES = 1000;
const RATE = 100_000;

/** How late lines are written to a thousand files: on an idle machine, and beside a Flume that follows them all. */
export default async function manyFiles(): Promise<Row[]> {
  const row = (what: string, lagMs: number): Row => ({
    what,
    measured: `generator lag P99 ${formatMs(lagMs)} ms`,
    target: { text: "under 2 ms", isMet: lagMs < 2 },
  });
  return [
    row("1,000 equal files", await lagAlone()),
    row("one hot file among 1,000", await lagAlone([8991, ...Array<number>(FILES - 1).fill(1)])),
    row("1,000 equal files, beside Flume and Kafka", await lagBesideFlume()),
  ];
}

async function lagAlone(weights?: number[]): Promise<number> {
  await using scratch = createScratch();
  const names = Array.from({ length: FILES }, (_, index) => `${index}.log`);
  using files = createLogFiles(scratch.dir, names);
  const phase = { name: "steady", fromRate: RATE, toRate: RATE, durationMs: 6000, warmup: false };
  const phases = [{ ...phase, name: "warm-up", durationMs: 1000, warmup: true }, phase];
  const clock = clockFrom(takeAnchor());
  const sink = new FileSink(files.paths);
  const generator = new Generator(workloadOf(0, { streams: FILES, weights, phases }), MARKER_ID, sink, clock);
  generator.start(clock());
  await pace(generator, sink, clock, new AbortController().signal);
  return Distribution.decode(generator.writings(clock()).phases[1]!.lag).summary().p99!;
}

async function lagBesideFlume(): Promise<number> {
  const phases = [
    { name: "warm-up", rate: RATE, duration: "15s", warmup: true },
    { name: "steady", rate: RATE, duration: "10s" },
  ];
  const { record } = await runCli({
    load: { files: FILES, lineBytes: LINE_BYTES, phases },
    pipeline: { use: "flume" },
  });
  return record.total.harness.generatorLagMs.p99!;
}
