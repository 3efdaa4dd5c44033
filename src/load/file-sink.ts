import { constants, openSync, writeSync } from "node:fs";
import { codeOf, messageOf } from "../failure/failure.js";
import type { Content } from "./content.js";
import { PartlyWritten, type Sink } from "./sink.js";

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
    while (at < end) at += writeSync(descriptor, bytes, at, end - at);
  } catch (error) {
    const whole = starts.findLastIndex((start) => start <= at) - from;
    const remedy = codeOf(error) === "ENOSPC" ? "\nThe disk is full. Free some space, or write fewer lines." : "";
    throw new PartlyWritten(whole, `Cannot write to ${path}: ${messageOf(error)}${remedy}`);
  }
}

/** Appends to files that already exist, one for each stream. They are closed with the generator's thread. */
export class FileSink implements Sink {
  private readonly descriptors: number[];

  constructor(private readonly paths: readonly string[]) {
    this.descriptors = paths.map((path) => openSync(path, constants.O_WRONLY | constants.O_APPEND));
  }

  write(stream: number, content: Content, from: number, to: number): void {
    appendLines(this.descriptors[stream]!, this.paths[stream]!, content, from, to);
  }

  tend(): number {
    return Number.POSITIVE_INFINITY;
  }
}
