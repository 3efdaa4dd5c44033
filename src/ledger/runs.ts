import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { FORMAT_VERSION, type RunHistograms, type RunRecord } from "../record/run-record.js";
import type { TimelineEntry } from "../record/timeline.js";
import { BASELINES_FOLDER, RUN_FILES, SWEEPS_FOLDER } from "./layout.js";
import { histogramsSchema, recordSchema, timelineEntrySchema } from "./run-schema.js";
import { orSkip, parseStored, readStored, readStoredText } from "./stored-json.js";

/** Where a run is, as far as the folders' names tell. */
export interface RunPlace {
  scenario: string;
  id: string;
  folder: string;
}

export interface LedgerRun {
  folder: string;
  record: RunRecord;
}

/** A missing folder is an empty one: git keeps no empty folders. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new Failure("usage", `Cannot list ${folder}: ${messageOf(error)}\nName the ledger's folder with --results.`);
  }
}

export function foldersIn(folder: string): string[] {
  return entriesIn(folder)
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && existsSync(join(folder, entry.name, "/"))))
    .map(({ name }) => name)
    .sort();
}

export function scenariosIn(resultsDir: string): string[] {
  return foldersIn(resultsDir).filter((name) => name !== BASELINES_FOLDER && name !== SWEEPS_FOLDER);
}

/** Oldest first. A name is only ever matched against those that are there, so it cannot lead out of the ledger. */
export function placesIn(resultsDir: string, onlyScenario?: string): RunPlace[] {
  const scenarios = scenariosIn(resultsDir);
  return (onlyScenario === undefined ? scenarios : foldersNamed(onlyScenario, scenarios))
    .flatMap((scenario) => {
      const parent = join(resultsDir, scenario);
      return foldersIn(parent).map((id) => ({ scenario, id, folder: parent + sep + id }));
    })
    .sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
}

/** A file system that ignores case keeps "Checkout" in an older folder "checkout". */
function foldersNamed(scenario: string, folders: string[]): string[] {
  const name = scenario.normalize();
  const alike = folders.filter((folder) => folder.normalize().toLowerCase() === name.toLowerCase());
  const same = alike.filter((folder) => folder.normalize() === name);
  return same.length > 0 ? same : alike;
}

export function isNameOf(id: string, reference: string): boolean {
  return id.startsWith(reference) || id.endsWith(`-${reference}`);
}

/** A folder without one is a run that has only just started, or that died before it measured anything. */
export function hasRecord(folder: string): boolean {
  return existsSync(folder + sep + RUN_FILES.record);
}

export function readRun(folder: string): LedgerRun {
  return { folder, record: readStored(folder + sep + RUN_FILES.record, recordSchema, FORMAT_VERSION) };
}

/** One at a time, so that a listing holds only what it keeps of each. */
export function* readableRuns(places: RunPlace[], skip: (message: string) => void): Generator<LedgerRun> {
  for (const { folder } of places) {
    const run = orSkip(
      () => readRun(folder),
      (message) => hasRecord(folder) && skip(message),
    );
    if (run) yield run;
  }
}

export function readHistograms(folder: string): RunHistograms {
  return readStored(join(folder, RUN_FILES.histograms), histogramsSchema);
}

/** Empty if the file was deleted to save space. A last line that a crash cut short is left out. */
export function readTimeline(folder: string): TimelineEntry[] {
  const path = join(folder, RUN_FILES.timeline);
  if (!existsSync(path)) return [];
  const lines = readStoredText(path).split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    const read = (): TimelineEntry => parseStored(`${path}:${index + 1}`, line, timelineEntrySchema);
    return index < lines.length - 1 ? read() : (orSkip(read, () => {}) ?? []);
  });
}
