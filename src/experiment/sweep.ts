import { shareOfLook } from "../analysis/looks.js";
import { type Entrant, judgeSweep, type Sweep, type SweepJudgement } from "../analysis/sweep.js";
import { harnessTrouble } from "../analysis/validity.js";
import { Failure } from "../failure/failure.js";
import { newId } from "../ledger/run-writer.js";
import type { LedgerRun } from "../ledger/runs.js";
import { type Attempt, runOf, SWEEP_LABELS, type SweepLog, saveSweep, sweepsIn } from "../ledger/sweeps.js";
import { FORMAT_VERSION, type RunRecord } from "../record/run-record.js";
import { formatDuration, formatMs, formatPercent, plural } from "../record/units.js";
import { formatCapacity } from "../report/capacity-document.js";
import type { Plan } from "../scenario/plan.js";
import { findCapacity } from "./capacity.js";
import { KeptRig } from "./kept-rig.js";
import type { FinishedRun, RunOptions } from "./run.js";
import { type Contender, fingerprintOf, orderOf, type SweepDesign } from "./sweep-design.js";

/** A run that would not start, or that the harness spoilt, gets one more. */
const TRIES = 2;

type Turn = Pick<Attempt, "round" | "variant" | "kind">;

export interface FinishedSweep {
  sweep: Sweep;
  runs: LedgerRun[];
}

/** The newest sweep of this design, finished or not. */
export function earlierSweep(
  design: SweepDesign,
  resultsDir: string,
  warn: (text: string) => void,
): SweepLog | undefined {
  const fingerprint = fingerprintOf(design);
  for (const log of sweepsIn(resultsDir, warn)) if (log.fingerprint === fingerprint) return log;
  return undefined;
}

/** Measures round after round. All that it has done is in its log, so it goes on from an earlier one as from its own. */
export class SweepRunner {
  private readonly log: SweepLog;
  private readonly runs = new Map<Attempt, LedgerRun>();

  constructor(
    private readonly design: SweepDesign,
    private readonly options: RunOptions,
    earlier?: SweepLog,
  ) {
    const fresh = { formatVersion: FORMAT_VERSION, id: newId(new Date()), spentMs: 0, attempts: [] };
    this.log = earlier ?? { ...fresh, fingerprint: fingerprintOf(design) };
    // What would not start may have been mended since.
    if (!this.log.ended) this.log.attempts = this.log.attempts.filter(({ run }) => run);
    for (const attempt of this.log.attempts) {
      if (attempt.run) this.runs.set(attempt, runOf(options.resultsDir, attempt.run));
    }
  }

  /** An interruption leaves it unfinished. */
  async run(): Promise<FinishedSweep> {
    const { design, log, options } = this;
    await using rig = new KeptRig(
      design.variants.map(({ plan }) => plan),
      design.repeats * design.roundMs,
    );
    try {
      for (let round = 0; !log.ended; round++) {
        for (const variant of orderOf(design.variants, design.seed, round)) {
          await this.take({ round, variant: variant.name, kind: "load" }, variant, rig);
          if (variant.search) await this.take({ round, variant: variant.name, kind: "capacity" }, variant, rig);
        }
        log.ended = this.endingAfter(round + 1);
      }
      saveSweep(options.resultsDir, log);
    } catch (error) {
      if (!options.signal.aborted) throw error;
    }
    return { sweep: this.result(), runs: [...this.runs.values()] };
  }

  private async take(turn: Turn, variant: Contender, rig: KeptRig): Promise<void> {
    const { log, options } = this;
    const isOver = (): boolean => {
      const tries = log.attempts.filter(
        ({ round, variant, kind }) => round === turn.round && variant === turn.variant && kind === turn.kind,
      );
      return tries.length >= TRIES || tries.some(({ run, isLeftOut }) => run && !isLeftOut);
    };
    while (!isOver() && this.failureOf(variant) === undefined) {
      const beganMs = performance.now();
      const title = `[${turn.round + 1}${this.design.budgetMs ? "" : `/${this.design.repeats}`}] ${variant.name}`;
      const attempt: Attempt = { ...turn };
      try {
        const { record, folder } = await this.measure(turn, variant, rig, title);
        Object.assign(attempt, {
          run: { scenario: record.scenario, id: record.id },
          isLeftOut: isHarnessFault(record),
        });
        options.signal.throwIfAborted();
        this.runs.set(attempt, { record, folder });
        options.note(`${title}: ${describeRun(record, attempt)}`);
      } catch (error) {
        if (options.signal.aborted || !(error instanceof Failure)) throw error;
        attempt.failure = error.message;
        options.note(`${title} would not start. ${error.message}`);
      }
      log.attempts.push(attempt);
      log.spentMs += Math.round(performance.now() - beganMs);
      saveSweep(options.resultsDir, log);
    }
  }

