import { constants, openSync, writeSync } from "node:fs";
import { type Clock, sleepUs } from "../clock/clock.js";
import { codeOf, messageOf } from "../failure/failure.js";
import type { Stamp } from "../marker/marker.js";
import type { Rotation } from "../record/load-shape.js";
import type { Content } from "./content.js";
import { claim } from "./manifest.js";
import { PartlyWritten, type Sink } from "./sink.js";

const FULL_PIPE_US = 250;
const APPEND = constants.O_WRONLY | constants.O_APPEND;
export const CREATE = APPEND | constants.O_CREAT | constants.O_EXCL;

/** Sequence numbers from `from` up to `end`. */
export interface Span {
  from: number;
  end: number;
}

/** A stream has a new file, or an emptied one, whose first line will be `sequence`. */
export interface FileChange {
  change: Rotation["mode"] | "creation";
  stream: number;
  sequence: number;
  /** The lines of the file that this took off the disk. */
  removed?: Span;
}

export interface FileSurroundings {
  clock: Clock;
  manifest: string;
  /** The streams whose files do not exist yet. */
  late: readonly number[];
  onChange(change: FileChange): void;
}

/** Writes as a logging library would: no buffer and no fsync. */
export function appendLines(
  descriptor: number,
  path: string,
  { bytes, starts }: Content,
  from: number,
  to: number,
): void {
  const end = starts[to]!;
  let at = starts[from]!;
  try {
    while (at < end) at += writeSome(descriptor, bytes, at, end);
  } catch (error) {
    const whole = starts.findLastIndex((start) => start <= at) - from;
    const remedy = codeOf(error) === "ENOSPC" ? "\nThe disk is full. Free some space, or write fewer lines." : "";
    throw new PartlyWritten(whole, `Cannot write to ${path}: ${messageOf(error)}${remedy}`);
  }
}

/** Node puts a pipe on stdout into non-blocking mode, so a full one must be waited for here. */
function writeSome(descriptor: number, bytes: Buffer, at: number, end: number): number {
  try {
    return writeSync(descriptor, bytes, at, end - at);
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
    sleepUs(FULL_PIPE_US);
    return 0;
  }
}

/** Appends to one file for each stream. They are closed with the generator's thread. */
export class FileSink implements Sink {
  protected readonly descriptors: (number | undefined)[];

  constructor(
    protected readonly paths: readonly string[],
    protected readonly surroundings?: FileSurroundings,
  ) {
    const late = new Set(surroundings?.late);
    this.descriptors = paths.map((path, stream) => (late.has(stream) ? undefined : openSync(path, APPEND)));
  }

  write(stream: number, content: Content, from: number, to: number, stamp: Stamp): void {
    if (this.descriptors[stream] === undefined) {
      this.create(stream);
      this.stampAgain(content, from, to, stamp);
    }
    appendLines(this.descriptors[stream]!, this.paths[stream]!, content, from, to);
  }

  tend(_nowUs: number): number {
    return Number.POSITIVE_INFINITY;
  }

  /** The time that making a file took is ours, and must not count as the pipeline's latency. */
  protected stampAgain(content: Content, from: number, to: number, stamp: Stamp): void {
    content.stamp(from, to, { ...stamp, createdUs: this.surroundings!.clock() });
  }

  private create(stream: number): void {
    const { manifest, onChange } = this.surroundings!;
    claim(manifest, this.paths[stream]!);
    this.descriptors[stream] = openSync(this.paths[stream]!, CREATE);
    onChange({ change: "creation", stream, sequence: 0 });
  }
}
