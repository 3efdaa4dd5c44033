import { median } from "../analysis/statistics.js";
import type { FaultEffect } from "../record/fault.js";

/** Normal is judged from this many seconds before a fault. */
const SECONDS_BEFORE = 30;
const NORMAL = { times: 2, plusUs: 50_000 };
/** Latency is normal again after this many normal seconds on end. */
const CALM_SECONDS = 3;
/** Lines of other streams may be older than the last to arrive, and still in flight. */
const REACH_SECONDS = 5;
/** A restarted shipper may repeat an old file only when it next looks through the folder. */
const DUPLICATE_SECONDS = 15;

/** When a fault struck, from the schedule's start. */
export interface Strike {
  atUs: number;
  /** Infinity while it lasts. */
  untilUs: number;
  /** When the oldest line that was on its way had been written. */
  inFlightFromUs: number;
}

/** Seconds `from` up to `to`, whose lines a fault touched. */
interface Span {
  from: number;
  to: number;
  normalUs: number | null;
  /** One past the last second that was not normal; null if latency never came back. */
  normalAt: number | null;
}

/** What became of each second's lines, at 24 bytes a second, and from that what each fault did. */
export class FaultEffects {
  private readonly written: Uint32Array;
  private readonly delivered: Uint32Array;
  private readonly peakUs: Float64Array;
  /** By the second in which they arrived. */
  private readonly duplicates: Float64Array;
  private end = 0;

  /** Anything after `seconds` is ignored. */
  constructor(seconds: number) {
    this.written = new Uint32Array(seconds);
    this.delivered = new Uint32Array(seconds);
    this.peakUs = new Float64Array(seconds);
    this.duplicates = new Float64Array(seconds);
  }

  wrote(second: number, lines: number): void {
    if (!(second in this.written)) return;
    this.written[second]! += lines;
    this.end = Math.max(this.end, second + 1);
  }

  record(second: number, latencyUs: number, count: number): void {
    if (!(second in this.delivered)) return;
    this.delivered[second]! += count;
    if (latencyUs > this.peakUs[second]!) this.peakUs[second] = latencyUs;
  }

  repeated(second: number, count: number): void {
    if (second in this.duplicates) this.duplicates[second]! += count;
  }

  /** `strikes` are in order. Where two overlap, the lines that both touched count for both. */
  of(strikes: readonly Strike[], drained: boolean): FaultEffect[] {
    const spans: Span[] = [];
    for (const strike of strikes) spans.push(this.spanOf(strike, spans));
    const starts = strikes.map(({ atUs }) => Math.floor(atUs / 1e6));
    return spans.map(({ from, to, normalUs, normalAt }, index) => {
      let missing = 0;
      let peakUs: number | null = null;
      for (let second = from; second < to; second++) {
        missing += this.missingIn(second);
        if (this.delivered[second]! > 0) peakUs = Math.max(peakUs ?? 0, this.peakUs[second]!);
      }
      const next = starts.find((start, other) => other > index && start >= to) ?? Number.POSITIVE_INFINITY;
      const until = Math.min(next, normalAt === null ? Number.POSITIVE_INFINITY : to + DUPLICATE_SECONDS);
      return {
        lost: drained ? missing : 0,
        pending: drained ? 0 : missing,
        duplicates: this.duplicates.subarray(starts[index], until).reduce((sum, count) => sum + count, 0),
        peakLatencyMs: peakUs === null ? null : peakUs / 1000,
        normalMs: normalUs === null ? null : Math.round(normalUs) / 1000,
        recoveryMs: normalAt === null ? null : Math.max(0, Math.round(normalAt * 1000 - strikes[index]!.atUs / 1000)),
      };
    });
  }

  private spanOf({ atUs, untilUs, inFlightFromUs }: Strike, earlier: readonly Span[]): Span {
    const first = Math.max(0, Math.floor(Math.min(atUs, inFlightFromUs) / 1e6));
    const normalUs = this.normalBefore(Math.max(1, first), earlier);
    const isAbnormal = (second: number): boolean =>
      this.missingIn(second) > 0 || this.peakUs[second]! > (normalUs ?? Number.POSITIVE_INFINITY);
    let from = first;
    while (from > Math.max(0, first - REACH_SECONDS) && isAbnormal(from - 1)) from--;

    const over = Math.ceil(untilUs / 1e6);
    let normalAt = 0;
    let calm = 0;
    for (let second = from; second < this.end && calm < CALM_SECONDS; second++) {
      if (isAbnormal(second)) [normalAt, calm] = [second + 1, 0];
      else if (second >= over && this.written[second]! > 0) calm++;
    }
    // A load that ends soon after the fault leaves fewer seconds to judge by.
    if (calm === 0 || normalUs === null) return { from, to: this.end, normalUs, normalAt: null };
    return { from, to: Math.max(normalAt, over), normalUs, normalAt };
  }

  /** From the slowest line of a typical second, leaving out those that earlier faults touched. */
  private normalBefore(end: number, earlier: readonly Span[]): number | null {
    const peaks: number[] = [];
    for (let second = end - 1; second >= 0 && peaks.length < SECONDS_BEFORE; second--) {
      const touched = earlier.find(({ from, to }) => from <= second && second < to);
      if (touched) second = touched.from;
      else if (this.delivered[second]! > 0) peaks.push(this.peakUs[second]!);
    }
    if (peaks.length === 0) return earlier.at(-1)?.normalUs ?? null;
    const typicalUs = median(peaks);
    return Math.max(NORMAL.times * typicalUs, typicalUs + NORMAL.plusUs);
  }

  /** The reader's news can be ahead of the generator's. */
  private missingIn(second: number): number {
    return Math.max(0, this.written[second]! - this.delivered[second]!) || 0;
  }
}
