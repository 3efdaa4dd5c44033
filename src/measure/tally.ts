import { type Digits, Distribution } from "../record/distribution.js";
import type { Figures, LoadFigures, LoadHistograms } from "../record/run-record.js";

/** Harness delay matters when it is above both this and a tenth of P99. */
const DELAY_FLOOR_US = 50_000;

/** What became of some set of lines. Every field adds up, across phases and across repeats. */
export class Tally {
  written = 0;
  lost = 0;
  pending = 0;
  duplicates = 0;
  reordered = 0;
  damaged = 0;
  /** The scheduled time, or the time that the lines took to arrive if that was longer. */
  deliveryUs = 0;
  /** Of first arrivals, so its count is the lines delivered. */
  readonly latency: Distribution;

  constructor(digits: Digits = 3) {
    this.latency = new Distribution(digits);
  }

  add(other: Tally): this {
    this.written += other.written;
    this.lost += other.lost;
    this.pending += other.pending;
    this.duplicates += other.duplicates;
    this.reordered += other.reordered;
    this.damaged += other.damaged;
    this.deliveryUs += other.deliveryUs;
    this.latency.add(other.latency);
    return this;
  }

  /** Closes the books: a line that was written and not delivered is lost only if a drain has proved it. */
  settle(written: number, drained: boolean): void {
    // The generator's last report can be older than the reader's, in a run that has not ended.
    this.written = Math.max(written, this.latency.count);
    const outstanding = this.written - this.latency.count;
    this.lost = drained ? outstanding : 0;
    this.pending = drained ? 0 : outstanding;
  }

  figures(): Figures {
    const { written, lost, pending, duplicates, reordered, damaged, latency } = this;
    return {
      written,
      delivered: latency.count,
      lost,
      pending,
      duplicates,
      reordered,
      damaged,
      negative: latency.negativeCount,
      linesPerSecond: perSecond(latency.count, this.deliveryUs),
      latencyMs: latency.summary(),
    };
  }
}

/** A tally of whole phases, which also have a schedule that the harness had to keep. */
export class LoadTally extends Tally {
  filtered = 0;
  scheduledLines = 0;
  scheduledUs = 0;
  /** The scheduled time, or the time that the lines took to write if that was longer. */
  writingUs = 0;
  readonly generatorLag = new Distribution(2);
  readonly readerLag = new Distribution(2);

  override add(other: LoadTally): this {
    this.filtered += other.filtered;
    this.scheduledLines += other.scheduledLines;
    this.scheduledUs += other.scheduledUs;
    this.writingUs += other.writingUs;
    this.generatorLag.add(other.generatorLag);
    this.readerLag.add(other.readerLag);
    return super.add(other);
  }

  override figures(): LoadFigures {
    const figures = super.figures();
    const { filtered, generatorLag, readerLag } = this;
    const mattersAboveUs = Math.max(DELAY_FLOOR_US, (figures.latencyMs.p99 ?? 0) * 100);
    const delayedLines = generatorLag.countAbove(mattersAboveUs) + readerLag.countAbove(mattersAboveUs);
    return {
      ...figures,
      filtered,
      expectedPerSecond: perSecond(this.scheduledLines - filtered, this.scheduledUs),
      harness: {
        targetPerSecond: perSecond(this.scheduledLines, this.scheduledUs),
        achievedPerSecond: perSecond(this.written + filtered, this.writingUs),
        generatorLagMs: generatorLag.summary(),
        readerLagMs: readerLag.summary(),
        delayedLines: Math.min(delayedLines, this.written + filtered),
      },
    };
  }

  histograms(): LoadHistograms {
    return {
      latency: this.latency.encode(),
      generatorLag: this.generatorLag.encode(),
      readerLag: this.readerLag.encode(),
    };
  }
}

function perSecond(lines: number, spanUs: number): number {
  return spanUs > 0 ? Number(((lines / spanUs) * 1e6).toPrecision(7)) : 0;
}
