import type { ProbeEvent } from "../probes/probe.js";
import { PROBE_TOTALS, type ProbeEntry, splitSeries } from "../record/probe.js";
import { FINE_SECONDS } from "./course.js";
import { brief, LINES, ProbeTally } from "./probe-tally.js";

type Reading = Extract<ProbeEvent, { kind: "reading" }>;

/** For each step. Shorter pauses, and the others, still count in the figures. */
const MOST_PAUSES = 3;
const LEAST_PAUSE_MS = 1;
/** A step is written once its readings have had this long to come. */
const PATIENCE_US = 900_000;

/** Gathers readings into one entry for each second, and after the first hour for each minute. */
export class ProbeTimeline {
  /** The series that have been written. One that has only ever been zero has not, which halves a healthy run's. */
  readonly written = new Set<string>();
  private readonly steps = new Map<number, { tally: ProbeTally; pauses: Reading["pauses"] }>();

  take({ fromUs, atUs, values, pauses }: Reading, startUs: number): void {
    const second = Math.round((atUs - startUs) / 1e6);
    if (second < 1) return;
    const endUs = startUs + 1e6 * (second <= FINE_SECONDS ? second : 60 * Math.ceil(second / 60));
    const step = this.steps.get(endUs) ?? { tally: new ProbeTally(), pauses: [] };
    this.steps.set(endUs, step);
    step.tally.take(values, (atUs - fromUs) / 1e6);
    step.pauses = [...step.pauses, ...pauses.filter(({ ms }) => ms >= LEAST_PAUSE_MS)]
      .sort((a, b) => b.ms - a.ms)
      .slice(0, MOST_PAUSES);
  }

  /** The steps that are complete at `nowUs`, or with `isLast` all of them. */
  close(nowUs: number, isLast: boolean): ProbeEntry[] {
    const due = [...this.steps].filter(([endUs]) => isLast || endUs + PATIENCE_US <= nowUs);
    return due.flatMap(([endUs, { tally, pauses }]): ProbeEntry[] => {
      this.steps.delete(endUs);
      const levels = Object.entries(tally.levels()).flatMap(([name, level]) => {
        if (level !== 0 && name !== LINES && !(splitSeries(name).kind in PROBE_TOTALS)) this.written.add(name);
        return this.written.has(name) ? [[name, brief(level, 3)]] : [];
      });
      return [
        ...pauses
          .sort((a, b) => a.atUs - b.atUs)
          .map((pause) => ({ kind: "pause" as const, ...pause, ms: brief(pause.ms, 3) })),
        ...(levels.length > 0
          ? [{ kind: "probe" as const, atUs: Math.min(endUs, nowUs), values: Object.fromEntries(levels) }]
          : []),
      ];
    });
  }
}
