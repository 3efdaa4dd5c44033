import type { Clock } from "../clock/clock.js";
import { FILTERED_TAG, PROBE_TAG } from "../marker/marker.js";
import { SecondCounts } from "../measure/second-writings.js";
import type { Writings } from "../measure/writings.js";
import { Distribution } from "../record/distribution.js";
import type { Phase, Workload } from "../record/setup.js";
import { Content } from "./content.js";
import type { ContentSpec } from "./line-pool.js";
import { dueUs, linesDue, linesIn } from "./schedule.js";
import { PartlyWritten, type Sink } from "./sink.js";
import { type Stretch, Timetable } from "./timetable.js";

/** However far behind it is, a step ends after this much, so that its thread can still hear "stop". */
const STEP_BYTES = 8 * 1024 * 1024;

/** A write's lines fell due at different times. Their lag is recorded in slices, each at that of its oldest line. */
const LAG_SLICES = 8;

interface StreamState {
  /** Its share of the schedule so far, filtered lines included. */
  dealt: number;
  written: number;
  measured: number;
  probes: number;
  /** Its place in the content. */
  cursor: number;
  /** Which of its share is the next giant, or -1 if there are none. */
  giantAt: number;
}

interface PhaseState {
  phase: Phase;
  startUs: number;
  /** Its first line's number in the whole schedule. */
  firstLine: number;
  written: number;
  filtered: number;
  writingUs: number;
  lag: Distribution;
}

/** Writes whatever the schedule says is due. It never sleeps, and never looks at what the pipeline is doing. */
export class Generator {
  readonly seconds = new SecondCounts();
  private readonly content: Content;
  /** The stretch that the next line is in, and those to come. */
  private stretch: Stretch;
  private readonly stretches: Stretch[];
  private readonly streams: StreamState[];
  private readonly phases: PhaseState[];
  private endUs: number;
  private readonly stepLines: number;
  private readonly giantEvery: number;
  private phaseIndex = 0;
  /** Every line of the schedule before this one has been written. */
  private line = 0;
  private startUs = Number.POSITIVE_INFINITY;

  constructor(
    workload: Workload & Pick<ContentSpec, "sample">,
    private readonly markerId: number,
    private readonly sink: Sink,
    private readonly clock: Clock,
    private readonly firstStream = 0,
  ) {
    this.content = new Content(workload, markerId);
    const { stretches, startsUs, firstLines } = new Timetable(workload);
    this.stretch = stretches.shift()!;
    this.stretches = stretches;
    this.giantEvery = (workload.content?.format !== "sample" && workload.content?.giants?.every) || 0;
    this.streams = Array.from({ length: workload.streams }, (_, stream) => {
      const cursor = Math.floor((stream * this.content.lines) / workload.streams);
      // Staggered, so that the streams' giants do not all come at once.
      const giantAt = this.giantEvery ? Math.floor((this.giantEvery * (stream + 0.5)) / workload.streams) : -1;
      return { dealt: 0, written: 0, measured: 0, probes: 0, cursor, giantAt };
    });
    this.phases = workload.phases.map((phase, index) => {
      const firstLine = firstLines[index]!;
      const lag = new Distribution(2);
      return { phase, startUs: startsUs[index]!, firstLine, written: 0, filtered: 0, writingUs: 0, lag };
    });
    this.endUs = startsUs.at(-1)!;
    this.stepLines = Math.ceil(STEP_BYTES / workload.lineBytes);
  }

  /** Writes probe lines to a stream until it has had one more, and `totalBytes` in all. They use up no content. */
  probe(stream: number, totalBytes: number): void {
    const { content, markerId } = this;
    const state = this.streams[stream]!;
    const line = content.filtered.indexOf(0);
    const lineBytes = content.starts[line + 1]! - content.starts[line]!;
    do {
      const stamp = {
        markerId,
        stream: this.firstStream + stream,
        tag: PROBE_TAG,
        sequence: state.probes++,
        createdUs: this.clock(),
      };
      content.stamp(line, line + 1, stamp);
      this.sink.write(stream, content, line, line + 1, stamp);
    } while (state.probes * lineBytes <= totalBytes);
  }

  /** Writes about `bytes` more of the backlog, and returns whether any is left. */
  writeBacklog(bytes: number): boolean {
    const { lines = 0 } = this.phases[0]!.phase;
    this.writeUpTo(Math.min(lines, this.line + Math.ceil((bytes / STEP_BYTES) * this.stepLines)));
    return this.line < lines;
  }

  start(atUs: number): void {
    this.startUs = atUs;
    this.sink.start?.(atUs, atUs + this.endUs);
  }

  /** Ends the schedule at `nowUs`. The lines that were due by then are still written. */
  finish(nowUs: number): void {
    this.endUs = Math.min(this.endUs, nowUs - this.startUs);
    this.sink.endAt?.(this.startUs + this.endUs);
  }

