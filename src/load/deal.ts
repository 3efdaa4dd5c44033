import { countBelow } from "./search.js";

/** Deals the schedule's lines out to the streams in a repeating round, each stream's turns spread evenly over it. */
export class Deal {
  /** Whose turn each place in the round is. */
  readonly round: Uint16Array;
  /** Each stream's places in the round, ascending. */
  private readonly places: number[][];

  /** A weight is a whole number: the stream's turns in each round. */
  constructor(weights: readonly number[]) {
    const turns = weights.flatMap((weight, stream) =>
      Array.from({ length: weight }, (_, turn) => ({ stream, at: (turn + (stream + 0.5) / weights.length) / weight })),
    );
    this.round = Uint16Array.from(
      turns.sort((a, b) => a.at - b.at),
      ({ stream }) => stream,
    );
    this.places = weights.map(() => []);
    for (const [place, stream] of this.round.entries()) this.places[stream]!.push(place);
  }

  /** How many of the schedule's first `lines` lines are this stream's. */
  shareOf(stream: number, lines: number): number {
    const places = this.places[stream]!;
    const rounds = Math.floor(lines / this.round.length);
    const rest = lines - rounds * this.round.length;
    return rounds * places.length + countBelow(places, rest);
  }

  /** Which of the schedule's lines is this stream's `nth`, both counted from 0. */
  lineOf(stream: number, nth: number): number {
    const places = this.places[stream]!;
    const rounds = Math.floor(nth / places.length);
    return rounds * this.round.length + places[nth - rounds * places.length]!;
  }
}
