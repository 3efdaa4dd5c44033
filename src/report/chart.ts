import { median } from "../analysis/statistics.js";
import { formatMs } from "../record/units.js";
import type { Series } from "./document.js";

const BARS = " ▁▂▃▄▅▆▇█";
const STEPS = BARS.length - 1;
const ROWS = 5;
const WIDEST_BAR = 3;

/** Bars from zero, so that noise does not look like a cliff. Where values outnumber columns, a bar is their median. */
export function drawChart({ values, marks, ends }: Series, width: number): string[] {
  const gutter = values.reduce((widest, value) => Math.max(widest, formatMs(value).length), 4) + 1;
  const room = Math.max(1, width - gutter - 1);
  const count = Math.min(values.length, room);
  const barWidth = Math.min(WIDEST_BAR, Math.floor(room / count));
  const bars = Array.from({ length: count }, (_, bar) => {
    const [from, to] = [bar, bar + 1].map((edge) => Math.floor((edge * values.length) / count)) as [number, number];
    return { value: median(values.slice(from, to)), isMarked: marks.some((mark) => mark >= from && mark < to) };
  });
  const top = Math.max(0, ...bars.map(({ value }) => value));
  const heights = bars.map(({ value }) => (value > 0 ? Math.max(1, Math.round((value / top) * ROWS * STEPS)) : 0));
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const below = (ROWS - 1 - row) * STEPS;
    const cells = heights.map((height) => BARS[Math.max(0, Math.min(STEPS, height - below))]!.repeat(barWidth));
    return `${(row === 0 ? `${formatMs(top)} ` : "").padStart(gutter)}│${cells.join("")}`.trimEnd();
  });
  const axis = bars.map(({ isMarked }) => (isMarked ? "^" : "─").padEnd(barWidth, "─")).join("");
  const labels = ends[0] === ends[1] ? ends[0] : `${ends[0]} ${ends[1].padStart(axis.length - ends[0].length - 1)}`;
  return [...rows, `${"0 ".padStart(gutter)}└${axis}`, " ".repeat(gutter + 1) + labels];
}
