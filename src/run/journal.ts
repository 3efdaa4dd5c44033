import type { Clock } from "../clock/clock.js";
import type { FleetEvent } from "../host/host.js";
import type { FileChange } from "../load/file-sink.js";
import type { GeneratorEvent } from "../load/generator-thread.js";
import { Timetable } from "../load/timetable.js";
import { Accountant } from "../measure/accountant.js";
import type { Books } from "../measure/books.js";
import type { Sightings } from "../measure/sightings.js";
import { settleWithUnconfirmed } from "../measure/unconfirmed.js";
import type { Writings } from "../measure/writings.js";
import { isProbeEvent, type ProbeEvent } from "../probes/probe.js";
import type { ReaderEvent } from "../reader/reader.js";
import type { ReaderStatus } from "../reader/topic-reader.js";
import type { Distribution } from "../record/distribution.js";
import type { NeighbourFigures } from "../record/fault.js";
import { clockUncertaintyMs, type HostRecord } from "../record/hosts.js";
import { hasBacklog, workloadOfHost } from "../record/load-shape.js";
import type { BacklogFigures, Ending, LineRange, RepeatRecord } from "../record/run-record.js";
import type { JournalEntry } from "../record/timeline.js";
import { plural } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import { Course, FINE_SECONDS } from "./course.js";
import { isReaderBehind, lateAfterRotationMs } from "./drain.js";
import { type FaultEntry, FaultLog } from "./fault-log.js";
import { type Incident, Incidents } from "./incidents.js";
import { ProbeLog } from "./probe-log.js";
import { ProbeBooks } from "./probe-tally.js";

const MINUTE_US = 60_000_000;

export interface RepeatResult {
  record: RepeatRecord;
  books: Books;
  probeBooks: ProbeBooks;
}

/** The fold over all that a repeat's threads report. Progress, checkpoints and the result are all read from it. */
export class Journal {
  readonly accountant: Accountant;
  readonly incidents = new Incidents((stream, sequence) => {
    const { undelivered, repeated } = this.accountant.fateOf(stream, Math.max(0, sequence - 1), sequence + 1);
    return undelivered + repeated > 0;
  });
  readonly course: Course;
  readonly faults: FaultLog;
  neighbours: (() => NeighbourFigures) | undefined;
  /** A backlog is timed from here. */
  pipelineStartedUs = 0;
  /** When `written` was counted, for a rate. */
  countedAtUs = 0;
  /** When the last line had been written and the schedule had ended. */
  finishedUs: number | undefined;
  /** Why the load ended early, if it did. */
  saturation: string | undefined;
  /** Why a threshold ended the load early, if one did. */
  stoppedEarly: string | undefined;
  /** When the reader last came back from being cut off. The pipeline may have been cut off too. */
  regainedUs = 0;
  reader: ReaderStatus = { caughtUpUs: 0, heldBackUs: 0, foreignRecords: 0, foreignBytes: 0, unreadOffsets: 0 };
  private readonly probes: ProbeLog;
  private hosts: HostRecord[] | undefined;
  private reported = 0;
  private writtenAtUs = 0;
  private rotations = 0;
  private readonly removedUndelivered = { files: 0, lines: 0 };
  private readonly timetables: Timetable[] = [];
  private nextSampleUs = 0;
  /** Held until the next sample, so that the disk is touched once a second. */
  private readonly unwritten: JournalEntry[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly clock: Clock,
    private readonly append: (entries: JournalEntry[]) => void,
  ) {
    const latencyOf = (phase: number): Distribution => this.accountant.latencyOf(phase);
    this.course = new Course(plan, (entry) => this.unwritten.push(entry), latencyOf);
    this.accountant = new Accountant(plan.workload.phases, plan.streams, this.course);
    this.faults = new FaultLog(plan.faults);
    this.probes = new ProbeLog(plan.workload.phases, plan.probes?.endpoints);
  }

  /** Of a host that is gone, only what arrives is counted, so that the drain waits for exactly the others' lines. */
  get written(): number {
    const { streams } = this.plan.workload;
    const arrived = this.hosts?.flatMap(({ problem }, host) =>
      problem ? this.accountant.deliveredFrom(host * streams, streams) : [],
    );
    return arrived?.reduce((lines, more) => lines + more, this.reported) ?? this.reported;
  }

  isGone(stream: number): boolean {
    return this.hosts?.[Math.floor(stream / this.plan.workload.streams)]?.problem !== undefined;
  }

