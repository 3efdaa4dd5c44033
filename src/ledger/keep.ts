import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempDisposableSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isSameRun } from "../analysis/sides.js";
import { Failure, messageOf } from "../failure/failure.js";
import { NAME } from "../scenario/names.js";
import { IGNORE_RULES, RUN_FILES } from "./layout.js";
import type { Ledger } from "./references.js";
import { hasRecord, type LedgerRun, readRun } from "./runs.js";

/** Shows a run to git, copying it into the ledger first if it lies elsewhere. Returns its folder there. */
export function keepRun({ dir, warn }: Ledger, { folder, record }: LedgerRun): string {
  if (!NAME.test(record.scenario) || !NAME.test(record.id)) {
    throw new Failure(
      "usage",
      `Cannot keep ${folder}: its scenario and id must be plain names, since they name its folder.`,
    );
  }
  const home = join(dir, record.scenario, record.id);
  if (hasRecord(home) && !isSameRun(readRun(home).record, record)) {
    throw new Failure("usage", `Cannot keep ${folder}: ${home} holds another run with the same id.`);
  }
  writing(dir, () => {
    if (!hasRecord(home)) copyWhole(folder, home);
    writeFileAtomic.sync(join(home, RUN_FILES.ignore), IGNORE_RULES.kept);
  });
  // A rule on a parent folder is the one kind that the run's own file cannot override.
  const rule = git(home, "check-ignore", "--verbose", RUN_FILES.record)?.split("\t")[0];
  if (rule && !rule.endsWith(":!*"))
    warn(`git still ignores ${home}, because of ${rule}. Remove that rule to commit it.`);
  return home;
}

export function writing(dir: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new Failure("broken", `Cannot write to ${dir}: ${messageOf(error)}`);
  }
}

/** Undefined where there is no git, no repository or no answer. */
export function git(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8", timeout: 10_000 });
  return (status === 0 && stdout.trim()) || undefined;
}

/** Through a hidden folder, so that a crash leaves no half of a run. */
function copyWhole(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  using temporary = mkdtempDisposableSync(join(dirname(to), ".copying-"));
  cpSync(`${from}/`, join(temporary.path, "run"), { recursive: true });
  renameSync(join(temporary.path, "run"), to);
}