  /** Writes the lines due by `nowUs`. Returns when to step next, or infinity once the schedule is over. */
  step(nowUs: number): number {
    const elapsedUs = Math.min(nowUs - this.startUs, this.endUs);
    for (; this.phaseIndex < this.phases.length; this.phaseIndex++) {
      const { phase, startUs, firstLine } = this.phases[this.phaseIndex]!;
      this.writeUpTo(Math.min(firstLine + linesDue(phase, elapsedUs - startUs), this.line + this.stepLines));
      const next = this.line - firstLine;
      if (next >= linesIn(phase)) continue;
      const isOver = elapsedUs === this.endUs && next >= linesDue(phase, elapsedUs - startUs);
      return isOver ? Number.POSITIVE_INFINITY : this.startUs + startUs + dueUs(phase, next);
    }
    return elapsedUs < this.endUs ? this.startUs + this.endUs : Number.POSITIVE_INFINITY;
  }

  /** Lines written so far that the pipeline should deliver. */
  written(): number {
    return this.phases.reduce((lines, { written }) => lines + written, 0);
  }

  writings(nowUs: number): Writings {
    return {
      phases: this.phases.map(({ phase, startUs, written, filtered, writingUs, lag }) => {
        const elapsedUs = Math.min(nowUs - this.startUs, this.endUs) - startUs;
        const scheduledUs = Math.max(0, Math.min(elapsedUs, phase.durationMs * 1000));
        const scheduledLines = phase.lines ?? linesDue(phase, elapsedUs);
        return { written, filtered, scheduledLines, scheduledUs, writingUs, lag: lag.encode() };
      }),
      streams: this.streams.map(({ written, measured }) => ({ written, measured })),
    };
  }

  private writeUpTo(line: number): void {
    while (line > this.stretch.endLine) {
      this.writeUpTo(this.stretch.endLine);
      this.stretch = this.stretches.shift()!;
    }
    const { deal, firstLine, before } = this.stretch;
    const { round } = deal;
    // One round visits every stream, and the first visit writes all that the stream is owed.
    const turns = Math.min(line - this.line, round.length);
    let place = (this.line - firstLine) % round.length;
    for (let turn = 0; turn < turns; turn++, place = (place + 1) % round.length) {
      const stream = round[place]!;
      const state = this.streams[stream]!;
      const owed = before[stream]! + deal.shareOf(stream, line - firstLine);
      while (state.dealt < owed) {
        if (state.dealt === state.giantAt) {
          this.write(stream, state, this.content.lines, 1);
          state.giantAt += this.giantEvery;
          continue;
        }
        const end = state.giantAt < 0 ? owed : Math.min(owed, state.giantAt);
        const count = Math.min(end - state.dealt, this.content.mostFrom(state.cursor));
        this.write(stream, state, state.cursor, count);
        state.cursor = (state.cursor + count) % this.content.lines;
      }
    }
    this.line = Math.max(this.line, line);
  }

  private write(stream: number, state: StreamState, from: number, count: number): void {
    const { content, markerId } = this;
    const isFiltered = content.filtered[from] === 1;
    const tag = isFiltered ? FILTERED_TAG : this.phaseIndex;
    const sequence = isFiltered ? state.dealt - state.written : state.written;
    const createdUs = this.clock();
    const stamp = { markerId, stream: this.firstStream + stream, tag, sequence, createdUs };
    content.stamp(from, from + count, stamp);
    try {
      this.sink.write(stream, content, from, from + count, stamp);
    } catch (error) {
      if (error instanceof PartlyWritten) this.book(stream, state, error.lines, isFiltered, createdUs);
      throw error;
    }
    this.book(stream, state, count, isFiltered, createdUs);
  }

  private book(stream: number, state: StreamState, count: number, isFiltered: boolean, createdUs: number): void {
    const ofPhase = this.phases[this.phaseIndex]!;
    if (ofPhase.phase.lines === undefined) this.bookLag(stream, state, count, ofPhase, createdUs);
    state.dealt += count;
    if (isFiltered) {
      ofPhase.filtered += count;
    } else {
      ofPhase.written += count;
      if (ofPhase.phase.lines === undefined) this.seconds.at(createdUs - this.startUs).lines += count;
      state.written += count;
      if (!ofPhase.phase.warmup) state.measured += count;
    }
  }

  private bookLag(stream: number, state: StreamState, count: number, ofPhase: PhaseState, createdUs: number): void {
    const { deal, firstLine, before } = this.stretch;
    const elapsedUs = createdUs - this.startUs - ofPhase.startUs;
    const slice = Math.ceil(count / LAG_SLICES);
    for (let done = 0; done < count; done += slice) {
      const line = firstLine + deal.lineOf(stream, state.dealt + done - before[stream]!) - ofPhase.firstLine;
      const lagUs = Math.max(0, Math.round(elapsedUs - dueUs(ofPhase.phase, line)));
      ofPhase.lag.record(lagUs, Math.min(slice, count - done));
      this.seconds.lagged(createdUs - this.startUs, lagUs, Math.min(slice, count - done));
    }
    ofPhase.writingUs = elapsedUs;
  }
}
