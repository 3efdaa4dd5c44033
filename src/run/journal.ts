import type { Clock } from "../clock/clock.js";
import type { GeneratorEvent } from "../load/generator-thread.js";
import { Accountant } from "../measure/accountant.js";
import type { Books } from "../measure/books.js";
import { Seconds } from "../measure/seconds.js";
import type { Writings } from "../measure/writings.js";
import type { ReaderEvent } from "../reader/reader.js";
import type { ReaderStatus } from "../reader/topic-reader.js";
import type { Ending, RepeatRecord } from "../record/run-record.js";
import type { JournalEntry } from "../record/timeline.js";
import type { Plan } from "../scenario/plan.js";

export interface RepeatResult {
  record: RepeatRecord;
  books: Books;
}

/** The fold over all that a repeat's threads report. Progress, checkpoints and the result are all read from it. */
export class Journal {
  readonly accountant: Accountant;
  written = 0;
  writtenAtUs = 0;
  /** When the last line had been written and the schedule had ended. */
  finishedUs: number | undefined;
  /** Why the load ended early, if it did. */
  saturation: string | undefined;
  reader: ReaderStatus = { caughtUpUs: 0, foreignRecords: 0, unreadOffsets: 0 };
  private readonly seconds: Seconds;
  /** Held until the next sample, so that the disk is touched once a second. */
  private readonly unwritten: JournalEntry[] = [];

  constructor(
    plan: Plan,
    private readonly clock: Clock,
    private readonly append: (entries: JournalEntry[]) => void,
  ) {
    this.seconds = new Seconds((entry) => this.unwritten.push(entry));
    this.accountant = new Accountant(plan.workload.phases, plan.streams, this.seconds);
  }

  take(event: ReaderEvent | GeneratorEvent): void {
    if (event.kind === "sightings") this.accountant.take(event.sightings);
    else if (event.kind === "status") this.reader = event.status;
    else if (event.kind === "saturated") this.saturation = event.cause;
    else {
      this.written = event.written;
      this.writtenAtUs = event.atUs;
      if (event.kind === "finished") this.finishedUs = this.event("written", event.atUs);
    }
  }

  event(name: string, atUs: number = this.clock()): number {
    this.unwritten.push({ kind: "event", atUs, name });
    return atUs;
  }

  start(atUs: number): void {
    this.accountant.startUs = this.event("start", atUs);
  }

  close(): void {
    this.event("end");
    this.seconds.close("all");
    this.sample();
  }

  sample(): void {
    this.seconds.close("idle");
    const { delivered } = this.accountant;
    this.unwritten.push({ kind: "sample", atUs: this.clock(), written: Math.max(this.written, delivered), delivered });
    this.append(this.unwritten.splice(0));
  }

  result(writings: Writings, ending: Ending): RepeatResult {
    const { accountant, reader } = this;
    const drained = ending.kind === "drained";
    const books = accountant.settle(writings, drained);
    const record: RepeatRecord = {
      startedAt: new Date(accountant.startUs / 1000).toISOString(),
      ending,
      ...books.loadFigures(),
      ...(drained ? accountant.missing(writings) : { lostRanges: [], lostRangeCount: 0 }),
      foreignRecords: reader.foreignRecords,
      unreadOffsets: reader.unreadOffsets,
      unfilteredLines: accountant.unfilteredLines,
    };
    return { record, books };
  }
}
