import { close, closeSync, ftruncateSync, openSync, readSync, renameSync, unlinkSync, writeFileSync } from "node:fs";
import { messageOf } from "../failure/failure.js";
import { FILTERED_TAG, type Stamp } from "../marker/marker.js";
import type { Rotation } from "../record/load-shape.js";
import type { Content } from "./content.js";
import { CREATE, type FileChange, FileSink, type FileSurroundings, type Span } from "./file-sink.js";
import { claim } from "./manifest.js";
import { PartlyWritten } from "./sink.js";

/** A copy goes on between writes, this much at a time, so that a large file does not hold up the schedule. */
const COPY_BYTES = 256 * 1024;

interface FileState {
  /** Written to the live file since the schedule's start. */
  bytes: number;
  live: Span;
  /** What the files ending in .1, .2 and so on hold. */
  older: Span[];
}

interface Copy {
  source: number;
  target: number;
  /** The live file's `bytes` at the last turn. */
  bytes: number;
  removed?: Span;
}

/** Files that are rotated as logrotate does it, one at a time, and never while empty. */
export class RotatingSink extends FileSink {
  private readonly files: FileState[];
  /** The streams whose turn has come, in order. */
  private readonly due = new Set<number>();
  private readonly buffer = Buffer.allocUnsafe(COPY_BYTES);
  private copy: Copy | undefined;
  private isStarted = false;
  private nextUs = Number.POSITIVE_INFINITY;
  private endUs = 0;

  constructor(
    paths: readonly string[],
    private readonly rotation: Rotation,
    protected override readonly surroundings: FileSurroundings,
  ) {
    super(paths, surroundings);
    this.files = paths.map(() => ({ bytes: 0, live: { from: 0, end: 0 }, older: [] }));
  }

  endAt(endUs: number): void {
    this.endUs = endUs;
  }

  start(atUs: number, endUs: number): void {
    this.isStarted = true;
    this.nextUs = atUs + (this.rotation.everyMs ?? Number.POSITIVE_INFINITY) * 1000;
    this.endUs = endUs;
  }

  override write(stream: number, content: Content, from: number, to: number, stamp: Stamp): void {
    const { mode, everyBytes = Number.POSITIVE_INFINITY } = this.rotation;
    const { starts } = content;
    const file = this.files[stream]!;
    // A file is renamed or deleted at the very line that fills it. A copy takes time, in which the file grows on.
    const mostBytes = mode === "copytruncate" || !this.isStarted ? Number.POSITIVE_INFINITY : everyBytes;
    for (let line = from, end = to; line < to; line = end, end = to) {
      while (file.bytes + starts[end - 1]! - starts[line]! >= mostBytes && end > line + 1) end--;
      try {
        super.write(stream, content, line, end, stamp);
      } catch (error) {
        throw new PartlyWritten(line - from + (error instanceof PartlyWritten ? error.lines : 0), messageOf(error));
      }
      if (stamp.tag < FILTERED_TAG) file.live.end = stamp.sequence + end - from;
      if (this.isStarted) file.bytes += starts[end]! - starts[line]!;
      if (file.bytes >= mostBytes) {
        this.rotate(stream, end - from);
        this.stampAgain(content, end, to, { ...stamp, sequence: stamp.sequence + end - from });
      } else if (file.bytes >= everyBytes) this.due.add(stream);
    }
  }

  override tend(nowUs: number): number {
    if (nowUs >= this.nextUs && this.nextUs < this.endUs) {
      const everyUs = this.rotation.everyMs! * 1000;
      this.nextUs += everyUs * (1 + Math.floor((nowUs - this.nextUs) / everyUs));
      for (const [stream, { bytes }] of this.files.entries()) if (bytes > 0) this.due.add(stream);
    }
    const [stream] = this.due;
    if (stream !== undefined) this.rotate(stream, 0);
    if (this.due.size > 0) return nowUs;
    return this.nextUs < this.endUs ? this.nextUs : Number.POSITIVE_INFINITY;
  }

  /** `linesTaken` is how much of the write under way, if any, is already in the file. */
  private rotate(stream: number, linesTaken: number): void {
    const { mode } = this.rotation;
    try {
      if (mode === "copytruncate") this.copySome(stream);
      else this.replace(stream);
    } catch (error) {
      throw new PartlyWritten(linesTaken, `Cannot rotate ${this.paths[stream]}: ${messageOf(error)}`);
    }
  }

  private replace(stream: number): void {
    const path = this.paths[stream]!;
    const isKept = this.rotation.mode === "rename";
    const removed = isKept ? this.shiftOlder(stream) : this.files[stream]!.live;
    // Closed first, so that the file system is free to give the new file a deleted one's inode.
    closeSync(this.descriptors[stream]!);
    if (isKept) renameSync(path, `${path}.1`);
    else unlinkSync(path);
    this.descriptors[stream] = openSync(path, CREATE);
    this.finish(stream, removed);
  }

  private copySome(stream: number): void {
    const path = this.paths[stream]!;
    const { bytes } = this.files[stream]!;
    this.copy ??= {
      removed: this.shiftOlder(stream),
      source: openSync(path, "r"),
      target: openSync(`${path}.1`, CREATE),
      bytes,
    };
    const { copy, buffer } = this;
    // More than has been written since the last turn, so that the copy always catches up.
    let allowance = COPY_BYTES + bytes - copy.bytes;
    copy.bytes = bytes;
    for (let read = COPY_BYTES; read === COPY_BYTES; allowance -= read) {
      if (allowance <= 0) return;
      read = readSync(copy.source, buffer);
      writeFileSync(copy.target, buffer.subarray(0, read));
    }
    ftruncateSync(this.descriptors[stream]!);
    closeSync(copy.source);
    closeSync(copy.target);
    this.copy = undefined;
    this.finish(stream, copy.removed);
  }

  /** Frees the name ending in .1. Returns what the oldest file held, if it had to go. */
  private shiftOlder(stream: number): Span | undefined {
    const path = this.paths[stream]!;
    const { older } = this.files[stream]!;
    const removed = older.length === this.rotation.keep ? older.pop() : undefined;
    const last = `${path}.${older.length + 1}`;
    if (removed) {
      // Freeing a large file is slow, and falls to whoever closes it last: here, another thread.
      const descriptor = openSync(last, "r");
      unlinkSync(last);
      close(descriptor, () => {});
    } else claim(this.surroundings.manifest, last);
    for (let age = older.length; age > 0; age--) renameSync(`${path}.${age}`, `${path}.${age + 1}`);
    return removed;
  }

  private finish(stream: number, removed: FileChange["removed"]): void {
    const { mode } = this.rotation;
    const file = this.files[stream]!;
    const sequence = file.live.end;
    if (mode !== "delete") file.older.unshift(file.live);
    file.live = { from: sequence, end: sequence };
    file.bytes = 0;
    this.due.delete(stream);
    this.surroundings.onChange({ change: mode, stream, sequence, removed });
  }
}
