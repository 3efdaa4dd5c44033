import * as z from "zod";
import { TOTAL } from "../analysis/sides.js";
import { readHistory } from "../ledger/history.js";
import { detailsAt } from "../ledger/subjects.js";
import { parseDurationMs } from "../scenario/quantities.js";
import { type HistoryFlags, TREND_METRICS } from "./history.js";
import { deliver, ledgerOf, outputsOf } from "./output.js";
import { parsed, parseMetrics, rulesOf } from "./rules.js";

const ROWS_LISTED = 30;
const DAY_MS = 86_400_000;

export async function history(scenario: string | undefined, flags: HistoryFlags): Promise<void> {
  const outputs = outputsOf(flags);
  const optional = <T>(name: "since" | "until" | "last", parse: (text: string) => T): T | undefined =>
    flags[name] === undefined ? undefined : parsed(`--${name}`, flags[name], parse);
  const last = optional("last", parseCount);
  const listing = {
    metrics: parsed("--metric", flags.metric ?? TREND_METRICS, parseMetrics),
    phase: flags.phase ?? TOTAL,
    rows: last ?? ROWS_LISTED,
  };
  const { folders, ...found } = readHistory(ledgerOf(flags), {
    ...listing,
    scenario,
    labels: flags.label?.map((label) => label.split(/=(.*)/s, 2) as [string, string?]),
    pipeline: flags.pipeline,
    verdict: flags.verdict,
    sinceMs: optional("since", (text) => parseInstant(text, 0)),
    untilMs: optional("until", (text) => parseInstant(text, DAY_MS - 1)),
    last,
    baseline: flags.baseline,
    rules: rulesOf(flags),
  });
  const details = found.runs.map((run) => detailsAt(folders.get(run)!));
  await deliver({ kind: "history", history: found, listing, details }, outputs);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`"${text}" is not a count. Write it as 20.`);
  return Number(text);
}

/** Only ISO dates, since 01/02/2027 is two different days. */
function parseInstant(text: string, intoDayMs: number): number {
  if (z.validate(z.iso.date(), text)) return Date.parse(text) + intoDayMs;
  if (z.validate(z.iso.datetime({ offset: true }), text)) return Date.parse(text);
  try {
    return Date.now() - parseDurationMs(text);
  } catch {
    throw new Error(`"${text}" is not a time. Write it as 2027-01-31, 2027-01-31T14:00:00Z or 7d.`);
  }
}
