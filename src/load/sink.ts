import type { Stamp } from "../marker/marker.js";
import type { Content } from "./content.js";

/** Takes stamped lines without waiting. The content is stamped again as soon as `write` returns. */
export interface Sink {
  /** Set when its thread must turn to its sockets between any two steps. */
  readonly hasSockets?: boolean;
  /** Hands on the lines `from` up to `to`. Throws `PartlyWritten` when it cannot take them all. */
  write(stream: number, content: Content, from: number, to: number, stamp: Stamp): void;
  /** Hears when the schedule starts and ends, if it keeps time by that. */
  start?(atUs: number, endUs: number): void;
  /** Hears that the schedule ends sooner after all. */
  endAt?(endUs: number): void;
  /** Moves on whatever it holds that is due. Returns when to call again, or infinity once it holds nothing. */
  tend(nowUs: number): number;
}

/** The sink is finished, having taken only the first `lines` of the last write. */
export class PartlyWritten extends Error {
  constructor(
    readonly lines: number,
    message: string,
  ) {
    super(message);
  }
}

/** What the sink feeds could not keep up. That is a result, not a fault of the harness. */
export class Saturated extends PartlyWritten {}
