import { createHash } from "node:crypto";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { countBelow } from "./search.js";

/** Spans are halved down to this many arrivals, so a half is always large enough for `gamma`. */
const LEAF_ARRIVALS = 2048;

/** The arrivals `first` and `last`, counted from 1, are at `from` and `to`. 0 and one past the end are the bounds. */
interface Span {
  first: number;
  last: number;
  from: number;
  to: number;
}

/** A generator that is behind looks all over its last step, once for each stream. This many leaves cover a step. */
const LEAVES_KEPT = 256;
const leaves = new Map<string, Float64Array>();

/**
 * A Poisson process that is known to have `count` arrivals between 0 and `length`. Those lie as sorted uniform numbers
 * do, so the middle one can be drawn first, then the middle of each half, and so on. Each draw is seeded by its span:
 * any arrival is found without those before it, and is the same in whatever order they are asked for.
 */
export class PoissonArrivals {
  /** From the whole down to the leaf last used. */
  private readonly path: Span[];
  private places: Float64Array | undefined;

  constructor(
    private readonly seed: number,
    private readonly count: number,
    private readonly length: number,
  ) {
    this.path = [{ first: 0, last: count + 1, from: 0, to: length }];
  }

  /** Where an arrival, counted from 0, lies. */
  placeOf(arrival: number): number {
    const { first } = this.seek((span) => span.first <= arrival && arrival < span.last);
    return this.places![arrival - first]!;
  }

  countBefore(place: number): number {
    if (place >= this.length) return this.count;
    const { first } = this.seek((span) => span.from <= place && place < span.to);
    return first + countBelow(this.places!, place);
  }

  private seek(isIn: (span: Span) => boolean): Span {
    const { path } = this;
    let span = path.at(-1)!;
    if (this.places && isIn(span)) return span;
    while (path.length > 1 && !isIn(path.at(-1)!)) path.pop();
    for (span = path.at(-1)!; span.last - span.first > LEAF_ARRIVALS; path.push(span)) {
      const { first, last, from, to } = span;
      const middle = Math.floor((first + last) / 2);
      const uniform = uniformsFor(this.nameOf(span));
      const before = gamma(middle - first, uniform);
      const place = from + ((to - from) * before) / (before + gamma(last - middle, uniform));
      const lower = { first, last: middle, from, to: place };
      span = isIn(lower) ? lower : { first: middle, last, from: place, to };
    }
    this.places = placesIn(span, this.nameOf(span));
    return span;
  }

  private nameOf({ first, last }: Span): string {
    return `${this.seed} ${this.length} ${first} ${last}`;
  }
}

/** Exponential gaps, scaled to fill the span. */
function placesIn({ first, last, from, to }: Span, name: string): Float64Array {
  const known = leaves.get(name);
  if (known) return known;
  const uniform = uniformsFor(name);
  const places = new Float64Array(last - first);
  let sum = 0;
  for (let index = 0; index < places.length; index++) {
    sum -= Math.log(uniform());
    places[index] = sum;
  }
  for (let index = 0; index < places.length; index++) places[index] = from + ((to - from) * places[index]!) / sum;
  places[places.length - 1] = to;
  if (leaves.set(name, places).size > LEAVES_KEPT) leaves.delete(leaves.keys().next().value!);
  return places;
}

/** Strictly between 0 and 1. Hashed, because generators with neighbouring seeds start alike. */
function uniformsFor(name: string): () => number {
  const digest = createHash("sha256").update(name).digest();
  const random = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)));
  return () => ((random.next() >>> 0) + 0.5) / 2 ** 32;
}

/** The sum of `shape` exponential gaps, by Wilson and Hilferty's cube of a normal number. */
function gamma(shape: number, uniform: () => number): number {
  const normal = Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return shape * (1 - 1 / (9 * shape) + normal / (3 * Math.sqrt(shape))) ** 3;
}
