import { Failure } from "../failure/failure.js";
import { MARKER_BYTES, type Stamp, signatureOf, stampMarkers } from "../marker/marker.js";
import type { Workload } from "../record/setup.js";
import { applicationLog } from "./application-log.js";

/** Larger than a producer's batch, so that no codec sees the content repeat, and small enough to stay in cache. */
const POOL_BYTES = 2 * 1024 * 1024;
const FEWEST_LINES = 16;

/** The lines of one write share a creation time, so a write is kept short enough for that to be true. */
const WRITE_BYTES = 64 * 1024;

export type ContentSpec = Pick<Workload, "lineBytes" | "seed" | "filtered">;

/** Whole lines, built once and used round and round. Writing one only means stamping its marker in place. */
export class Content {
  readonly bytes: Buffer;
  readonly lines: number;
  /** Where each line starts, and last where the pool ends. */
  readonly starts: Int32Array;
  /** 1 for each line that the pipeline is meant to drop. */
  readonly filtered: Uint8Array;
  private readonly markers: Int32Array;
  /** For each line, the one at which a write that starts there must stop. A write never mixes kept and filtered. */
  private readonly writeEnds: Int32Array;
  private readonly view: DataView;

  constructor({ lineBytes, seed, filtered }: ContentSpec, markerId: number) {
    const lines = Math.max(FEWEST_LINES, Math.floor(POOL_BYTES / lineBytes));
    this.lines = lines;
    this.bytes = Buffer.alloc(lines * lineBytes);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.starts = new Int32Array(lines + 1);
    this.markers = new Int32Array(lines);
    this.filtered = new Uint8Array(lines);

    const nextText = applicationLog(seed);
    const marker = signatureOf(markerId).toString().padEnd(MARKER_BYTES, "b");
    const filter = filtered === undefined ? undefined : new RegExp(filtered);
    for (let line = 0; line < lines; line++) {
      const { before, after } = nextText(lineBytes - MARKER_BYTES - 1, lineBytes);
      const start = this.starts[line]!;
      this.markers[line] = start + before.length;
      this.starts[line + 1] = start + this.bytes.write(`${before}${marker}${after}\n`, start, "latin1");
      this.filtered[line] = filter?.test(before + marker + after) ? 1 : 0;
    }

    this.writeEnds = new Int32Array(lines);
    for (let line = 0, end = 0; line < lines; line++) {
      end = Math.max(end, line + 1);
      const fits = (next: number): boolean => this.starts[next + 1]! - this.starts[line]! <= WRITE_BYTES;
      while (end < lines && fits(end) && this.filtered[end] === this.filtered[line]) end++;
      this.writeEnds[line] = end;
    }
  }

  /** How many lines from `line` on can go in one write. */
  mostFrom(line: number): number {
    return this.writeEnds[line]! - line;
  }

  stamp(from: number, to: number, stamp: Stamp): void {
    stampMarkers(this.view, this.markers, from, to, stamp);
  }
}

/** A filter that matches no line tests nothing, and one that matches all leaves nothing to measure. */
export function checkFilter(spec: ContentSpec): void {
  if (spec.filtered === undefined) return;
  const { filtered, bytes, starts } = new Content(spec, 0);
  if (filtered.includes(0) && filtered.includes(1)) return;
  throw new Failure(
    "usage",
    `load.filtered matches ${filtered.includes(0) ? "none" : "all"} of the lines. It must match some, as "DEBUG" does. ` +
      `Lines look like this:\n  ${bytes.toString("latin1", 0, Math.min(300, starts[1]! - 1))}`,
  );
}