  take(event: ReaderEvent | GeneratorEvent | ProbeEvent | FleetEvent): void {
    if (isProbeEvent(event)) this.probed(event);
    else if (event.kind === "sightings") this.sighted(event.sightings);
    else if (event.kind === "status") this.heard(event.status);
    else if (event.kind === "hosts") this.hosts = event.hosts;
    else if (event.kind === "saturated") this.saturation = event.cause;
    else if (event.kind === "file") this.fileChanged(event, event.atUs);
    else {
      this.reported = event.written;
      this.writtenAtUs = event.atUs;
      this.countedAtUs = event.meanAtUs ?? event.atUs;
      for (const second of event.seconds) this.course.wrote(second);
      if (event.kind === "finished") this.finishedUs ??= this.event("written", event.atUs);
    }
  }

  event(name: string, atUs: number = this.clock()): number {
    this.unwritten.push({ kind: "event", atUs, name });
    return atUs;
  }

  /** To be called as it begins. Returns the way to end one whose `untilUs` is infinity. */
  incident(incident: Incident): (untilUs?: number) => void {
    const { name, atUs, detail, stream, sequence } = incident;
    const place = stream !== undefined && { stream: this.plan.streams[stream]!, sequence };
    if (!place || detail || this.isFine(atUs)) {
      this.unwritten.push({ kind: "event", atUs, name, ...(detail && { detail }), ...place });
    }
    const end = this.incidents.add(incident, place ? atUs : this.inFlightFromUs(atUs));
    return (untilUs = this.clock()) => end(this.event(`end of ${name}`, untilUs));
  }

  /** To be called as it begins. Returns the way to end it. */
  fault(entry: FaultEntry, lateMs: number): () => void {
    const [atUs, untilUs, { startUs }] = [this.clock(), Number.POSITIVE_INFINITY, this.accountant];
    const strike = { atUs: atUs - startUs, untilUs, inFlightFromUs: this.inFlightFromUs(atUs) - startUs };
    entry.strike = strike;
    const end = this.incident({ name: entry.fault.name, atUs, untilUs, lateMs });
    return () => {
      strike.untilUs = this.clock() - startUs;
      end();
    };
  }

  start(atUs: number): void {
    this.accountant.startUs = this.event("start", atUs);
  }

  close(): void {
    this.event("end");
    this.course.close("all");
    this.unwritten.push(...this.probes.timeline.close(this.clock(), true));
    this.nextSampleUs = 0;
    this.sample();
  }

  sample(): void {
    const [atUs, { delivered, startUs }] = [this.clock(), this.accountant];
    const writtenUs = this.finishedUs === undefined ? this.writtenAtUs : Number.POSITIVE_INFINITY;
    const clocksUs = clockUncertaintyMs([{ hosts: this.hosts }]) * 1000;
    this.course.advance({ writtenUs: writtenUs - startUs, caughtUpUs: this.reader.caughtUpUs - startUs, clocksUs });
    if (atUs < this.nextSampleUs) return;
    this.nextSampleUs = this.isFine(atUs) ? 0 : atUs + MINUTE_US;
    this.course.close("idle");
    this.unwritten.push(...this.probes.timeline.close(atUs, false));
    this.unwritten.push({ kind: "sample", atUs, written: Math.max(this.written, delivered), delivered });
    this.append(this.unwritten.splice(0));
  }

  result(writings: Writings, ending: Ending): RepeatResult {
    const { accountant, reader, stoppedEarly } = this;
    const { effects } = this.course;
    const drained = ending.kind === "drained";
    const books = settleWithUnconfirmed(accountant, writings, this.plan.workload.streams, drained);
    const { lostRanges, lostRangeCount } = drained
      ? accountant.missing(writings)
      : { lostRanges: [], lostRangeCount: 0 };
    const { repeatedRanges, repeatedRangeCount } = accountant.repeats();
    const probeBooks = new ProbeBooks(this.plan.workload.phases.length).add(this.probes.books);
    const probes = this.probes.notes();
    const record: RepeatRecord = {
      startedAt: new Date(accountant.startUs / 1000).toISOString(),
      ending,
      ...probeBooks.into(books.loadFigures()),
      lostRanges: this.tied(lostRanges, writings),
      lostRangeCount,
      ...(repeatedRangeCount > 0 && { repeatedRanges: this.tied(repeatedRanges, writings), repeatedRangeCount }),
      ...(this.plan.workload.rotation && { rotations: this.rotations }),
      ...(this.removedUndelivered.files > 0 && { removedUndelivered: { ...this.removedUndelivered } }),
      ...(hasBacklog(this.plan.workload) && { backlog: this.backlog(writings) }),
      ...(effects && { faults: this.faults.records(effects, drained) }),
      ...(this.neighbours && { neighbours: this.neighbours() }),
      ...this.course.results(drained),
      ...(this.hosts && { hosts: this.hosts }),
      ...(stoppedEarly && { stoppedEarly }),
      ...(probes && { probes }),
      foreignRecords: reader.foreignRecords,
      foreignBytes: reader.foreignBytes,
      unreadOffsets: reader.unreadOffsets,
      unfilteredLines: accountant.unfilteredLines,
    };
    return { record, books, probeBooks };
  }

