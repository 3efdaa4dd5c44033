import { Distribution, rankOf } from "../record/distribution.js";

/** Reader threads report in turns, so arrivals are held until they can be put in order. */
const MOST_HELD = 8192;

/** The gaps between arrivals, each weighted by its length, so that a timer shows however fast its bursts come. */
export class Silences {
  private readonly settled = new Distribution(2);
  /** Every gap before the earliest of these is settled. */
  private held: number[] = [];
  private settledUs = 0;
  private lastUs = 0;

  arrive(atUs: number): void {
    if (atUs === this.lastUs || atUs < this.settledUs) return;
    this.lastUs = atUs;
    if (this.held.push(atUs) < MOST_HELD) return;
    const ordered = Float64Array.from(this.held).sort();
    recordGaps(this.settled, ordered.subarray(0, MOST_HELD / 2 + 1));
    this.held = Array.from(ordered.subarray(MOST_HELD / 2));
    this.settledUs = this.held[0]!;
  }

  add(other: Silences): void {
    this.settled.add(other.distribution());
  }

  distribution(): Distribution {
    return recordGaps(new Distribution(2).add(this.settled), Float64Array.from(this.held).sort());
  }
}

/** The time from one long silence to the next, which unlike the silence itself includes the burst between them. */
export function recurrenceUs(gaps: Distribution): number {
  const samples = Array.from({ length: 100 }, (_, index) => gaps.atRank(rankOf((index + 0.5) / 100, gaps.count)));
  // Each sample stands for a hundredth of the time, into which so many gaps of its length fit.
  const long = samples.filter((gapUs) => gapUs >= 0.5 * samples[75]!);
  return samples.length / long.reduce((perUs, gapUs) => perUs + 1 / gapUs, 0);
}

function recordGaps(gaps: Distribution, ordered: Float64Array): Distribution {
  for (let index = 1; index < ordered.length; index++) {
    const gapUs = ordered[index]! - ordered[index - 1]!;
    if (gapUs > 0) gaps.record(gapUs, gapUs);
  }
  return gaps;
}
