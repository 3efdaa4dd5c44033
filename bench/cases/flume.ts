import { formatBytes, formatCount, formatMs, formatPercent } from "#dist/record/units.js";
import { runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

const RATE = 300_000;

function peakFor(seconds: number): object {
  const phases = [
    { name: "warm-up", rate: { from: 1000, to: RATE }, duration: `${seconds / 3}s`, warmup: true },
    { name: "peak", rate: RATE, duration: `${seconds}s` },
  ];
  return {
    load: { files: 2, lineBytes: 200, phases },
    pipeline: { use: "flume" },
    vars: { batchSize: 5000, lingerMs: 2 },
  };
}

/** Through real Flume at a high rate, for a short run and for ten times the lines. */
export default async function flume(): Promise<Row[]> {
  const [short, long] = [await runCli(peakFor(4.5)), await runCli(peakFor(45))];
  const { verdict, total } = long.record;
  const cores = long.coresIn("peak");
  return [
    {
      what: `${formatCount(RATE)} lines/s`,
      measured: `${verdict}, ${total.lost} lost of ${formatCount(total.written)}, P99 ${formatMs(total.latencyMs.p99)} ms`,
      target: { text: "conclusive, lossless", isMet: verdict === "pass" },
    },
    {
      what: "harness CPU",
      measured: `${formatPercent(cores)} of a core`,
      target: { text: "under 50%", isMet: cores < 0.5 },
    },
    {
      what: "peak memory",
      measured: `${formatBytes(short.peakBytes)}, and ${formatBytes(long.peakBytes)} for ten times the lines`,
      target: { text: "under 250 MB, flat", isMet: long.peakBytes < Math.min(250e6, short.peakBytes * 1.1) },
    },
  ];
}
