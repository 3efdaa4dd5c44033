import { Distribution, rankOf } from "../record/distribution.js";

/** The gaps between arrivals, each weighted by its length, so that a timer shows however fast its bursts come. */
export class Silences {
  readonly gaps = new Distribution(2);
  private lastUs = 0;

  arrive(atUs: number): void {
    const gapUs = atUs - this.lastUs;
    if (gapUs <= 0) return;
    if (this.lastUs > 0) this.gaps.record(gapUs, gapUs);
    this.lastUs = atUs;
  }

  add(other: Silences): void {
    this.gaps.add(other.gaps);
  }
}

/** The time from one long silence to the next, which unlike the silence itself includes the burst between them. */
export function recurrenceUs(gaps: Distribution): number {
  const samples = Array.from({ length: 100 }, (_, index) => gaps.atRank(rankOf((index + 0.5) / 100, gaps.count)));
  // Each sample stands for a hundredth of the time, into which so many gaps of its length fit.
  const long = samples.filter((gapUs) => gapUs >= 0.5 * samples[75]!);
  return samples.length / long.reduce((perUs, gapUs) => perUs + 1 / gapUs, 0);
}
