import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isSameRun, type Side } from "../analysis/sides.js";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import type { RunRecord } from "../record/run-record.js";
import { baselineNames, readBaseline, runsOf } from "./baselines.js";
import { RUN_FILES } from "./layout.js";
import { hasRecord, isNameOf, type LedgerRun, placesIn, type RunPlace, readableRuns, readRun } from "./runs.js";
import { variantRuns } from "./sweeps.js";

export interface Ledger {
  dir: string;
  warn(message: string): void;
}

/** What a reference stands for: a baseline's name, or else its runs' ids. */
export interface Selection {
  name: string;
  runs: LedgerRun[];
}

const LATEST = /^(?:(.+)\/)?latest(?:~(\d+))?$/;
/** The part of an id that is its start, to the second. */
const TIME_LENGTH = "20270104-120000".length;
const CANDIDATES_SHOWN = 5;
/** How far back a comparison looks for runs that can lend their spread. */
const HISTORY_REACH = 100;

/** Takes a baseline, `[scenario/]latest[~N]`, `sweep:variant`, an id or part of one, or a folder; or several, with commas. */
export function select(ledger: Ledger, reference: string): Selection {
  const parts = existsSync(reference) ? [reference] : reference.split(",");
  const selections = parts.map((part) => selectOne(ledger, part.trim()));
  return { name: selections.map(({ name }) => name).join(","), runs: distinct(selections.flatMap(({ runs }) => runs)) };
}

/** A run named twice would count as two that agree. */
export function distinct(runs: LedgerRun[]): LedgerRun[] {
  return runs.filter((run, index) => runs.findIndex(({ record }) => isSameRun(record, run.record)) === index);
}

export function sideOf({ name, runs }: Selection): Side {
  return { name, runs: runs.map(({ record }) => record) };
}

/** The newest runs of these scenarios, newest first. */
export function recentRuns({ dir, warn }: Ledger, sides: Side[]): RunRecord[] {
  const scenarios = new Set(sides.flatMap(({ runs }) => runs.map(({ scenario }) => scenario)));
  const places = [...scenarios].flatMap((scenario) => placesIn(dir, scenario).slice(-HISTORY_REACH).reverse());
  return Array.from(
    readableRuns(places, (message) => warn(`Skipped: ${message}`)),
    ({ record }) => record,
  );
}

function selectOne({ dir, warn }: Ledger, reference: string): Selection {
  const baseline = readBaseline(dir, reference);
  if (baseline) return { name: reference, runs: runsOf(dir, baseline, warn) };
  const variant = hasRecord(reference) ? undefined : variantRuns(dir, reference, warn);
  if (variant) return { name: reference, runs: variant };
  const run = readRun(folderOf(dir, reference));
  return { name: run.record.id, runs: [run] };
}

function folderOf(dir: string, reference: string): string {
  if (reference === "") throw new Failure("usage", "A run's or baseline's name is empty. Is a variable unset?");
  if (hasRecord(reference)) return reference;
  if (basename(reference) === RUN_FILES.record && existsSync(reference)) return dirname(reference);
  const latest = LATEST.exec(reference);
  if (latest) return latestFolder(dir, latest[1], Number(latest[2] ?? 0));

  const matches = placesIn(dir).filter(({ id, folder }) => isNameOf(id, reference) && hasRecord(folder));
  const match = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === reference);
  if (match) return match.folder;
  if (matches.length > 1) {
    const shown = matches.slice(-CANDIDATES_SHOWN).map(({ scenario, id }) => `  ${id} (${scenario})`);
    throw new Failure(
      "usage",
      [`"${reference}" fits ${matches.length} runs. Give more of the id:`, ...shown].join("\n"),
    );
  }
  if (/[/\\]/.test(reference))
    throw new Failure("usage", `${reference} is not a run's folder: it has no ${RUN_FILES.record}.`);
  const hint = /^\d/.test(reference) ? "" : suggest(reference, baselineNames(dir));
  throw new Failure(
    "usage",
    `There is no baseline or run "${reference}" in ${dir}. ${hint}`.trimEnd() +
      "\nList them with: tailmark baseline list, or tailmark history",
  );
}

function latestFolder(dir: string, scenario: string | undefined, back: number): string {
  const places: RunPlace[] = [];
  const second = ({ id }: RunPlace): string => id.slice(0, TIME_LENGTH);
  for (const place of placesIn(dir, scenario).reverse()) {
    if (places.length > back && second(place) !== second(places[back]!)) break;
    if (hasRecord(place.folder)) places.push(place);
  }
  const found = places[back];
  if (!found) {
    const what = `${places.length === 0 ? "no" : `only ${places.length}`} run${places.length === 1 ? "" : "s"}`;
    throw new Failure(
      "usage",
      `${dir} holds ${what}${scenario ? ` of "${scenario}"` : ""}. Make one with: tailmark run SCENARIO`,
    );
  }
  // Ids tell the time only to the second.
  const ties = places.filter((place) => second(place) === second(found));
  if (ties.length === 1) return found.folder;
  const newestFirst = ties
    .map(({ folder }) => readRun(folder))
    .sort((a, b) => Date.parse(b.record.startedAt) - Date.parse(a.record.startedAt));
  return newestFirst[ties.indexOf(found)]!.folder;
}
