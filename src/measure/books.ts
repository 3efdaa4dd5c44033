import type { Measurement, RunHistograms } from "../record/run-record.js";
import type { Phase } from "../record/setup.js";
import { BatchTally } from "./batch-tally.js";
import { RouteTally } from "./route-tally.js";
import { Silences } from "./silences.js";
import { StageTally } from "./stage-tally.js";
import { LoadTally, Tally } from "./tally.js";

/** Past this many streams each keeps two digits, so that a thousand of them stay within about 30 MB. */
const MOST_PRECISE_STREAMS = 32;

/** How one phase's lines travelled. */
export class Passage {
  readonly stages = new StageTally();
  readonly batches = new BatchTally();
  readonly silences = new Silences();

  add(other: Passage): void {
    this.stages.add(other.stages);
    this.batches.add(other.batches);
    this.silences.add(other.silences);
  }
}

/** The tallies of one repeat, or of several added together. Streams and routes leave out warm-up. */
export class Books {
  readonly phases: LoadTally[];
  readonly streams: Tally[];
  readonly passages: Passage[];
  readonly routes = new RouteTally();
  /** For each stream: the longest that a line waited while none of that stream arrived. */
  readonly standstillsUs: Float64Array;

  constructor(
    private readonly schedule: readonly Phase[],
    private readonly streamNames: readonly string[],
  ) {
    this.phases = schedule.map(() => new LoadTally());
    this.streams = streamNames.map(() => new Tally(streamNames.length > MOST_PRECISE_STREAMS ? 2 : 3));
    this.passages = schedule.map(() => new Passage());
    this.standstillsUs = new Float64Array(streamNames.length);
  }

  add(other: Books): this {
    for (const [index, tally] of this.phases.entries()) tally.add(other.phases[index]!);
    for (const [index, tally] of this.streams.entries()) tally.add(other.streams[index]!);
    for (const [index, passage] of this.passages.entries()) passage.add(other.passages[index]!);
    this.routes.add(other.routes);
    this.standstillsUs.set(this.standstillsUs.map((us, index) => Math.max(us, other.standstillsUs[index]!)));
    return this;
  }

  total(): LoadTally {
    return this.phases
      .filter((_, index) => !this.schedule[index]!.warmup)
      .reduce((total, phase) => total.add(phase), new LoadTally());
  }

  loadFigures(): Pick<Measurement, "total" | "phases"> {
    return {
      total: this.total().figures(),
      phases: this.schedule.map(({ name, warmup }, index) => ({ name, warmup, ...this.phases[index]!.figures() })),
    };
  }

  streamFigures(): Measurement["streams"] {
    return this.streamNames.map((name, index) => ({
      name,
      ...this.streams[index]!.figures(),
      standstillMs: this.standstillsUs[index]! / 1000,
    }));
  }

  /** The streams are those of each host in turn. */
  hostFigures(names: readonly string[]): NonNullable<Measurement["hosts"]> {
    const each = this.streams.length / names.length;
    return names.map((name, index) => {
      const own = this.streams.slice(index * each, (index + 1) * each);
      const tally = own.reduce((sum, stream) => sum.add(stream), new Tally(own[0]!.latency.digits));
      tally.deliveryUs = own[0]!.deliveryUs;
      return { name, ...tally.figures() };
    });
  }

  histograms(): RunHistograms {
    return {
      total: this.total().histograms(),
      phases: this.phases.map((phase) => phase.histograms()),
      streams: this.streams.map((stream) => stream.latency.encode()),
    };
  }
}