  private measure(
    { kind }: Turn,
    { name, plan, search }: Contender,
    rig: KeptRig,
    title: string,
  ): Promise<FinishedRun> {
    const labelled = (given: Plan): Plan => ({
      ...given,
      labels: { ...given.labels, [SWEEP_LABELS.sweep]: this.log.id, [SWEEP_LABELS.variant]: name },
    });
    const options: RunOptions = {
      ...this.options,
      progress: (progress) => this.options.progress({ ...progress, title }),
    };
    return kind === "load"
      ? rig.run(labelled(plan), options)
      : findCapacity({ ...search!, plan: labelled(search!.plan) }, rig, options);
  }

  /** A variant is given up when it has never started, or has failed to twice on end. */
  private failureOf({ name }: Contender): string | undefined {
    const recent = this.log.attempts.filter(({ variant }) => variant === name).slice(-TRIES);
    return recent.every(({ failure }) => failure !== undefined) ? recent.at(-1)?.failure : undefined;
  }

  private endingAfter(rounds: number): SweepLog["ended"] {
    const { design, log } = this;
    const { repeats, budgetMs } = design;
    if (rounds < repeats) return undefined;
    if (budgetMs === undefined) return { rounds, share: 1 };
    // An earlier sitting has looked here already, and went on.
    if (log.attempts.some(({ round }) => round >= rounds)) return undefined;
    const isOutOfTime = log.spentMs + log.spentMs / rounds > budgetMs;
    const share = shareOfLook(rounds, repeats, isOutOfTime);
    if (isOutOfTime) return { rounds, share };
    if (share === 0) return undefined;
    const { verdict, variants } = this.judge(share);
    const isHopeless = variants.some(({ rank, verdict }) => rank === null && verdict !== "inconclusive");
    if (verdict !== "inconclusive" || isHopeless) return { rounds, share };
    const left = formatDuration(budgetMs - log.spentMs);
    this.options.note(`The answer is not clear after ${plural(rounds, "round")}. Going on, for up to ${left}.`);
    return undefined;
  }

  private judge(share: number): SweepJudgement {
    const { variants, rankedBy, rules } = this.design;
    const entrants = variants.map((variant): Entrant => {
      const { name, settings } = variant;
      const where = (isWanted: (attempt: Attempt) => boolean | undefined): RunRecord[] =>
        [...this.runs].flatMap(([attempt, { record }]) =>
          attempt.variant === name && isWanted(attempt) ? record : [],
        );
      return {
        ...{ name, settings, failure: this.failureOf(variant) },
        runs: where(({ kind, isLeftOut }) => kind === "load" && !isLeftOut),
        searches: where(({ kind, isLeftOut }) => kind === "capacity" && !isLeftOut),
        leftOut: where(({ isLeftOut }) => isLeftOut).map(({ id }) => id),
      };
    });
    return judgeSweep(entrants, rankedBy, { ...rules, falseAlarms: rules.falseAlarms * share });
  }

  private result(): Sweep {
    const { design, log } = this;
    const { rounds = (log.attempts.at(-1)?.round ?? -1) + 1, share = 1 } = log.ended ?? {};
    const { falseAlarms } = design.rules;
    const spent = `It could look more than once, so this look had ${formatPercent(falseAlarms * share)} of the ${formatPercent(falseAlarms)} error budget.`;
    // Whoever stops a sweep may have seen its figures, so what it has so far proves nothing.
    const unfinished = {
      ...{ verdict: "inconclusive" as const, winner: null, comparison: undefined, capacityComparison: undefined },
      reasons: ["The sweep was interrupted. To go on, give the same command with --resume."],
    };
    return {
      ...{ id: log.id, scenario: design.variants.at(-1)!.plan.name },
      ...this.judge(share),
      ...(!log.ended && unfinished),
      ...{ seed: design.seed, rounds, isFinished: log.ended !== undefined },
      order: log.attempts.flatMap(({ kind, run, variant }) => (kind === "load" && run ? variant : [])),
      notes: [...design.notes, ...(share < 1 ? [spent] : [])],
    };
  }
}

/** A crash or a loss is the pipeline's own, and is never measured away. */
function isHarnessFault({ verdict, partial, repeats }: RunRecord): boolean {
  return verdict === "inconclusive" && !partial && repeats.flatMap(harnessTrouble).length > 0;
}

function describeRun({ verdict, reasons, total, capacity }: RunRecord, { isLeftOut }: Attempt): string {
  if (isLeftOut) return `left out. ${reasons[0]}`;
  const figure = capacity ? `capacity ${formatCapacity(capacity)}` : `P99 ${formatMs(total.latencyMs.p99)} ms`;
  return `${figure}, ${verdict}. ${reasons[0] ?? ""}`.trimEnd();
}
