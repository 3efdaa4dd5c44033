import type { Block, Document } from "./document.js";
import { comparisonPage } from "./pictures/comparison-page.js";
import { historyPage } from "./pictures/history-page.js";
import { splitLead } from "./pictures/lead.js";
import { runPage } from "./pictures/run-page.js";
import { type DetailedRun, documentOf, type Subject } from "./subject.js";

/** A subject's document in the order of a page, with the pictures that need its histograms and timelines. */
export function illustrated(subject: Subject): Document {
  const readAll = (details: Subject["details"]): DetailedRun[] => details.map((read) => read());
  if (subject.kind === "history") return historyPage(subject.history, subject.listing);
  if (subject.kind === "comparison") return comparisonPage(subject.comparison, readAll(subject.details));
  if (subject.sweep) return asItIs(subject, []);
  const { runs, details, comparison, comparedDetails = [] } = subject;
  const compared = comparison ? comparisonPage(comparison, readAll(comparedDetails)) : [];
  // A run that passes may still be a regression, and that must not wait at the foot of the page.
  const verdicts = compared.flatMap((block): Block[] =>
    block.kind === "verdict" ? [{ ...block, word: `${block.word} against ${comparison!.base.name}` }] : [],
  );
  const pages = runs.flatMap((run, index) =>
    run.capacity ? asItIs({ kind: "runs", runs: [run], details: [] }, verdicts) : runPage(details[index]!(), verdicts),
  );
  return [...pages, ...compared];
}

/** For an experiment, whose document brings its own charts. */
function asItIs(subject: Subject, alsoFirst: Block[]): Document {
  const { head, rest } = splitLead(documentOf(subject));
  return [...head, ...alsoFirst, ...rest];
}
