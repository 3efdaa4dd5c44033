import { boundsAtRank, holds } from "../analysis/thresholds.js";
import { phaseStartsUs } from "../load/schedule.js";
import type { SecondWritings } from "../measure/second-writings.js";
import { Distribution, rankOf } from "../record/distribution.js";
import { metricNamed } from "../record/metric.js";
import type { Phase } from "../record/setup.js";
import type { Breach, WindowResult, WindowThreshold } from "../record/threshold.js";

class Window {
  written = 0;
  /** One past its last second that has lines. */
  endSecond = 0;
  readonly latency = new Distribution();
  readonly generatorLag = new Distribution(2);
  readonly readerLag = new Distribution(2);
}

/** Windows on end that break the limit. */
class Streak {
  longest: Breach | undefined;
  current: Breach | undefined;

  add(isBroken: boolean, fromSecond: number, endSecond: number): void {
    const atMs = this.current?.atMs ?? fromSecond * 1000;
    this.current = isBroken ? { atMs, forMs: endSecond * 1000 - atMs } : undefined;
    if ((this.current?.forMs ?? 0) > (this.longest?.forMs ?? 0)) this.longest = this.current;
  }
}

/** How far the generator's and the reader's news reach, from the schedule's start. */
export interface Reach {
  writtenUs: number;
  caughtUpUs: number;
  /** How far the hosts' clocks may have been off so far. */
  clocksUs?: number;
}

/**
 * Judges one threshold window by window, as the run goes. A window is judged once its lines are all in, or once the
 * limit has gone by since its end: a line that has not come by then is too late, whether or not it ever comes.
 */
export class Windows {
  private readonly open = new Map<number, Window>();
  /** The seconds that count: those wholly inside the phases that the threshold is about. */
  private readonly spans: [from: number, to: number][] = [];
  private readonly seconds: number;
  private readonly quantile: number;
  private next = 0;
  private clocksUs = 0;
  private judged = 0;
  private judgedMs = 0;
  private worstUs = Number.NEGATIVE_INFINITY;
  private limitMs: number | null = null;
  /** Whatever the harness's own delay did, and if it did its worst. */
  private readonly sure = new Streak();
  private readonly possible = new Streak();

  /** `latencyOf` gives a phase's latency so far, for a limit that is a multiple of it. */
  constructor(
    readonly threshold: WindowThreshold,
    private readonly phases: readonly Phase[],
    private readonly latencyOf: (phase: number) => Distribution,
  ) {
    this.seconds = threshold.window.overMs / 1000;
    this.quantile = metricNamed(threshold.metric)!.quantile!;
    const starts = phaseStartsUs(phases).map((startUs) => startUs / 1e6);
    // Lines that were due in the last instant may be created just after it.
    starts[phases.length] = Number.POSITIVE_INFINITY;
    const reference = phases.findIndex(({ name }) => name === threshold.times);
    for (const [index, { name, warmup }] of phases.entries()) {
      if (warmup || index <= reference || name !== (threshold.phase ?? name)) continue;
      const last = this.spans.at(-1);
      if (last && last[1] === starts[index]) last[1] = starts[index + 1]!;
      else this.spans.push([starts[index]!, starts[index + 1]!]);
    }
  }

  /** It has been broken for as long as the threshold allows, beyond doubt. */
  get hasFailed(): boolean {
    return this.isLongEnough(this.sure.longest);
  }

  /** The same, and it has not ended. */
  get isFailing(): boolean {
    return this.isLongEnough(this.sure.current);
  }

  wrote({ second, lines, lags }: SecondWritings): void {
    const window = this.windowAt(second);
    if (!window) return;
    window.written += lines;
    window.endSecond = second + 1;
    for (const [power, count] of lags.entries()) if (count > 0) window.generatorLag.record(2 ** power - 1, count);
  }

  record(second: number, latencyUs: number, count: number): void {
    this.windowAt(second)?.latency.record(latencyUs, count);
  }

  readerLagged(second: number, lagUs: number, count: number): void {
    this.windowAt(second)?.readerLag.record(lagUs, count);
  }

  /** Judges, in order, the windows that can be. */
  advance({ writtenUs, caughtUpUs, clocksUs = this.clocksUs }: Reach): void {
    this.clocksUs = clocksUs;
    for (const index of [...this.open.keys()].sort((a, b) => a - b)) {
      const window = this.open.get(index)!;
      const fromSecond = this.firstSecond + index * this.seconds;
      if (writtenUs < (fromSecond + this.seconds) * 1e6) return;
      const limitMs = this.limitNow();
      const isDue = caughtUpUs >= window.endSecond * 1e6 + (limitMs ?? 0) * 1000;
      if (window.latency.count < window.written && !isDue) return;
      if (limitMs !== null && window.written > 0) this.judge(window, fromSecond, limitMs);
      this.open.delete(index);
      this.next = index + 1;
    }
  }

  result(): WindowResult {
    const { judged, limitMs, worstUs } = this;
    const isTooShort = this.judgedMs < Math.max(1, this.threshold.window.forMs);
    const isOpen = isTooShort || this.isLongEnough(this.possible.longest);
    const verdict = this.hasFailed ? "fail" : isOpen ? "inconclusive" : "pass";
    return {
      text: this.threshold.text,
      verdict,
      windows: judged,
      isTooShort,
      limitMs,
      worstMs: Number.isFinite(worstUs) ? worstUs / 1000 : null,
      breach: verdict === "inconclusive" ? this.possible.longest : this.sure.longest,
    };
  }

  private get firstSecond(): number {
    return Math.ceil(this.spans[0]?.[0] ?? 0);
  }

  private isLongEnough(breach: Breach | undefined): boolean {
    return breach !== undefined && breach.forMs >= this.threshold.window.forMs;
  }

  private windowAt(second: number): Window | undefined {
    const index = Math.floor((second - this.firstSecond) / this.seconds);
    if (index < this.next || !this.spans.some(([from, to]) => from <= second && second + 1 <= to)) return undefined;
    return this.open.getOrInsertComputed(index, () => new Window());
  }

  private limitNow(): number | null {
    const { limit, times } = this.threshold;
    if (times === undefined) return limit;
    const reference = this.phases.findIndex(({ name }) => name === times);
    const latency = reference < 0 ? undefined : this.latencyOf(reference);
    return latency?.count ? (limit * latency.atRank(rankOf(this.quantile, latency.count))) / 1000 : null;
  }

  private judge(window: Window, fromSecond: number, limitMs: number): void {
    const { written, endSecond, latency, generatorLag, readerLag } = window;
    const { valueUs, leastUs, mostUs } = boundsAtRank(rankOf(this.quantile, written), latency, generatorLag, readerLag);
    const breaks = (latencyUs: number): boolean => !holds(latencyUs / 1000, this.threshold.operator, limitMs);
    const slackUs = this.clocksUs * (this.threshold.times === undefined ? 1 : 1 + this.threshold.limit);
    this.sure.add(breaks(leastUs - slackUs), fromSecond, endSecond);
    this.possible.add(breaks(mostUs + slackUs), fromSecond, endSecond);
    this.judged++;
    this.judgedMs = (endSecond - this.firstSecond) * 1000;
    this.limitMs = limitMs;
    this.worstUs = Math.max(this.worstUs, valueUs);
  }
}
