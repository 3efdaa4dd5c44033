import { FILTERED_TAG, PROBE_TAG } from "../marker/marker.js";
import { Distribution } from "../record/distribution.js";
import type { LineRange } from "../record/run-record.js";
import type { Phase } from "../record/setup.js";
import { Books } from "./books.js";
import type { Seconds } from "./seconds.js";
import { type Kind, SeenLines } from "./seen-lines.js";
import type { Sightings } from "./sightings.js";
import type { Writings } from "./writings.js";

const RANGES_KEPT = 1000;

/** Joins what arrived, from any number of partitions, with what was written. It knows no clock and no Kafka. */
export class Accountant {
  /** The instant that the schedule, and so the timeline's seconds, count from. */
  startUs = 0;
  /** Over every phase, warm-up too. */
  delivered = 0;
  duplicates = 0;
  unfilteredLines = 0;
  /** When any marker of this repeat last came, whole or damaged, new or not. */
  lastMarkerUs = 0;
  /** When the line that last arrived was created: those after it are on their way. */
  lastCreatedUs = Number.POSITIVE_INFINITY;
  /** The streams that have delivered a probe line. */
  readonly readyStreams = new Set<number>();

  private readonly books: Books;
  private readonly seen: SeenLines[];
  private readonly repeated: SeenLines[];
  private readonly seenUnfiltered: SeenLines[];
  /** For each partition and stream, one past the highest sequence number that has come that way. */
  private readonly heads: Float64Array[] = [];
  /** Delivered lines, for each stream and in it for each phase. */
  private readonly byStream: Float64Array;
  private readonly firstArrivalUs: Float64Array;
  private readonly lastArrivalUs: Float64Array;
  private readonly streamArrivalUs: Float64Array;
  /** A damaged marker that no longer says where it is from is put down beside the line before it. */
  private lastStream = 0;
  private lastPhase = 0;

  constructor(
    private readonly phases: readonly Phase[],
    private readonly streams: readonly string[],
    private readonly seconds: Pick<Seconds, "record">,
  ) {
    this.books = new Books(phases, streams);
    this.repeated = streams.map(() => new SeenLines());
    this.seen = this.repeated.map((repeated) => new SeenLines(repeated));
    this.seenUnfiltered = streams.map(() => new SeenLines());
    this.byStream = new Float64Array(streams.length * phases.length);
    this.firstArrivalUs = new Float64Array(phases.length).fill(Number.POSITIVE_INFINITY);
    this.lastArrivalUs = new Float64Array(phases.length);
    this.streamArrivalUs = new Float64Array(streams.length);
  }

  take(sightings: Sightings): void {
    let batchRow = 0;
    for (let row = 0; row < sightings.rows; row++) {
      if (sightings.opensBatch[row] === 1) {
        this.batch(sightings, batchRow, row);
        batchRow = row;
      }
      const stream = sightings.stream[row]!;
      const tag = sightings.tag[row]!;
      const count = sightings.count[row]!;
      const isWhole = count > 0 && stream < this.streams.length;
      if (isWhole && tag < this.phases.length) this.deliver(sightings, row, stream, tag, count);
      else if (tag === PROBE_TAG) {
        if (isWhole) this.readyStreams.add(stream);
      } else if (isWhole && tag === FILTERED_TAG) {
        const sequence = sightings.sequence[row]!;
        this.unfilteredLines += this.seenUnfiltered[stream]!.add(sequence, sequence + count);
      } else this.damage(stream, tag);
    }
    this.batch(sightings, batchRow, sightings.rows);
    if (sightings.rows > 0) this.lastMarkerUs = Math.max(this.lastMarkerUs, sightings.arrivedUs[sightings.rows - 1]!);
  }

  /** The latency so far of one phase. */
  latencyOf(phase: number): Distribution {
    return this.books.phases[phase]!.latency;
  }

  /** For each phase, the lines delivered from `count` streams on from `first`. */
  deliveredFrom(first: number, count: number): number[] {
    const { length } = this.phases;
    const lines = this.phases.map(() => 0);
    for (let at = first * length; at < (first + count) * length; at++) lines[at % length]! += this.byStream[at]!;
    return lines;
  }

  /** The books as they stand against `writings`. Taking more sightings afterwards does not change them. */
  settle(writings: Writings, drained: boolean): Books {
    const books = new Books(this.phases, this.streams).add(this.books);
    for (const [index, { written, lag, ...schedule }] of writings.phases.entries()) {
      const tally = Object.assign(books.phases[index]!, schedule);
      tally.settle(written, drained);
      tally.generatorLag.add(Distribution.decode(lag));
      tally.writingUs = Math.max(schedule.scheduledUs, schedule.writingUs);
      tally.deliveryUs = Math.max(schedule.scheduledUs, this.lastArrivalUs[index]! - this.firstArrivalUs[index]!);
    }
    const { deliveryUs } = books.total();
    for (const [index, { measured }] of writings.streams.entries()) {
      books.streams[index]!.settle(measured, drained);
      books.streams[index]!.deliveryUs = deliveryUs;
    }
    return books;
  }

  /** Judged against what was written, not the highest line seen, so that a lost tail shows. */
  missing(writings: Writings): { lostRanges: LineRange[]; lostRangeCount: number } {
    const { ranges, count } = this.rangesIn(this.seen, "missing", (stream) => writings.streams[stream]!.written);
    return { lostRanges: ranges, lostRangeCount: count };
  }

