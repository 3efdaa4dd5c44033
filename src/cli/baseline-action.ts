import { baselineDocument, baselineListDocument } from "../ledger/baseline-document.js";
import { existingBaseline, removeBaseline, setBaseline } from "../ledger/baseline-writer.js";
import { baselineNames, readBaseline, runsOf } from "../ledger/baselines.js";
import { keepRun } from "../ledger/keep.js";
import { distinct, select } from "../ledger/references.js";
import type { LedgerRun } from "../ledger/runs.js";
import { orSkip } from "../ledger/stored-json.js";
import type { Document } from "../report/document.js";
import { runDocument } from "../report/run-document.js";
import { renderTerminal, terminalOf } from "../report/terminal.js";
import type { NoteFlags } from "./baseline.js";
import type { LedgerFlags } from "./flags.js";
import { ledgerOf, say } from "./output.js";

export function set(name: string, references: string[], flags: NoteFlags): void {
  const baseline = setBaseline(
    ledgerOf(flags),
    name,
    runsNamed(references.length > 0 ? references : ["latest"], flags),
    flags,
  );
  answer(flags, baseline, [
    ...baselineDocument({ ...baseline, previous: baseline.previous.slice(0, 1) }),
    { kind: "text", text: `To share it, commit ${flags.results}.` },
  ]);
}

export function list(flags: LedgerFlags): void {
  const skip = (message: string): void => say(`Skipped: ${message}`);
  const baselines = baselineNames(flags.results)
    .flatMap((name) => orSkip(() => readBaseline(flags.results, name), skip) ?? [])
    .filter(({ runs }) => runs.length > 0);
  answer(flags, baselines, baselineListDocument(baselines));
}

export function show(name: string, flags: LedgerFlags): void {
  const baseline = existingBaseline(flags.results, name);
  const runs = runsOf(flags.results, baseline, say);
  answer(flags, baseline, [...baselineDocument(baseline), ...runs.flatMap(({ record }) => runDocument(record))]);
}

export function remove(name: string, flags: NoteFlags): void {
  const baseline = removeBaseline(ledgerOf(flags), name, flags);
  answer(flags, baseline, baselineDocument({ ...baseline, previous: baseline.previous.slice(0, 1) }));
}

export function keep(references: string[], flags: LedgerFlags): void {
  const folders = runsNamed(references, flags).map((run) => keepRun(ledgerOf(flags), run));
  answer(flags, folders, [{ kind: "list", title: "Kept, and ready to commit", items: folders }]);
}

function runsNamed(references: string[], flags: LedgerFlags): LedgerRun[] {
  return distinct(references.flatMap((reference) => select(ledgerOf(flags), reference).runs));
}

function answer({ json }: LedgerFlags, data: unknown, document: Document): void {
  process.stdout.write(
    json ? `${JSON.stringify(data, null, 2)}\n` : renderTerminal(document, terminalOf(process.stdout)),
  );
}
