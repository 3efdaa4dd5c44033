import type { RunRecord } from "../../record/run-record.js";
import type { TimelineEntry } from "../../record/timeline.js";
import { formatDuration } from "../../record/units.js";
import type { Axis, Point } from "../document.js";

/** About one for every two pixels. This bounds the size of a page, however long the run was. */
const MOST_COLUMNS = 480;
const MOST_TICKS = 10;
const FINE_STEPS = [1, 2, 5, 10, 15, 30];

/** One repeat's stretch of the axis. Seconds are counted from the start of its schedule. */
export interface Stretch {
  repeat: number;
  entries: TimelineEntry[];
  startUs: number;
  fromSecond: number;
  toSecond: number;
}

/** The repeats that got as far as their load. A drain in which nothing moved is cut off, or it might fill the chart. */
export function stretchesOf({ repeats }: RunRecord, timeline: TimelineEntry[]): Stretch[] {
  return repeats.flatMap((_, repeat) => {
    const entries = timeline.filter((entry) => entry.repeat === repeat);
    const start = entries.find((entry) => entry.kind === "event" && entry.name === "start");
    if (start?.kind !== "event") return [];
    let [fromSecond, toSecond, isLoading, moved] = [0, 0, true, 0];
    for (const entry of entries) {
      const second = createdSecond(entry);
      if (second !== undefined) [fromSecond, toSecond] = [Math.min(fromSecond, second), Math.max(toSecond, second + 1)];
      if (entry.kind === "event" && entry.name === "written") isLoading = false;
      if (entry.kind === "sample" && (isLoading || entry.written + entry.delivered > moved)) {
        toSecond = Math.max(toSecond, (entry.atUs - start.atUs) / 1e6);
        moved = entry.written + entry.delivered;
      }
    }
    return toSecond > 0 ? { repeat, entries, startUs: start.atUs, fromSecond, toSecond } : [];
  });
}

export function createdSecond(entry: TimelineEntry): number | undefined {
  return entry.kind === "second" ? entry.second : entry.kind === "minute" ? entry.minute * 60 : undefined;
}

/** Time, cut into equal columns. The repeats lie end to end, or else on top of each other. */
export class TimeAxis {
  readonly stepSeconds: number;
  readonly columns: number;
  readonly axis: Axis;
  private readonly firstColumn: number;
  /** Where on the axis each schedule starts, in seconds. */
  private readonly origins = new Map<Stretch, number>();

  constructor(
    readonly stretches: Stretch[],
    private readonly layout: "end to end" | "overlaid",
  ) {
    const spans = stretches.map(({ fromSecond, toSecond }) => toSecond - fromSecond);
    const span = spans.reduce((all, each) => (layout === "overlaid" ? Math.max(all, each) : all + each), 0);
    const hasMinutes = stretches.some(({ entries }) => entries.some(({ kind }) => kind === "minute"));
    const least = span / MOST_COLUMNS;
    const step = (!hasMinutes && FINE_STEPS.find((each) => each >= least)) || 60 * Math.max(1, Math.ceil(least / 60));
    let [first, end] = [0, 0];
    for (const [index, stretch] of stretches.entries()) {
      const before = Math.floor(stretch.fromSecond / step);
      const origin = layout === "overlaid" || index === 0 ? 0 : end - before;
      this.origins.set(stretch, origin * step);
      first = Math.min(first, origin + before);
      end = Math.max(end, origin + Math.ceil(stretch.toSecond / step));
    }
    [this.stepSeconds, this.firstColumn, this.columns] = [step, first, end - first];
    const every = Math.ceil(stretches.length / MOST_TICKS);
    const ticks = stretches
      .filter((_, index) => index % every === 0)
      .map((stretch) => ({ at: this.x(stretch, 0), label: `repeat ${stretch.repeat + 1}` }));
    this.axis = { label: "", scale: "time", range: [first * step, end * step], ...(this.isRepeated && { ticks }) };
  }

  private get isRepeated(): boolean {
    return this.layout === "end to end" && this.stretches.length > 1;
  }

  x(stretch: Stretch, second: number): number {
    return this.origins.get(stretch)! + second;
  }

  /** Absent for a moment outside the stretch. */
  column(stretch: Stretch, second: number): number | undefined {
    if (!(second >= stretch.fromSecond && second < stretch.toSecond)) return undefined;
    return Math.floor(this.x(stretch, second) / this.stepSeconds) - this.firstColumn;
  }

  /** Where a column begins. */
  edge(column: number): number {
    return (this.firstColumn + column) * this.stepSeconds;
  }

  /** A line through the columns that have a value. It breaks between repeats, and at more than `bridged` that have none. */
  line(values: (number | undefined)[], bridged = 0): Point[] {
    const points: Point[] = [];
    let last: { column: number; stretch?: Stretch } | undefined;
    for (const [column, y] of values.entries()) {
      if (y === undefined) continue;
      const from = this.edge(column);
      const stretch = this.isRepeated
        ? this.stretches.findLast((each) => this.x(each, each.fromSecond) < from + this.stepSeconds)
        : undefined;
      if (last && (last.stretch !== stretch || column - last.column > bridged + 1)) points.push({ x: from, y: null });
      const second = from - (stretch ? this.x(stretch, 0) : 0);
      const time = second < 0 ? "before the start" : formatDuration(1000 * second);
      points.push({ x: from + this.stepSeconds / 2, y, at: stretch ? `repeat ${stretch.repeat + 1}, ${time}` : time });
      last = { column, stretch };
    }
    return points;
  }

  /** The readings that fall in each column, joined into one value. */
  gather(
    read: (entry: TimelineEntry) => { atUs: number; value: number | undefined } | undefined,
    join: (values: number[]) => number,
  ): (number | undefined)[] {
    const columns = new Array<number[] | undefined>(this.columns).fill(undefined);
    for (const stretch of this.stretches) {
      for (const entry of stretch.entries) {
        const reading = read(entry);
        if (!reading || !Number.isFinite(reading.value)) continue;
        const column = this.column(stretch, (reading.atUs - stretch.startUs) / 1e6);
        if (column === undefined) continue;
        columns[column] ??= [];
        columns[column].push(reading.value!);
      }
    }
    return columns.map((values) => values && join(values));
  }
}

export function largest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
}
