import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { seriesName } from "../record/probe.js";
import { type GcEvent, GcLines } from "./gc-lines.js";
import { MB, type Pause, type Probe, type Reading } from "./probe.js";

/** Of each file at each reading. A log that grows faster is caught up with later. */
const MOST_BYTES = 2 ** 20;
/** Enough of an old log's end to know its format. */
const LOOK_BACK_BYTES = 16 * 1024;

interface Followed {
  offset: number;
  rest: string;
  lines: GcLines;
  /** The JVM's start by the wall clock, for lines that give only the uptime. */
  startedMs: number;
}

export interface GcSubject {
  process: string;
  instance?: string;
  /** Only its pauses are kept: the GC figures are the pipeline's. */
  broker?: true;
  /** Whether an absent log is worth a word. It is not, for a program that turns out to have no JVM. */
  isExpected?(): boolean;
}

/**
 * Follows the GC logs whose names begin as `path` does, where `%p`, `%t` and `*` stand for anything. Files are known
 * by their inodes, so rotation and a restarted JVM need nothing more. What was logged before the first reading is past.
 */
export class GcLog implements Probe {
  readonly name: string;
  private readonly pattern: RegExp;
  private files: Map<number, Followed> | undefined;
  private isRecognised = false;
  private readonly totals = { ms: 0, pauses: 0, full: 0 };

  constructor(
    private readonly path: string,
    private readonly subject: GcSubject,
  ) {
    this.name = `GC log of ${subject.process}`;
    const parts = basename(path).split(/%[pt]|\*/);
    this.pattern = new RegExp(`^${parts.map(RegExp.escape).join(".*")}(\\.\\d+(\\.current)?)?$`);
  }

  read(): Reading {
    const { process, instance, broker, isExpected } = this.subject;
    const events = this.follow();
    const readers = [...this.files!.values()].map(({ lines }) => lines);
    this.isRecognised ||= readers.some((lines) => lines.isRecognised);
    if (!this.isRecognised) {
      if (!isExpected) throw new Error(`there is no GC log at ${this.path}`);
      if (!isExpected()) return { values: {} };
      throw new Error("the JVM did not write it; its start script or its own options may have overridden ours");
    }
    if (readers.some((lines) => lines.lacksPauses)) throw new Error("ZGC logs its pauses only with -Xlog:gc,gc+phases");
    const pauses = events.flatMap(({ pause, stamp }): Pause[] =>
      pause ? [{ epochMs: stamp.epochMs!, ...pause, process, ...(broker && { broker }) }] : [],
    );
    if (broker) return { values: {}, pauses };

    const { totals } = this;
    for (const { ms, full } of pauses) {
      totals.ms += ms;
      totals.pauses++;
      totals.full += Number(full);
    }
    const heaps = events.flatMap(({ heapBytes }) => heapBytes ?? []);
    const values = Object.entries({
      gcTime: { total: totals.ms / 10 },
      gcPerMinute: { total: 60 * totals.pauses },
      fullGcPerMinute: { total: 60 * totals.full },
      gcPause: Math.max(0, ...pauses.map(({ ms }) => ms)),
      heapAfterGc: (heaps.at(-1) ?? Number.NaN) / MB,
    }).map(([kind, value]) => [seriesName(kind, instance), value]);
    return { values: Object.fromEntries(values), pauses };
  }

  private follow(): GcEvent[] {
    const dir = dirname(this.path);
    const earlier = this.files;
    const files = new Map<number, Followed>();
    const events = readdirSync(dir).flatMap((name) => {
      const stats = this.pattern.test(name) ? statSync(join(dir, name), { throwIfNoEntry: false }) : undefined;
      if (!stats?.isFile() || files.has(stats.ino)) return [];
      const known = earlier?.get(stats.ino);
      const offset = earlier ? 0 : Math.max(0, stats.size - LOOK_BACK_BYTES);
      const file =
        known && known.offset <= stats.size ? known : { offset, rest: "", lines: new GcLines(), startedMs: Infinity };
      files.set(stats.ino, file);
      return readOn(join(dir, name), stats, file);
    });
    this.files = files;
    return earlier ? events : [];
  }
}

function readOn(path: string, { size, mtimeMs }: Stats, file: Followed): GcEvent[] {
  if (size === file.offset) return [];
  const bytes = Buffer.allocUnsafe(Math.min(MOST_BYTES, size - file.offset));
  const descriptor = openSync(path, "r");
  let length: number;
  try {
    length = readSync(descriptor, bytes, 0, bytes.length, file.offset);
  } finally {
    closeSync(descriptor);
  }
  file.offset += length;
  const lines = (file.rest + bytes.toString("latin1", 0, length)).split("\n");
  file.rest = lines.pop()!.slice(-LOOK_BACK_BYTES);
  const events = lines.flatMap((line) => file.lines.take(line) ?? []);
  // No line was written after the file's time, so the earliest start that any suggests is the nearest.
  file.startedMs = Math.min(file.startedMs, mtimeMs - (file.lines.uptimeMs ?? Number.NEGATIVE_INFINITY));
  for (const { stamp, pause } of events) {
    stamp.epochMs ??= stamp.uptimeMs === undefined ? mtimeMs - (pause?.ms ?? 0) : file.startedMs + stamp.uptimeMs;
  }
  return events;
}
