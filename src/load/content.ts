import { Failure } from "../failure/failure.js";
import { MARKER_BYTES, type Stamp, signatureOf, stampMarkers } from "../marker/marker.js";
import { type ContentSpec, linePool } from "./line-pool.js";

/** The lines of one write share a creation time, so a write is kept short enough for that to be true. */
const WRITE_BYTES = 64 * 1024;

/** Whole lines, built once and used round and round. Writing one only means stamping its marker in place. */
export class Content {
  readonly bytes: Buffer;
  /** How many go round. A giant, being too rare to be among them, is one more line after the last. */
  readonly lines: number;
  /** Where each line starts, and last where the pool ends. */
  readonly starts: Int32Array;
  /** 1 for each line that the pipeline is meant to drop. */
  readonly filtered: Uint8Array;
  private readonly markers: Int32Array;
  /** For each line, the one at which a write that starts there must stop. A write never mixes kept and filtered. */
  private readonly writeEnds: Int32Array;
  private readonly view: DataView;

  constructor(spec: ContentSpec, markerId: number) {
    const { cycle, giant } = linePool(spec);
    const lines = cycle.length;
    const pool = giant ? [...cycle, giant] : cycle;
    const marker = signatureOf(markerId).toString().padEnd(MARKER_BYTES, "b");
    const texts = pool.map(({ before, after }) => before + marker + after);
    this.lines = lines;
    this.bytes = Buffer.from(`${texts.join("\n")}\n`);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.starts = new Int32Array(pool.length + 1);
    this.markers = new Int32Array(pool.length);
    this.filtered = new Uint8Array(pool.length);

    const filter = spec.filtered === undefined ? undefined : new RegExp(spec.filtered);
    for (const [line, text] of texts.entries()) {
      const start = this.starts[line]!;
      this.markers[line] = start + Buffer.byteLength(pool[line]!.before);
      this.starts[line + 1] = start + Buffer.byteLength(text) + 1;
      this.filtered[line] = filter?.test(text) ? 1 : 0;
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
  // A sample's was checked when it was read.
  if (spec.filtered === undefined || spec.content?.format === "sample") return;
  const content = new Content(spec, 0);
  const { bytes, starts } = content;
  const filtered = content.filtered.subarray(0, content.lines);
  if (filtered.includes(0) && filtered.includes(1)) return;
  throw new Failure(
    "usage",
    `load.filtered matches ${filtered.includes(0) ? "none" : "all"} of the lines. It must match some, as "DEBUG" does. ` +
      `Lines look like this:\n  ${bytes.toString("utf8", 0, Math.min(300, starts[1]! - 1))}`,
  );
}
