import type { Content } from "./content.js";

/** Takes stamped lines without waiting. The content is stamped again as soon as `write` returns. */
export interface Sink {
  /** Hands on the lines `from` up to `to`. Throws `PartlyWritten` when it cannot take them all. */
  write(stream: number, content: Content, from: number, to: number): void;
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