  /** The lines that came more than once. */
  repeats(): { repeatedRanges: LineRange[]; repeatedRangeCount: number } {
    const { ranges, count } = this.rangesIn(this.repeated, "seen", (stream) => this.repeated[stream]!.end);
    return { repeatedRanges: ranges, repeatedRangeCount: count };
  }

  /** What has become so far of a stream's lines `from` up to `to`. */
  fateOf(stream: number, from: number, to: number): { undelivered: number; repeated: number } {
    return {
      undelivered: to - from - this.seen[stream]!.count(from, to),
      repeated: this.repeated[stream]!.count(from, to),
    };
  }

  /** When a phase's first and last lines came, not counting duplicates. */
  arrivalsOf(phase: number): { firstUs: number; lastUs: number } {
    return { firstUs: this.firstArrivalUs[phase]!, lastUs: this.lastArrivalUs[phase]! };
  }

  private rangesIn(
    sets: SeenLines[],
    kind: Kind,
    endOf: (stream: number) => number,
  ): { ranges: LineRange[]; count: number } {
    const ranges: LineRange[] = [];
    let count = 0;
    for (const [index, stream] of this.streams.entries()) {
      count += sets[index]!.countRanges(kind, endOf(index));
      if (ranges.length === Math.min(count, RANGES_KEPT)) continue;
      for (const [from, to] of sets[index]!.ranges(kind, endOf(index))) {
        if (ranges.push({ stream, from, to }) === RANGES_KEPT) break;
      }
    }
    return { ranges, count };
  }

  private deliver(sightings: Sightings, row: number, stream: number, phase: number, count: number): void {
    const from = sightings.sequence[row]!;
    const to = from + count;
    const partition = sightings.partition[row]!;
    this.heads[partition] ??= new Float64Array(this.streams.length);
    const heads = this.heads[partition];
    const seen = this.seen[stream]!;
    // Only first arrivals can be out of order: a replay is duplicates, and nothing else.
    const head = Math.min(to, Math.max(from, heads[stream]!));
    const reordered = head > from ? seen.add(from, head) : 0;
    const fresh = reordered + seen.add(head, to);
    if (to > heads[stream]!) heads[stream] = to;
    this.lastStream = stream;
    this.lastPhase = phase;

    const ofPhase = this.books.phases[phase]!;
    const ofStream = this.phases[phase]!.warmup ? undefined : this.books.streams[stream]!;
    this.duplicates += count - fresh;
    ofPhase.duplicates += count - fresh;
    ofPhase.reordered += reordered;
    if (ofStream) {
      ofStream.duplicates += count - fresh;
      ofStream.reordered += reordered;
    }
    if (fresh === 0) return;

    const createdUs = sightings.createdUs[row]!;
    const arrivedUs = sightings.arrivedUs[row]!;
    const latencyUs = arrivedUs - createdUs;
    const isBacklog = this.phases[phase]!.lines !== undefined;
    this.delivered += fresh;
    this.byStream[stream * this.phases.length + phase]! += fresh;
    this.lastCreatedUs = createdUs;
    ofPhase.latency.record(latencyUs, fresh);
    // A line cannot have waited for the reader longer than it has existed.
    ofPhase.readerLag.record(Math.max(0, Math.min(latencyUs, sightings.readerLagUs[row]!)), fresh);
    const { passages, routes, standstillsUs } = this.books;
    const passage = passages[phase]!;
    passage.stages.record(sightings, row, fresh);
    passage.silences.arrive(arrivedUs);
    // Until the first line of all, a backlog waits for the pipeline to start, and not for its turn.
    if (this.delivered === fresh) this.streamArrivalUs.fill(isBacklog ? arrivedUs : 0);
    const standstillUs = arrivedUs - Math.max(createdUs, this.streamArrivalUs[stream]!);
    if (standstillUs > 0) this.streamArrivalUs[stream] = arrivedUs;
    if ((ofStream || isBacklog) && standstillUs > standstillsUs[stream]!) standstillsUs[stream] = standstillUs;
    if (ofStream) {
      ofStream.latency.record(latencyUs, fresh);
      routes.of(partition, sightings.broker[row]!).record(latencyUs, fresh);
    }
    // A backlog was created in no second of the schedule.
    if (!isBacklog) {
      this.seconds.record(Math.floor((createdUs - this.startUs) / 1e6), latencyUs, fresh);
    }
    if (arrivedUs < this.firstArrivalUs[phase]!) this.firstArrivalUs[phase] = arrivedUs;
    if (arrivedUs > this.lastArrivalUs[phase]!) this.lastArrivalUs[phase] = arrivedUs;
  }

  private batch(sightings: Sightings, from: number, to: number): void {
    if (to > from && sightings.opensBatch[from] === 1) {
      this.books.passages[sightings.tag[from]!]?.batches.record(sightings, from, to);
    }
  }

  private damage(claimedStream: number, claimedPhase: number): void {
    const phase = this.phases[claimedPhase] ? claimedPhase : this.lastPhase;
    this.books.phases[phase]!.damaged++;
    if (this.phases[phase]!.warmup) return;
    (this.books.streams[claimedStream] ?? this.books.streams[this.lastStream]!).damaged++;
  }
}
