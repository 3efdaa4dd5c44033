import { describeFigure } from "../../analysis/comparison.js";
import type { History, Trend } from "../../analysis/history.js";
import type { RunSummary } from "../../record/run-summary.js";
import { type Block, type Document, section } from "../document.js";
import { historyDocument, type Listing } from "../history-document.js";

/** For each scenario: where its newest runs stand, then the trends, then the list. */
export function historyPage(history: History, listing: Listing): Document {
  const scenarios = [...new Set(history.runs.map(({ scenario }) => scenario))];
  if (scenarios.length === 0) return historyDocument(history, listing);
  return scenarios.flatMap((scenario) => {
    const runs = history.runs.filter((run) => run.scenario === scenario);
    const [heading, table, ...trends] = historyDocument({ ...history, runs }, listing);
    const own = history.trends.filter((trend) => trend.scenario === scenario);
    const ids = runs.map(({ id }) => id);
    const [newest] = own.toSorted((a, b) => ids.indexOf(b.runs.at(-1)!) - ids.indexOf(a.runs.at(-1)!));
    const subheaded = trends.map(
      (block): Block => (block.kind === "heading" ? { kind: "section", text: block.text } : block),
    );
    return [
      heading!,
      standingOf(newest, runs.at(-1)!),
      ...(subheaded[0]?.kind === "section" ? subheaded : section("Trend", subheaded)),
      ...section("Runs", [table!]),
    ];
  });
}

/** A trend leaves out unfit runs and knows nothing of loss, so it alone must not make the page green. */
function standingOf(trend: Trend | undefined, last: RunSummary): Block {
  const doubts = last.verdict === "pass" ? [] : [`The newest run, ${last.id}, did not pass. ${last.reasons[0] ?? ""}`];
  const figures = (trend?.drifts ?? []).flatMap(({ from, figures: own }) => own.map((figure) => ({ ...figure, from })));
  const shifts = (trend?.shifts ?? []).slice(-1).map(({ run }) => `The level last shifted at ${run}.`);
  const standings = [
    ["regression", "bad", "DRIFTED: WORSE"],
    ["inconclusive", "unsure", "CANNOT TELL YET"],
    ["improvement", "good", "DRIFTED: BETTER"],
    ["no-change", "good", "NO DRIFT"],
  ] as const;
  for (const [verdict, tone, word] of standings) {
    const reasons = figures
      .filter((each) => each.verdict === verdict)
      .map((each) => `From ${each.from}: ${describeFigure(each)}`);
    if (reasons.length > 0)
      return {
        kind: "verdict",
        tone: tone === "good" && doubts.length > 0 ? "unsure" : tone,
        word,
        reasons: [...reasons, ...shifts, ...doubts],
      };
  }
  return {
    kind: "verdict",
    tone: "unsure",
    word: "NO TREND YET",
    reasons: ["There are too few runs that can be compared.", ...shifts, ...doubts],
  };
}
