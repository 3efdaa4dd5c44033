import type { RunRecord } from "../../record/run-record.js";
import { formatMs } from "../../record/units.js";
import type { Mark } from "../document.js";
import type { Stretch, TimeAxis } from "./time-axis.js";

/** More phases than this would only stripe the chart. */
const MOST_PHASES = 60;
const MOST_MOMENTS = 100;

/** Phases and faults. */
export function spanMarks(record: RunRecord, time: TimeAxis, stretches: Stretch[] = time.stretches): Mark[] {
  const phases = stretches.flatMap((stretch) => phaseMarks(record, time, stretch));
  const faults = stretches.flatMap((stretch) =>
    (record.repeats[stretch.repeat]?.faults ?? [])
      .filter(({ effect }) => effect)
      .map(({ name, atMs, lastedMs = Number.POSITIVE_INFINITY }): Mark => {
        const until = Math.min(stretch.toSecond, (atMs + lastedMs) / 1000);
        return { kind: "fault", label: name, from: time.x(stretch, atMs / 1000), to: time.x(stretch, until) };
      }),
  );
  return [...(phases.length > MOST_PHASES ? [] : phases), ...faults];
}

function phaseMarks({ setup }: RunRecord, time: TimeAxis, stretch: Stretch): Mark[] {
  const written = stretch.entries.find((entry) => entry.kind === "event" && entry.name === "written");
  const last = Math.min(
    stretch.toSecond,
    written?.kind === "event" ? (written.atUs - stretch.startUs) / 1e6 : Number.POSITIVE_INFINITY,
  );
  let second = 0;
  return setup.workload.phases.flatMap(({ name, warmup, durationMs }): Mark[] => {
    const from = second;
    second += durationMs / 1000;
    const to = Math.min(last, second);
    return from < to
      ? [{ kind: warmup ? "warm-up" : "phase", label: name, from: time.x(stretch, from), to: time.x(stretch, to) }]
      : [];
  });
}

/** Rotations, and the longest GC pauses. Those that share a column share a mark. */
export function momentMarks(time: TimeAxis): Mark[] {
  const rotations = new Map<number, Mark>();
  const pauses = new Map<number, Mark & { ms: number }>();
  for (const stretch of time.stretches) {
    for (const entry of stretch.entries) {
      if (entry.kind !== "pause" && !(entry.kind === "event" && entry.stream !== undefined)) continue;
      const second = (entry.atUs - stretch.startUs) / 1e6;
      const [column, from] = [time.column(stretch, second), time.x(stretch, second)];
      if (column === undefined) continue;
      if (entry.kind === "event") {
        if (entry.name !== "creation")
          rotations.set(column, { kind: "rotation", label: `${entry.name} of ${entry.stream}`, from });
      } else if (entry.ms > (pauses.get(column)?.ms ?? 0)) {
        const label = `${entry.process}: ${entry.full ? "full GC" : "GC pause"} of ${formatMs(entry.ms)} ms`;
        pauses.set(column, { kind: "pause", label, from, ms: entry.ms });
      }
    }
  }
  return [...rotations.values(), ...[...pauses.values()].sort((a, b) => b.ms - a.ms).slice(0, MOST_MOMENTS)];
}
