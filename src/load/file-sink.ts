import { closeSync, constants, openSync, writeSync } from "node:fs";
import { codeOf, messageOf } from "../failure/failure.js";
import type { Content } from "./content.js";
import { PartlyWritten, type Sink } from "./sink.js";

/** Appends to files that already exist, one for each stream, as a logging library would: no buffer and no fsync. */
export class FileSink implements Sink, Disposable {
  private readonly descriptors: number[];

  constructor(private readonly paths: readonly string[]) {
    this.descriptors = paths.map((path) => openSync(path, constants.O_WRONLY | constants.O_APPEND));
  }

  write(stream: number, { bytes, starts }: Content, from: number, to: number): void {
    const end = starts[to]!;
    let at = starts[from]!;
    try {
      while (at < end) at += writeSync(this.descriptors[stream]!, bytes, at, end - at);
    } catch (error) {
      const whole = starts.findLastIndex((start) => start <= at) - from;
      const remedy = codeOf(error) === "ENOSPC" ? "\nThe disk is full. Free some space, or write fewer lines." : "";
      throw new PartlyWritten(whole, `Cannot write to ${this.paths[stream]}: ${messageOf(error)}${remedy}`);
    }
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }
}
