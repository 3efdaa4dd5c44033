import type { Sightings } from "./sightings.js";

/** What a record can say of a line between its creation and its arrival, in order. */
export const INSTANTS = ["read", "stamped", "appended"] as const;
export type Instant = (typeof INSTANTS)[number];

/** Mean microseconds from creation, of some set of lines. */
export type Offsets = Record<Instant | "arrived", number>;

/** What the order of events proves of the clock behind an instant. A negative margin is an impossible time. */
export interface Margins {
  /** Lines whose record did not hold it. */
  absent: number;
  /** The least time by which it followed a line's creation, and by which it came before the line's arrival. */
  afterCreationUs: number;
  beforeArrivalUs: number;
}

/** Lines are grouped by latency, sixteen groups to each doubling. A group holds its lines, then their `Offsets`. */
const GROUPS = 16 * 40;
const WIDTH = 5;

function groupOf(latencyUs: number): number {
  if (latencyUs < 32) return Math.max(0, latencyUs);
  if (latencyUs > 0x7fffffff) return Math.min(GROUPS - 1, 16 * 10 + groupOf(Math.floor(latencyUs / 1024)));
  const shift = 27 - Math.clz32(latencyUs);
  return 16 * shift + (latencyUs >> shift);
}

/** Sums of where lines spent their time, by their latency, so that the slowest can be told from the typical. */
export class StageTally {
  lines = 0;
  readonly margins: Record<Instant, Margins> = { read: noMargins(), stamped: noMargins(), appended: noMargins() };
  /** The least time from a record's stamp to its append. */
  leastProducingUs = Number.POSITIVE_INFINITY;
  private readonly sums = new Float64Array(GROUPS * WIDTH);

  record(sightings: Sightings, row: number, lines: number): void {
    const { sums, margins } = this;
    const createdUs = sightings.createdUs[row]!;
    const latencyUs = sightings.arrivedUs[row]! - createdUs;
    const at = groupOf(latencyUs) * WIDTH;
    const readUs = offsetOf(margins.read, sightings.readMs[row]!, createdUs, latencyUs, lines);
    const stampedUs = offsetOf(margins.stamped, sightings.stampedMs[row]!, createdUs, latencyUs, lines);
    const appendedUs = offsetOf(margins.appended, sightings.appendedMs[row]!, createdUs, latencyUs, lines);
    this.lines += lines;
    sums[at]! += lines;
    sums[at + 1]! += readUs * lines;
    sums[at + 2]! += stampedUs * lines;
    sums[at + 3]! += appendedUs * lines;
    sums[at + 4]! += latencyUs * lines;
    if (appendedUs - stampedUs < this.leastProducingUs) this.leastProducingUs = appendedUs - stampedUs;
  }

  add(other: StageTally): this {
    this.lines += other.lines;
    this.leastProducingUs = Math.min(this.leastProducingUs, other.leastProducingUs);
    for (let at = 0; at < this.sums.length; at++) this.sums[at]! += other.sums[at]!;
    for (const instant of INSTANTS) {
      const [ours, theirs] = [this.margins[instant], other.margins[instant]];
      ours.absent += theirs.absent;
      ours.afterCreationUs = Math.min(ours.afterCreationUs, theirs.afterCreationUs);
      ours.beforeArrivalUs = Math.min(ours.beforeArrivalUs, theirs.beforeArrivalUs);
    }
    return this;
  }

  /** Of the lines between two quantiles of latency. A group that a quantile cuts counts in proportion. */
  between(from: number, to: number): Offsets {
    const { sums, lines } = this;
    const offsets = { read: 0, stamped: 0, appended: 0, arrived: 0 };
    for (let at = 0, below = 0; at < sums.length; below += sums[at]!, at += WIDTH) {
      const inside = Math.min(below + sums[at]!, to * lines) - Math.max(below, from * lines);
      if (inside <= 0) continue;
      const weight = inside / sums[at]! / ((to - from) * lines);
      offsets.read += sums[at + 1]! * weight;
      offsets.stamped += sums[at + 2]! * weight;
      offsets.appended += sums[at + 3]! * weight;
      offsets.arrived += sums[at + 4]! * weight;
    }
    return offsets;
  }
}

/** Kafka's and Flume's times are cut down to the millisecond, so the middle of it is the best estimate. */
export function middleUs(timeMs: number): number {
  return timeMs * 1000 + 500;
}

function noMargins(): Margins {
  return { absent: 0, afterCreationUs: Number.POSITIVE_INFINITY, beforeArrivalUs: Number.POSITIVE_INFINITY };
}

function offsetOf(margins: Margins, timeMs: number, createdUs: number, latencyUs: number, lines: number): number {
  if (timeMs <= 0) {
    margins.absent += lines;
    return 0;
  }
  const offsetUs = middleUs(timeMs) - createdUs;
  if (offsetUs < margins.afterCreationUs) margins.afterCreationUs = offsetUs;
  if (latencyUs - offsetUs < margins.beforeArrivalUs) margins.beforeArrivalUs = latencyUs - offsetUs;
  return offsetUs;
}
