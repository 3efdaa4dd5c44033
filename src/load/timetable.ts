import type { Phase, Workload } from "../record/setup.js";
import { Deal } from "./deal.js";
import { dueUs, linesBefore, linesIn, phaseStartsUs } from "./schedule.js";

/** A stretch of the schedule over which the same streams take lines. */
export interface Stretch {
  firstLine: number;
  endLine: number;
  deal: Deal;
  /** How many lines each stream had before it. */
  before: number[];
}

/** Which stream gets each line of the schedule, and when. Lines are numbered over all phases, from 0. */
export class Timetable {
  readonly stretches: Stretch[] = [];
  /** Each phase's first line, and last how many lines there are. */
  readonly firstLines = [0];
  readonly startsUs: number[];
  private readonly phases: readonly Phase[];

  constructor({ phases, streams, weights = Array<number>(streams).fill(1), absences = [] }: Workload) {
    this.phases = phases;
    this.startsUs = phaseStartsUs(phases);
    for (const phase of phases) this.firstLines.push(this.firstLines.at(-1)! + linesIn(phase));
    const changesMs = [...new Set([0, ...absences.flatMap(({ fromMs, untilMs }) => [fromMs, untilMs])])]
      .filter((atMs) => atMs === 0 || atMs * 1000 < this.startsUs.at(-1)!)
      .sort((a, b) => a - b);
    let firstLine = 0;
    let before = weights.map(() => 0);
    for (const [index, atMs] of changesMs.entries()) {
      const present = [...weights];
      for (const { firstStream, streams: count, fromMs, untilMs } of absences) {
        if (fromMs <= atMs && atMs < untilMs) present.fill(0, firstStream, firstStream + count);
      }
      const deal = new Deal(present);
      const nextMs = changesMs[index + 1];
      const endLine = nextMs === undefined ? Number.POSITIVE_INFINITY : this.firstLineFrom(nextMs * 1000);
      this.stretches.push({ firstLine, endLine, deal, before });
      if (nextMs !== undefined)
        before = before.map((lines, stream) => lines + deal.shareOf(stream, endLine - firstLine));
      firstLine = endLine;
    }
  }

  /** When a stream's `nth` line falls due, from the schedule's start. */
  dueUs(stream: number, nth: number): number {
    const stretch = this.stretches.findLast(
      ({ before, deal }) => before[stream]! <= nth && deal.shareOf(stream, deal.round.length) > 0,
    )!;
    const line = stretch.firstLine + stretch.deal.lineOf(stream, nth - stretch.before[stream]!);
    const index = this.firstLines.findLastIndex((first) => first <= line);
    const phase = this.phases[index];
    return this.startsUs[index]! + (phase ? dueUs(phase, line - this.firstLines[index]!) : 0);
  }

  private firstLineFrom(elapsedUs: number): number {
    const index = this.startsUs.findLastIndex((startUs) => startUs <= elapsedUs);
    return this.firstLines[index]! + linesBefore(this.phases[index]!, elapsedUs - this.startsUs[index]!);
  }
}
