import { phaseStartsUs } from "../load/schedule.js";
import type { SecondWritings } from "../measure/second-writings.js";
import { Seconds } from "../measure/seconds.js";
import type { Sightings } from "../measure/sightings.js";
import type { Distribution } from "../record/distribution.js";
import type { RepeatRecord } from "../record/run-record.js";
import { isWindowed } from "../record/threshold.js";
import type { JournalEntry } from "../record/timeline.js";
import type { Plan } from "../scenario/plan.js";
import { FaultEffects } from "./fault-effects.js";
import { TrendSteps } from "./trend-steps.js";
import { type Reach, Windows } from "./windows.js";

/** After this the timeline goes by the minute, and grows by a few MB a day instead of a hundred. */
export const FINE_SECONDS = 3600;
/** How long after the last fault is due to end its effects are followed. */
const AFTERMATH_MS = 3_600_000;

/** All that follows lines by the second of their creation: the timeline, windows, the trend and faults' effects. */
export class Course {
  readonly windows: Windows[];
  private readonly trend: TrendSteps | undefined;
  readonly effects: FaultEffects | undefined;
  private readonly seconds: Seconds;
  private readonly minutes: Seconds;

  constructor(
    { workload: { phases }, thresholds, faults, drain }: Plan,
    append: (entry: JournalEntry) => void,
    latencyOf: (phase: number) => Distribution,
  ) {
    this.seconds = new Seconds(append);
    this.minutes = new Seconds((entry) => {
      if (entry.kind === "second") append({ kind: "minute", minute: entry.second, latency: entry.latency });
    });
    this.windows = thresholds.filter(isWindowed).map((threshold) => new Windows(threshold, phases, latencyOf));
    this.trend = TrendSteps.of(phases);
    const followedMs = Math.min(
      phaseStartsUs(phases).at(-1)! / 1000 + drain.limitMs,
      Math.max(...faults.map(({ atMs, forMs }) => atMs + forMs)) + AFTERMATH_MS,
    );
    this.effects = faults.length > 0 ? new FaultEffects(Math.ceil(followedMs / 1000) + 1) : undefined;
  }

  wrote(writings: SecondWritings): void {
    this.effects?.wrote(writings.second, writings.lines);
    for (const windows of this.windows) windows.wrote(writings);
  }

  /** First arrivals, from the accountant. */
  record(second: number, latencyUs: number, count: number): void {
    if (second < FINE_SECONDS) this.seconds.record(second, latencyUs, count);
    else this.minutes.record(Math.floor(second / 60), latencyUs, count);
    this.trend?.record(second, latencyUs, count);
    this.effects?.record(second, latencyUs, count);
    for (const windows of this.windows) windows.record(second, latencyUs, count);
  }

  /** `duplicates` is how many of them had been seen before. */
  sighted({ rows, count, createdUs, arrivedUs, readerLagUs }: Sightings, duplicates: number, startUs: number): void {
    const secondOf = (atUs: number): number => Math.floor((atUs - startUs) / 1e6);
    if (duplicates > 0) this.effects?.repeated(secondOf(arrivedUs[rows - 1]!), duplicates);
    for (const windows of this.windows) {
      for (let row = 0; row < rows; row++) {
        const lagUs = Math.max(0, Math.min(arrivedUs[row]! - createdUs[row]!, readerLagUs[row]!));
        if (count[row]! > 0) windows.readerLagged(secondOf(createdUs[row]!), lagUs, count[row]!);
      }
    }
  }

  advance(reach: Reach): void {
    for (const windows of this.windows) windows.advance(reach);
  }

  /** Once the drain is over, no more lines will come, so the last windows are judged too. */
  results(drained: boolean): Pick<RepeatRecord, "windows" | "trend"> {
    if (drained) this.advance({ writtenUs: Number.POSITIVE_INFINITY, caughtUpUs: Number.POSITIVE_INFINITY });
    return {
      ...(this.windows.length > 0 && { windows: this.windows.map((windows) => windows.result()) }),
      ...(this.trend && { trend: this.trend.trend() }),
    };
  }

  close(which: "idle" | "all"): void {
    this.seconds.close(which);
    this.minutes.close(which);
  }
}
