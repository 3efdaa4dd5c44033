import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { FORMAT_VERSION } from "../record/run-record.js";
import { NAME } from "../scenario/names.js";
import { writing } from "./keep.js";
import { IGNORE_RULES, RUN_FILES, SWEEPS_FOLDER } from "./layout.js";
import { entriesIn, isNameOf, type LedgerRun, readRun } from "./runs.js";
import { orSkip, readStored } from "./stored-json.js";

/** Every run of a sweep carries its id and its variant's name under these labels. */
export const SWEEP_LABELS = { sweep: "sweep", variant: "variant" } as const;

const attemptSchema = z.object({
  round: z.int(),
  variant: z.string(),
  kind: z.enum(["load", "capacity"]),
  /** One of these two. */
  run: z.object({ scenario: z.string().regex(NAME), id: z.string().regex(NAME) }).optional(),
  failure: z.string().optional(),
  /** The harness could not vouch for the run. */
  isLeftOut: z.boolean().optional(),
});

const logSchema = z.object({
  formatVersion: z.int(),
  id: z.string().regex(NAME),
  /** Of all that decides what is measured. Only the same sweep can resume this one. */
  fingerprint: z.string(),
  spentMs: z.number(),
  attempts: z.array(attemptSchema),
  /** Set once it is over: after how many rounds, and with what share of the error budget it was judged. */
  ended: z.object({ rounds: z.int(), share: z.number() }).optional(),
});

export type Attempt = z.output<typeof attemptSchema>;

/** What a sweep has done so far. Its figures are in its runs. */
export type SweepLog = z.output<typeof logSchema>;

export function saveSweep(resultsDir: string, log: SweepLog): void {
  const folder = join(resultsDir, SWEEPS_FOLDER);
  writing(resultsDir, () => {
    mkdirSync(folder, { recursive: true });
    writeFileAtomic.sync(join(folder, RUN_FILES.ignore), IGNORE_RULES.sweeps);
    writeFileAtomic.sync(join(folder, `${log.id}.json`), `${JSON.stringify(log, null, 2)}\n`);
  });
}

/** Newest first. */
export function* sweepsIn(resultsDir: string, skip: (message: string) => void): Generator<SweepLog> {
  const folder = join(resultsDir, SWEEPS_FOLDER);
  const names = entriesIn(folder).flatMap(({ name }) => (name.endsWith(".json") ? name : []));
  for (const name of names.sort().reverse()) {
    const log = orSkip(() => readStored<SweepLog>(join(folder, name), logSchema, FORMAT_VERSION), skip);
    if (log) yield log;
  }
}

export function runOf(resultsDir: string, { scenario, id }: NonNullable<Attempt["run"]>): LedgerRun {
  return readRun(join(resultsDir, scenario, id));
}

/** The runs that `SWEEP:VARIANT` stands for. The sweep is `latest`, or the newest that part of an id fits. */
export function variantRuns(
  resultsDir: string,
  reference: string,
  warn: (text: string) => void,
): LedgerRun[] | undefined {
  const [, sweep, name] = /^([\w-]+):(.+)$/s.exec(reference) ?? [];
  if (!sweep || !name) return undefined;
  for (const { id, attempts } of sweepsIn(resultsDir, warn)) {
    if (sweep !== "latest" && !isNameOf(id, sweep)) continue;
    const counted = attempts.filter(({ kind, run, isLeftOut }) => kind === "load" && run && !isLeftOut);
    const runs = counted.flatMap(({ variant, run }) => (variant === name ? runOf(resultsDir, run!) : []));
    if (runs.length > 0) return runs;
    const names = [...new Set(counted.map(({ variant }) => variant))];
    throw new Failure("usage", `Sweep ${id} has no runs of "${name}". ${suggest(name, names)}`.trimEnd());
  }
  throw new Failure("usage", `There is no sweep "${sweep}" in ${resultsDir}.`);
}
