import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RUN_FILES } from "#dist/ledger/layout.js";
import { Distribution } from "#dist/record/distribution.js";
import { PROBE_SERIES } from "#dist/record/probe.js";
import type { RunRecord } from "#dist/record/run-record.js";
import type { JournalEntry } from "#dist/record/timeline.js";
import { FINE_SECONDS } from "#dist/run/course.js";
import { noiseOf, simulatedRun, storeRun } from "./simulated-runs.js";

const START_US = 1.8e15;
const RATE = 2000;
const DRAWS = 100;
/** Of each kind of probe. */
const INSTANCES = ["1", "2", "3"];

/** Stores a run of this length whose timeline is as full as one can be: every probe, a pause a second, rotations. */
export function storeLongRun(resultsDir: string, seconds: number): string {
  const base = simulatedRun({ level: 5 });
  const noise = noiseOf(0.9, 1);
  const names = Object.entries(PROBE_SERIES).flatMap(([kind, { label, unit }]) =>
    INSTANCES.map((instance) => [`${kind}:${instance}`, { label, unit }] as const),
  );
  const total = new Distribution();
  const entries: JournalEntry[] = [{ kind: "event", atUs: START_US, name: "start" }];
  for (let second = 0; second < seconds;) {
    const length = second < FINE_SECONDS ? 1 : 60;
    const each = new Distribution(2);
    for (let draw = 0; draw < DRAWS; draw++) {
      const latencyUs = Math.round(5000 * noise() * (1 + second / seconds));
      for (const into of [each, total]) into.record(latencyUs, (length * RATE) / DRAWS);
    }
    const latency = each.encode();
    entries.push(length === 1 ? { kind: "second", second, latency } : { kind: "minute", minute: second / 60, latency });
    second += length;
    const atUs = START_US + second * 1e6;
    entries.push(
      { kind: "sample", atUs, written: second * RATE, delivered: second * RATE - Math.round(100 * noise()) },
      {
        kind: "probe",
        atUs,
        values: Object.fromEntries(names.map(([name]) => [name, Math.round(1000 * noise()) / 10])),
      },
      { kind: "pause", atUs: atUs - 1000, ms: 5 * noise(), process: "flume", full: false },
    );
    if (second % 600 === 0 && length === 1) entries.push({ kind: "event", atUs, name: "rename", stream: "app.log" });
  }
  const [warmup, steady] = base.setup.workload.phases;
  const phases = [warmup!, { ...steady!, durationMs: seconds * 1000 - warmup!.durationMs }];
  const record: RunRecord = {
    ...base,
    repeats: [{ ...base.repeats[0]!, probes: { series: Object.fromEntries(names), missing: [] } }],
    setup: { ...base.setup, workload: { ...base.setup.workload, phases } },
  };
  const folder = storeRun(resultsDir, record);
  const histograms = { latency: total.encode() };
  writeFileSync(
    join(folder, RUN_FILES.histograms),
    JSON.stringify({ total: histograms, phases: [histograms, histograms], streams: [] }),
  );
  writeFileSync(
    join(folder, RUN_FILES.timeline),
    entries.map((entry) => `${JSON.stringify({ repeat: 0, ...entry })}\n`).join(""),
  );
  return folder;
}
