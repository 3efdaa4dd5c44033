import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FileSink } from "#dist/load/file-sink.js";
import { Generator } from "#dist/load/generator.js";
import { formatBytes, formatPercent } from "#dist/record/units.js";
import { loadPlan } from "#dist/scenario/compile.js";
import { createScratch } from "#dist/stack/scratch.js";
import { cpuSecondsOf, MARKER_ID } from "../support/flat-out.js";
import { median, type Row } from "../support/row.js";

const BYTES = 400e6;
const ROUNDS = 5;

const LOADS: Record<string, object> = {
  "plain text": {},
  JSON: { format: "json" },
  "access log": { format: "access" },
  "2% stack traces": { stackTraces: "2%" },
  "all non-ASCII": { nonAscii: "100%" },
  "P50 200 bytes, P99 2 KB": { lineBytes: { p50: 200, p99: 2000 } },
  "a 1 MB giant in 10,000": { giants: { every: 10_000, bytes: "1MB" } },
  "a sample of 200-byte lines": { sample: "sample.log" },
  "Poisson arrivals": { arrivals: "poisson" },
};

/**
 * The generator with no pause, in bytes for each CPU-second. Building the content, which is done once, is left out.
 * The target is for what lines look like; random arrivals are shown beside them.
 */
export default async function formats(): Promise<Row[]> {
  await using scratch = createScratch();
  const [scenario, path] = [join(scratch.dir, "scenario.yaml"), join(scratch.dir, "lines.log")];
  const sample = Array.from({ length: 5000 }, (_, line) => `level=info order=${line} note=`.padEnd(199, "x"));
  writeFileSync(join(scratch.dir, "sample.log"), sample.join("\n"));
  const speeds = Object.values(LOADS).map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, load] of Object.values(LOADS).entries()) {
      const phases = [{ rate: 1e6, duration: "1s" }];
      writeFileSync(scenario, JSON.stringify({ load: { ...load, phases }, pipeline: { command: ["true"] } }));
      const { workload, input } = loadPlan(scenario);
      workload.phases[0]!.durationMs = Math.round(BYTES / workload.lineBytes / 1000);
      writeFileSync(path, "");
      let nowUs = 0;
      const generator = new Generator(
        { ...workload, sample: input.sample },
        MARKER_ID,
        new FileSink([path]),
        () => nowUs,
      );
      generator.start(0);
      const cpuSeconds = cpuSecondsOf(() => {
        while (Number.isFinite(generator.step(nowUs))) nowUs += 10_000;
      });
      speeds[index]!.push(statSync(path).size / cpuSeconds);
    }
  }
  const [plain = 0] = speeds.map(median);
  return Object.entries(LOADS).map(([what, load], index) => {
    const speed = median(speeds[index]!);
    return {
      what,
      measured: `${formatBytes(speed)} per CPU-second (${formatPercent(speed / plain)})`,
      target:
        index > 0 && !("arrivals" in load) ? { text: "half of plain text", isMet: speed >= plain / 2 } : undefined,
    };
  });
}
