import { decodeFromCompressedBase64, encodeIntoCompressedBase64, Float64Histogram } from "hdr-histogram-js";
import type { LatencyMs } from "./run-record.js";

/** Significant digits: 3 keeps a value within 0.1%, 2 within 1% in an eighth of the memory. */
export type Digits = 2 | 3;

/** A distribution as it is stored and sent between threads. The histograms are HdrHistogram's V2 base64. */
export interface EncodedDistribution {
  digits: Digits;
  count: number;
  minUs: number;
  maxUs: number;
  sumUs: number;
  histogram: string;
  /** The sizes of the negative values, when there are any. */
  negative?: string;
}

class Histogram extends Float64Histogram {
  constructor(digits: Digits) {
    super(1, 2, digits);
    this.autoResize = true;
  }

  /** The library's index, without its `log2` and `pow`, which were most of the cost of accounting for a line. */
  override countsArrayIndex(value: number): number {
    if (value > 0x7fffffff) return super.countsArrayIndex(value);
    const magnitude = this.subBucketHalfCountMagnitude;
    const bucket = Math.max(0, 31 - Math.clz32(value) - magnitude);
    return (bucket << magnitude) + (value >> bucket);
  }

  /** Below the largest value so far there is nothing to resize or to check, which halves the cost again. */
  override recordValueWithCount(value: number, count: number): void {
    if (value < this.maxValue) {
      this._counts[this.countsArrayIndex(value)]! += count;
      this._totalCount += count;
    } else super.recordValueWithCount(value, count);
  }

  atRank(rank: number): number {
    return this.getValueAtPercentile(((rank - 0.5) / this.totalCount) * 100);
  }
}

/** Whole microseconds of either sign and any size. The count, extremes and mean are exact. */
export class Distribution {
  count = 0;
  minUs = Number.POSITIVE_INFINITY;
  maxUs = Number.NEGATIVE_INFINITY;
  sumUs = 0;
  private readonly positive: Histogram;
  private negative: Histogram | undefined;

  constructor(readonly digits: Digits = 3) {
    this.positive = new Histogram(digits);
  }

  static decode(encoded: EncodedDistribution): Distribution {
    const decoded = new Distribution(encoded.digits);
    // A decoded histogram cannot grow, so its counts move into one that can.
    decoded.positive.add(decodeFromCompressedBase64(encoded.histogram, 64) as Histogram);
    if (encoded.negative) decoded.negatives().add(decodeFromCompressedBase64(encoded.negative, 64) as Histogram);
    if (encoded.count > 0) decoded.include(encoded);
    return decoded;
  }

  get negativeCount(): number {
    return this.negative?.totalCount ?? 0;
  }

  record(valueUs: number, count = 1): void {
    // The histogram would count a NaN silently, and ruin every percentile.
    if (!Number.isInteger(valueUs)) throw new RangeError(`${valueUs} is not a whole number of microseconds`);
    if (valueUs >= 0) this.positive.recordValueWithCount(valueUs, count);
    else this.negatives().recordValueWithCount(-valueUs, count);
    this.count += count;
    this.sumUs += valueUs * count;
    if (valueUs < this.minUs) this.minUs = valueUs;
    if (valueUs > this.maxUs) this.maxUs = valueUs;
  }

  add(other: Distribution): this {
    if (other.count === 0) return this;
    this.positive.add(other.positive);
    if (other.negative) this.negatives().add(other.negative);
    this.include(other);
    return this;
  }

  /** The value of the `rank`th smallest, counted from 1. Past the last there are only lines that never came. */
  atRank(rank: number): number {
    if (rank > this.count) return Number.POSITIVE_INFINITY;
    if (rank === this.count) return this.maxUs;
    if (rank <= 1) return this.minUs;
    const below = this.negativeCount;
    const value = rank > below ? this.positive.atRank(rank - below) : -this.negatives().atRank(below - rank + 1);
    return Math.min(this.maxUs, Math.max(this.minUs, value));
  }

  countAbove(valueUs: number): number {
    let count = 0;
    const last = this.positive.countsArrayLength;
    for (let index = this.positive.countsArrayIndex(Math.floor(valueUs)) + 1; index < last; index++) {
      count += this.positive.getCountAtIndex(index);
    }
    return count;
  }

  /** Null when nothing was recorded: a zero would read as a perfect result. */
  summary(): LatencyMs {
    const ms = (valueUs: number): number | null => (this.count === 0 ? null : Math.round(valueUs) / 1000);
    const at = (quantile: number): number | null => ms(this.atRank(rankOf(quantile, this.count)));
    return {
      p50: at(0.5),
      p95: at(0.95),
      p99: at(0.99),
      p999: at(0.999),
      max: ms(this.maxUs),
      mean: ms(this.sumUs / this.count),
      min: ms(this.minUs),
    };
  }

  encode(): EncodedDistribution {
    const { digits, count, sumUs } = this;
    return {
      digits,
      count,
      minUs: count > 0 ? this.minUs : 0,
      maxUs: count > 0 ? this.maxUs : 0,
      sumUs,
      histogram: encodeIntoCompressedBase64(this.positive),
      ...(this.negative && { negative: encodeIntoCompressedBase64(this.negative) }),
    };
  }

  private negatives(): Histogram {
    this.negative ??= new Histogram(this.digits);
    return this.negative;
  }

  private include(other: Pick<Distribution, "count" | "minUs" | "maxUs" | "sumUs">): void {
    this.count += other.count;
    this.sumUs += other.sumUs;
    this.minUs = Math.min(this.minUs, other.minUs);
    this.maxUs = Math.max(this.maxUs, other.maxUs);
  }
}

/** The nearest rank, in integers, since 0.95 * 20 and its like can land just above a whole number. */
export function rankOf(quantile: number, count: number): number {
  return Math.max(1, Math.ceil((Math.round(quantile * 1000) * count) / 1000));
}
