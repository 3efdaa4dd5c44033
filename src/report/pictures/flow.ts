import type { Mark, Plot } from "../document.js";
import { largest, type TimeAxis } from "./time-axis.js";

type Count = "written" | "delivered";

/** The two counts are not taken at one instant. The backlog's axis holds this much load, so that the gap stays flat. */
const NOISE_SECONDS = 0.5;

/** The rate in and out, and what lay between. */
export function flowPlots(time: TimeAxis, marks: Mark[]): Plot[] {
  const shared = { kind: "plot", small: true, x: time.axis, marks } as const;
  const backlog = time.gather(
    (entry) => (entry.kind === "sample" ? { atUs: entry.atUs - 1, value: entry.written - entry.delivered } : undefined),
    largest,
  );
  if (backlog.every((value) => value === undefined)) return [];
  const rates = (["delivered", "written"] as const).map((name) => ({
    name,
    style: name === "written" ? ("dashed" as const) : ("area" as const),
    points: time.line(ratesOf(time, name)),
  }));
  const peakRate = largest(rates.flatMap(({ points }) => points.map(({ y }) => y ?? 0)));
  const top = Math.max(1, NOISE_SECONDS * peakRate, 1.1 * largest(backlog.map((lines) => lines ?? 0)));
  return [
    { ...shared, title: "Rate", y: { label: "lines/s" }, traces: rates },
    {
      ...shared,
      title: "Backlog",
      y: { label: "lines written and not yet delivered", range: [0, top] },
      traces: [{ name: "", style: "area", points: time.line(backlog, 1) }],
    },
  ];
}

/** The lines between two samples are spread evenly over the columns between them. */
function ratesOf(time: TimeAxis, count: Count): (number | undefined)[] {
  const columns = Array.from({ length: time.columns }, () => ({ lines: 0, seconds: 0 }));
  for (const stretch of time.stretches) {
    let last = { second: 0, lines: 0 };
    for (const entry of stretch.entries) {
      if (entry.kind !== "sample") continue;
      const next = { second: (entry.atUs - stretch.startUs) / 1e6, lines: entry[count] };
      const until = Math.min(next.second, stretch.toSecond);
      for (let from = last.second; from < until;) {
        const to = Math.min(until, (Math.floor(from / time.stepSeconds) + 1) * time.stepSeconds);
        const column = columns[time.column(stretch, from)!]!;
        column.lines += ((next.lines - last.lines) * (to - from)) / (next.second - last.second);
        column.seconds += to - from;
        from = to;
      }
      last = { second: Math.max(0, next.second), lines: next.lines };
    }
  }
  return columns.map(({ lines, seconds }) => (seconds > 0 ? lines / seconds : undefined));
}
