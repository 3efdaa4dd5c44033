import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isSameSetup } from "../analysis/differences.js";
import { requireWorkload, unfitness } from "../analysis/sides.js";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { NAME } from "../scenario/names.js";
import {
  BASELINE_FORMAT,
  type Baseline,
  type BaselineEntry,
  baselineFolder,
  baselineNames,
  readBaseline,
  rivalsOf,
} from "./baselines.js";
import { git, keepRun, writing } from "./keep.js";
import type { Ledger } from "./references.js";
import type { LedgerRun } from "./runs.js";

export interface Note {
  by?: string;
  reason?: string;
}

const RUN_LIKE = /^(latest|\d+|\d{8}-.*)$/;
const REVISION_DIGITS = 4;

/** The runs are kept before the baseline is written, so that it never names files that git ignores. */
export function setBaseline(ledger: Ledger, name: string, runs: LedgerRun[], note: Note): Baseline {
  checkName(ledger.dir, name);
  const records = runs.map(({ record }) => record).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const first = records[0]!;
  for (const record of records) {
    const problem = unfitness(record);
    if (problem) throw new Failure("usage", `${problem}\nIt cannot become a baseline. Measure again.`);
    if (record.scenario !== first.scenario) {
      throw new Failure(
        "usage",
        `A baseline's runs must be of one scenario, not of "${first.scenario}" and "${record.scenario}".`,
      );
    }
    requireWorkload(first, `run ${record.id}`, record.setup.workload);
    if (record.verdict === "fail") ledger.warn(`Run ${record.id} failed: ${record.reasons.join(" ")}`);
    if (!isSameSetup(first.setup, record.setup)) {
      ledger.warn(
        `Runs ${first.id} and ${record.id} were set up differently, which will count as noise. Compare them to see how.`,
      );
    }
  }
  const current = readBaseline(ledger.dir, name);
  for (const run of runs) keepRun(ledger, run);
  return append(ledger.dir, current, { name, scenario: first.scenario, runs: records.map(({ id }) => id) }, note);
}

/** Its runs and its past stay. */
export function removeBaseline({ dir }: Ledger, name: string, note: Note): Baseline {
  const current = existingBaseline(dir, name);
  if (current.runs.length === 0) throw new Failure("usage", `The baseline "${name}" has already been removed.`);
  return append(dir, current, { name, scenario: current.scenario, runs: [] }, note);
}

export function existingBaseline(dir: string, name: string): Baseline {
  const baseline = readBaseline(dir, name);
  if (baseline) return baseline;
  throw new Failure(
    "usage",
    `There is no baseline "${name}" in ${dir}. ${suggest(name, baselineNames(dir))}`.trimEnd(),
  );
}

function checkName(dir: string, name: string): void {
  const refuse = (why: string): never => {
    throw new Failure("usage", `"${name}" cannot name a baseline: ${why}`);
  };
  if (!NAME.test(name)) refuse("start with a letter or digit, and use only those, dots, dashes and underscores.");
  if (RUN_LIKE.test(name)) refuse("it would be taken for a run. The name comes first: tailmark baseline set NAME RUN");
  const twin = baselineNames(dir).find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (twin) refuse(`"${twin}" exists, and on macOS and Windows the two would share a folder.`);
}

function append(
  dir: string,
  current: Baseline | undefined,
  target: Pick<BaselineEntry, "name" | "scenario" | "runs">,
  { by, reason = "" }: Note,
): Baseline {
  const setAt = new Date().toISOString();
  const entry: BaselineEntry = {
    formatVersion: BASELINE_FORMAT,
    id: nextId(setAt, current?.id),
    ...target,
    setBy: by ?? git(".", "config", "user.name") ?? loginName(),
    setAt,
    reason,
    replaces: current ? [current, ...rivalsOf(current)].map(({ id }) => id) : [],
  };
  const folder = baselineFolder(dir, target.name);
  writing(dir, () => {
    mkdirSync(folder, { recursive: true });
    writeFileAtomic.sync(join(folder, `${entry.id}.json`), `${JSON.stringify(entry, null, 2)}\n`);
  });
  return readBaseline(dir, target.name)!;
}

/** Ordered by time across branches, and after the entry that it replaces even if this machine's clock is behind. */
function nextId(setAt: string, currentId = ""): string {
  const [currentTime = "", currentRevision = "0"] = currentId.split("-");
  const now = setAt.replace(/\D/g, "");
  const revision = String(Number(currentRevision) + 1).padStart(REVISION_DIGITS, "0");
  return `${[now, currentTime].sort()[1]}-${revision}-${randomBytes(3).toString("hex")}`;
}

/** A container's user may have no entry in its passwd file. */
function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return "unknown";
  }
}
