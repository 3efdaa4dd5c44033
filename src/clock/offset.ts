/** One question to another machine's clock. `sentUs` and `answeredUs` are on this machine's, the others on that one. */
export interface Exchange {
  sentUs: number;
  heardUs: number;
  repliedUs: number;
  answeredUs: number;
}

/** The other clock is ahead by `offsetUs` at `atUs`, and gains `drift` microseconds in each of ours. */
export interface Line {
  atUs: number;
  offsetUs: number;
  drift: number;
}

/** An exchange proves only this: the offset was at most `mostUs` when it began, and at least `leastUs` at its end. */
interface Bracket {
  sentUs: number;
  mostUs: number;
  answeredUs: number;
  leastUs: number;
}

/** Each side's time daemon may slew its clock by 500 ppm. */
const MOST_DRIFT = 1000e-6;
/** How far the drift is taken to wander unseen, as NTP takes it. */
const WANDER = 15e-6;
const BRACKETS_KEPT = 48;

export function offsetAt({ atUs, offsetUs, drift }: Line, nowUs: number): number {
  return offsetUs + drift * (nowUs - atUs);
}

/**
 * Follows another machine's clock from round trips. Nothing can tell how a trip's time was split between its two legs,
 * so the estimate takes them as equal and the uncertainty allows for any split.
 */
export class OffsetTracker {
  line: Line | undefined;
  /** The quickest so far. */
  roundTripUs = Number.POSITIVE_INFINITY;
  private readonly brackets: Bracket[] = [];
  private bounds: { least: Line; most: Line } | undefined;
  private worstUs = 0;

  add({ sentUs, heardUs, repliedUs, answeredUs }: Exchange): Line {
    const bracket = { sentUs, mostUs: heardUs - sentUs, answeredUs, leastUs: repliedUs - answeredUs };
    this.roundTripUs = Math.min(this.roundTripUs, bracket.mostUs - bracket.leastUs);
    this.uncertaintyUs(answeredUs);
    const { brackets, line } = this;
    if (brackets.push(bracket) > BRACKETS_KEPT) brackets.shift();
    let drifts = driftRange(brackets);
    if (line && drifts.least > drifts.most) {
      // A clock has jumped or changed its pace, so the last bounds did not hold. Only this exchange says by how much.
      const usedUs = offsetAt(line, answeredUs);
      this.worstUs = Math.max(this.worstUs, bracket.mostUs - usedUs, usedUs - bracket.leastUs);
      brackets.splice(0, brackets.length - 1);
      drifts = driftRange(brackets);
    }
    const along = (drift: number, offsets: number[], pick: (...values: number[]) => number): Line => ({
      atUs: answeredUs,
      offsetUs: pick(...offsets),
      drift,
    });
    const mosts = brackets.map((each) => each.mostUs + drifts.most * (answeredUs - each.sentUs));
    const leasts = brackets.map((each) => each.leastUs + drifts.least * (answeredUs - each.answeredUs));
    const [least, most] = [along(drifts.least, leasts, Math.max), along(drifts.most, mosts, Math.min)];
    this.bounds = { least, most };
    const drift = Math.min(drifts.most, Math.max(drifts.least, likelyDrift(brackets)));
    // The quickest leg in each direction, wherever it was, says the most.
    const mostUs = Math.min(...brackets.map((each) => each.mostUs + (drift + WANDER) * (answeredUs - each.sentUs)));
    const leastUs = Math.max(
      ...brackets.map((each) => each.leastUs + (drift - WANDER) * (answeredUs - each.answeredUs)),
    );
    this.line = { atUs: answeredUs, offsetUs: (leastUs + mostUs) / 2, drift };
    this.uncertaintyUs(answeredUs);
    return this.line;
  }

  /** The most that any line in force since `forgive` can have been wrong, up to `nowUs`. */
  uncertaintyUs(nowUs: number): number {
    if (!this.line || !this.bounds) return Number.POSITIVE_INFINITY;
    const usedUs = offsetAt(this.line, nowUs);
    const { least, most } = this.bounds;
    this.worstUs = Math.max(this.worstUs, offsetAt(most, nowUs) - usedUs, usedUs - offsetAt(least, nowUs));
    return this.worstUs;
  }

  /** For when nothing was stamped so far. */
  forgive(): void {
    this.worstUs = 0;
  }
}

/** The drifts of the lines that pass through every bracket. There is none when `least` is above `most`. */
function driftRange(brackets: readonly Bracket[]): { least: number; most: number } {
  let [least, most] = [-MOST_DRIFT, MOST_DRIFT];
  for (const [index, later] of brackets.entries()) {
    for (const earlier of brackets.slice(0, index)) {
      least = Math.max(least, (later.leastUs - earlier.mostUs) / (later.answeredUs - earlier.sentUs));
      if (later.sentUs <= earlier.answeredUs) continue;
      most = Math.min(most, (later.mostUs - earlier.leastUs) / (later.sentUs - earlier.answeredUs));
    }
  }
  return { least: least - WANDER, most: most + WANDER };
}

/** From the quickest exchange of the oldest third to that of the newest, which queueing has disturbed least. */
function likelyDrift(brackets: readonly Bracket[]): number {
  const third = Math.ceil(brackets.length / 3);
  const quickest = (some: Bracket[]): Bracket =>
    some.reduce((best, each) => (each.mostUs - each.leastUs < best.mostUs - best.leastUs ? each : best));
  const [old, recent] = [quickest(brackets.slice(0, third)), quickest(brackets.slice(-third))];
  // Over less than a second, the jitter of one trip would pass for a large drift.
  const spanUs = recent.sentUs - old.sentUs;
  return spanUs < 1e6 ? 0 : (recent.mostUs + recent.leastUs - old.mostUs - old.leastUs) / 2 / spanUs;
}