  private probed(event: ProbeEvent): void {
    const { accountant, finishedUs } = this;
    const isCaughtUp = accountant.latencyOf(0).count === this.plan.workload.phases[0]!.lines;
    const caughtUpUs = isCaughtUp ? accountant.arrivalsOf(0).lastUs : undefined;
    this.probes.take(event, { startUs: accountant.startUs, finishedUs, caughtUpUs });
  }

  private sighted(sightings: Sightings): void {
    const { accountant } = this;
    const before = accountant.duplicates;
    accountant.take(sightings);
    if (accountant.startUs > 0) this.course.sighted(sightings, accountant.duplicates - before, accountant.startUs);
  }

  private heard(status: ReaderStatus): void {
    const { caughtUpUs } = this.reader;
    if (caughtUpUs > 0 && isReaderBehind(caughtUpUs, status.caughtUpUs)) this.regainedUs = status.caughtUpUs;
    this.reader = status;
  }

  private inFlightFromUs(atUs: number): number {
    return this.written > this.accountant.delivered ? this.accountant.lastCreatedUs : atUs;
  }

  private isFine(atUs: number): boolean {
    return this.accountant.startUs === 0 || atUs - this.accountant.startUs < FINE_SECONDS * 1e6;
  }

  private fileChanged({ change, stream, sequence, removed }: FileChange, atUs: number): void {
    const lines = removed ? this.accountant.fateOf(stream, removed.from, removed.end).undelivered : 0;
    const detail = lines > 0 ? `Removed a file with ${plural(lines, "undelivered line")}.` : undefined;
    this.removedUndelivered.files += Math.sign(lines);
    this.removedUndelivered.lines += lines;
    if (change !== "creation") this.rotations++;
    // A shipper that is slow to find the file after a rotation is as slow to find any new one.
    const lateMs = lateAfterRotationMs(this.plan);
    this.incident({ name: change, atUs, stream, sequence, detail, lateMs });
  }

  /** Each range with the incidents beside it. The schedule says when its lines were written. */
  private tied(ranges: LineRange[], { phases }: Writings): LineRange[] {
    if (ranges.length === 0 || this.incidents.isEmpty) return ranges;
    const { startUs } = this.accountant;
    const { workload } = this.plan;
    // Lines to be filtered out take turns in the schedule, but no sequence numbers.
    const turnsPerLine = 1 + phases.reduce((lines, { filtered }) => lines + filtered, 0) / Math.max(1, this.written);
    return ranges.map((range) => {
      const { from, to } = range;
      const stream = this.plan.streams.indexOf(range.stream);
      const host = Math.floor(stream / workload.streams);
      this.timetables[host] ??= new Timetable(workloadOfHost(workload, host));
      const writtenUs = (sequence: number): number =>
        startUs + this.timetables[host]!.dueUs(stream % workload.streams, Math.floor(sequence * turnsPerLine));
      const beside = this.incidents.beside({ stream, from, to, fromUs: writtenUs(from), toUs: writtenUs(to) }, startUs);
      return beside ? { ...range, beside } : range;
    });
  }

  private backlog({ phases: [backlog] }: Writings): BacklogFigures {
    const { count } = this.accountant.latencyOf(0);
    const { firstUs, lastUs } = this.accountant.arrivalsOf(0);
    // A pipeline that was already running reads the backlog as it is written.
    const sinceStartMs = (atUs: number): number => Math.round(atUs - Math.min(this.pipelineStartedUs, firstUs)) / 1000;
    return {
      firstLineMs: count > 0 ? sinceStartMs(firstUs) : null,
      catchUpMs: count > 0 && count === backlog!.written ? sinceStartMs(lastUs) : null,
    };
  }
}
