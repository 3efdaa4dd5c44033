import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../failure/failure.js";
import { NAME } from "../scenario/names.js";
import { BASELINES_FOLDER } from "./layout.js";
import { entriesIn, foldersIn, hasRecord, type LedgerRun, readRun } from "./runs.js";
import { readStored } from "./stored-json.js";

export const BASELINE_FORMAT = 1;

/** One setting or removal of a baseline. Entries are only ever added, and the newest one holds. */
export interface BaselineEntry {
  formatVersion: number;
  /** Its file's name, without `.json`. Ids sort in the order in which entries took effect. */
  id: string;
  name: string;
  scenario: string;
  /** Empty when the entry removes the baseline. */
  runs: string[];
  setBy: string;
  setAt: string;
  reason: string;
  /** The ids of the entries that held until then: one, or more after a merge. */
  replaces: string[];
}

export interface Baseline extends BaselineEntry {
  /** What it was before, newest first. */
  previous: BaselineEntry[];
}

// A scenario and a run become a path, so a file from elsewhere must not be able to climb with them.
const entrySchema = z.object({
  formatVersion: z.int().positive(),
  id: z.string(),
  name: z.string(),
  scenario: z.string().regex(NAME),
  runs: z.array(z.string().regex(NAME)),
  setBy: z.string(),
  setAt: z.iso.datetime(),
  reason: z.string(),
  replaces: z.array(z.string()),
});

/** Removed ones too. */
export function baselineNames(resultsDir: string): string[] {
  return foldersIn(join(resultsDir, BASELINES_FOLDER));
}

export function baselineFolder(resultsDir: string, name: string): string {
  return join(resultsDir, BASELINES_FOLDER, name);
}

/** Any unreadable entry is an error: falling back on an older one would gate against the wrong runs. */
export function readBaseline(resultsDir: string, name: string): Baseline | undefined {
  if (!baselineNames(resultsDir).includes(name)) return undefined;
  const folder = baselineFolder(resultsDir, name);
  const [newest, ...previous] = entriesIn(folder)
    .map((entry) => entry.name)
    .filter((file) => file.endsWith(".json"))
    .sort()
    .reverse()
    .map((file) => readStored<BaselineEntry>(join(folder, file), entrySchema, BASELINE_FORMAT));
  return newest && { ...newest, name, previous };
}

/** Entries that nothing replaced, other than the one that holds: they were made at once, or on another branch. */
export function rivalsOf(baseline: Baseline): BaselineEntry[] {
  const replaced = new Set([baseline, ...baseline.previous].flatMap(({ replaces }) => replaces));
  return baseline.previous.filter(({ id }) => !replaced.has(id));
}

export function runsOf(resultsDir: string, baseline: Baseline, warn: (message: string) => void): LedgerRun[] {
  const { name, scenario, runs, setBy, setAt } = baseline;
  if (runs.length === 0) {
    throw new Failure(
      "usage",
      `The baseline "${name}" was removed by ${setBy} at ${setAt}. Set it again with: tailmark baseline set ${name} RUN`,
    );
  }
  if (rivalsOf(baseline).length > 0) {
    warn(
      `The baseline "${name}" was set on two branches. The later one, by ${setBy}, holds. Set it again to settle this.`,
    );
  }
  return runs.map((id) => {
    const folder = join(resultsDir, scenario, id);
    if (hasRecord(folder)) return readRun(folder);
    throw new Failure(
      "usage",
      `The baseline "${name}" names the run ${folder}, which is missing. Restore it, or set the baseline again.`,
    );
  });
}
