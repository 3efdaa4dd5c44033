import type { Block, Document } from "./document.js";
import { comparisonPage } from "./pictures/comparison-page.js";
import { historyPage } from "./pictures/history-page.js";
import { splitLead } from "./pictures/lead.js";
import { runPage } from "./pictures/run-page.js";
import { documentOf, type Subject } from "./subject.js";

/** A subject's document in the order of a page, with the pictures that need its histograms and timelines. */
export function illustrated(subject: Subject): Document {
  if (subject.kind === "history") return historyPage(subject.history, subject.listing);
  if (subject.kind === "comparison")
    return comparisonPage(
      subject.comparison,
      subject.details.map((read) => read()),
    );
  // An experiment's document brings its own charts.
  if (subject.sweep || subject.runs.some(({ capacity }) => capacity))
    return Object.values(splitLead(documentOf(subject))).flat();
  const { comparison, details } = subject;
  if (!comparison) return details.flatMap((read) => runPage(read()));
  const own = details.map((read) => read());
  const compared = comparisonPage(comparison, own);
  // A run that passes may still be a regression, and that must not wait at the foot of the page.
  const verdicts = compared.flatMap((block): Block[] =>
    block.kind === "verdict" ? [{ ...block, word: `${block.word} against ${comparison.base.name}` }] : [],
  );
  return [...own.flatMap((run) => runPage(run, verdicts)), ...compared];
}
