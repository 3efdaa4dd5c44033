import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  rmSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import type { StoredRun } from "../record/run-record.js";
import type { TimelineEntry } from "../record/timeline.js";
import { IGNORE_RULES, RUN_FILES } from "./layout.js";

/** Held back until the last write, so that a run that fills the disk can still be stored. */
const RESERVE_BYTES = 4_000_000;

/** Ids sort by time, and the random part keeps two machines or branches from ever choosing the same one. */
export function newId(startedAt: Date): string {
  const time = startedAt.toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
  return `${time}-${randomBytes(3).toString("hex")}`;
}

/** One run's folder, while the run goes on. Each file appears whole or not at all, and the record comes last. */
export class RunWriter implements Disposable {
  readonly id: string;
  readonly folder: string;
  isFull = false;
  private timelineBytes = 0;
  private unwritten = "";
  private reserve: number | undefined;

  constructor(resultsDir: string, scenario: string, startedAt: Date) {
    this.id = newId(startedAt);
    this.folder = join(resultsDir, scenario, this.id);
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(join(this.folder, RUN_FILES.ignore), IGNORE_RULES.unkept);
      const reservePath = join(this.folder, ".reserve");
      this.reserve = openSync(reservePath, "wx");
      rmSync(reservePath);
      writeSync(this.reserve, randomBytes(RESERVE_BYTES));
    } catch (error) {
      throw new Failure(
        "broken",
        `Cannot store results in ${resultsDir}: ${messageOf(error)}\nChoose another folder with --results.`,
      );
    }
  }

  /** On a full disk the entries wait for the reserve, and `isFull` tells the run to end while it can still be stored. */
  append(entries: TimelineEntry[]): void {
    const path = join(this.folder, RUN_FILES.timeline);
    this.unwritten += entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    try {
      appendFileSync(path, this.unwritten);
      this.timelineBytes += Buffer.byteLength(this.unwritten);
      this.unwritten = "";
    } catch (error) {
      this.excuseFullDisk(error);
      if (existsSync(path)) truncateSync(path, this.timelineBytes);
    }
  }

  /** Stores a rendered config or a captured log. */
  async attach(path: string, text: string): Promise<void> {
    const file = join(this.folder, path);
    try {
      mkdirSync(dirname(file), { recursive: true });
      await writeFileAtomic(file, text, { fsync: false });
    } catch (error) {
      this.excuseFullDisk(error);
    }
  }

  async save({ record, histograms }: StoredRun): Promise<void> {
    // A checkpoint is not forced to disk, since that could stall the writes that are being timed.
    const options = { fsync: record.repeats.at(-1)?.ending.kind !== "running" };
    try {
      this.append([]);
      await writeFileAtomic(join(this.folder, RUN_FILES.histograms), `${JSON.stringify(histograms)}\n`, options);
      await writeFileAtomic(join(this.folder, RUN_FILES.record), `${JSON.stringify(record, null, 2)}\n`, options);
    } catch (error) {
      this.excuseFullDisk(error);
    }
  }

  releaseReserve(): void {
    if (this.reserve !== undefined) closeSync(this.reserve);
    this.reserve = undefined;
  }

  /** A run that measured nothing leaves nothing in the ledger. */
  [Symbol.dispose](): void {
    this.releaseReserve();
    if (!existsSync(join(this.folder, RUN_FILES.record))) rmSync(this.folder, { recursive: true, force: true });
  }

  /** Only while the reserve is still there to make up for it. */
  private excuseFullDisk(error: unknown): void {
    if (error instanceof Failure) throw error;
    if (codeOf(error) !== "ENOSPC" || this.reserve === undefined) {
      throw new Failure("broken", `Cannot store the run in ${this.folder}: ${messageOf(error)}`);
    }
    this.isFull = true;
  }
}
