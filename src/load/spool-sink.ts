import { closeSync, openSync, renameSync } from "node:fs";
import { format, parse } from "node:path";
import type { Clock } from "../clock/clock.js";
import type { Content } from "./content.js";
import { appendLines } from "./file-sink.js";
import type { Sink } from "./sink.js";

export interface SpoolTarget {
  /** One for each stream. The files that are moved in are named after them. */
  paths: string[];
  /** In the name of every file of this repeat, and of no other. */
  tag: string;
  everyMs: number;
}

/** For shippers that take only finished files. A file grows under a hidden name, and gets its real one when done. */
export class SpoolSink implements Sink {
  /** In the order opened, and so in the order due. */
  private readonly open = new Map<number, { descriptor: number; hidden: string; path: string; dueUs: number }>();
  private files = 0;

  constructor(
    private readonly target: SpoolTarget,
    private readonly clock: Clock,
  ) {}

  write(stream: number, content: Content, from: number, to: number): void {
    const { paths, tag, everyMs } = this.target;
    if (!this.open.has(stream)) {
      const { dir, name: stem, ext } = parse(paths[stream]!);
      const name = `${stem}${tag}${String(++this.files).padStart(9, "0")}`;
      const hidden = format({ dir, name: `.${name}`, ext: ".part" });
      const dueUs = this.clock() + everyMs * 1000;
      this.open.set(stream, { descriptor: openSync(hidden, "wx"), hidden, path: format({ dir, name, ext }), dueUs });
    }
    const { descriptor, hidden } = this.open.get(stream)!;
    appendLines(descriptor, hidden, content, from, to);
  }

  tend(nowUs: number): number {
    for (const [stream, { descriptor, hidden, path, dueUs }] of this.open) {
      if (dueUs > nowUs) return dueUs;
      closeSync(descriptor);
      renameSync(hidden, path);
      this.open.delete(stream);
    }
    return Number.POSITIVE_INFINITY;
  }
}
