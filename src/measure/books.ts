import type { Measurement, RunHistograms } from "../record/run-record.js";
import type { Phase } from "../record/setup.js";
import { LoadTally, Tally } from "./tally.js";

/** Past this many streams each keeps two digits, so that a thousand of them stay within about 30 MB. */
const MOST_PRECISE_STREAMS = 32;

/** The tallies of one repeat, or of several added together. A stream's tally leaves out warm-up. */
export class Books {
  readonly phases: LoadTally[];
  readonly streams: Tally[];

  constructor(
    private readonly schedule: readonly Phase[],
    private readonly streamNames: readonly string[],
  ) {
    this.phases = schedule.map(() => new LoadTally());
    this.streams = streamNames.map(() => new Tally(streamNames.length > MOST_PRECISE_STREAMS ? 2 : 3));
  }

  add(other: Books): this {
    for (const [index, tally] of this.phases.entries()) tally.add(other.phases[index]!);
    for (const [index, tally] of this.streams.entries()) tally.add(other.streams[index]!);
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
    return this.streamNames.map((name, index) => ({ name, ...this.streams[index]!.figures() }));
  }

  histograms(): RunHistograms {
    return {
      total: this.total().histograms(),
      phases: this.phases.map((phase) => phase.histograms()),
      streams: this.streams.map((stream) => stream.latency.encode()),
    };
  }
}
