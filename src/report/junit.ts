import { type Comparison, describeFigure } from "../analysis/comparison.js";
import type { Sweep } from "../analysis/sweep.js";
import type { RunRecord } from "../record/run-record.js";
import type { RunSummary } from "../record/run-summary.js";
import type { Subject } from "./subject.js";

interface Case {
  name: string;
  verdict: string;
  details: string[];
}

interface Suite {
  name: string;
  properties: Record<string, string>;
  cases: Case[];
}

/** Inconclusive is an error, since CI shows a skipped test as green. */
const PROBLEMS: Record<string, "failure" | "error"> = {
  fail: "failure",
  regression: "failure",
  inconclusive: "error",
  broken: "error",
};

export function renderJunit(subject: Subject): string {
  const suites =
    subject.kind === "history"
      ? subject.history.runs.map(runSuite)
      : subject.kind === "runs" && subject.sweep
        ? sweepSuites(subject.sweep)
        : [
            ...(subject.kind === "runs" ? subject.runs.map(runSuite) : []),
            ...(subject.comparison ? comparisonSuites(subject.comparison) : []),
          ];
  const all = { name: "tailmark", ...countsOf(suites.flatMap(({ cases }) => cases)) };
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...element("testsuites", all, suites.flatMap(suiteLines)), ""].join(
    "\n",
  );
}

function runSuite(run: RunRecord | RunSummary): Suite {
  const thresholds = "thresholds" in run ? run.thresholds : [];
  return {
    name: `${run.scenario} ${run.id}`,
    properties: run.labels,
    cases: [
      { name: "run", verdict: run.verdict, details: run.reasons },
      ...thresholds.map(({ text, verdict, actual }) => ({ name: text, verdict, details: [`Measured ${actual}.`] })),
    ],
  };
}

function sweepSuites({ id, scenario, verdict, reasons, variants, comparison, capacityComparison }: Sweep): Suite[] {
  const judged = comparison ? variants.slice(1) : variants;
  const cases = [
    { name: "sweep", verdict, details: reasons },
    ...judged.map(({ name, verdict, reasons }) => ({ name, verdict, details: reasons })),
  ];
  return [
    { name: `${scenario} ${id}`, properties: {}, cases },
    ...[comparison, capacityComparison].flatMap((each) => (each ? comparisonSuites(each) : [])),
  ];
}

function comparisonSuites({ scenario, base, candidates }: Comparison): Suite[] {
  return candidates.map(({ name, verdict, reasons, figures, changed }) => ({
    name: `${scenario} ${name} against ${base.name}`,
    properties: {},
    cases: [
      { name: "comparison", verdict, details: [...reasons, ...changed.configs.flatMap(({ lines }) => lines)] },
      ...figures
        .filter(({ gated }) => gated)
        .map((figure) => ({
          name: `${figure.phase}.${figure.metric}`,
          verdict: figure.verdict,
          details: [describeFigure(figure)],
        })),
    ],
  }));
}

function countsOf(cases: Case[]): Record<string, number> {
  const count = (problem: string): number => cases.filter(({ verdict }) => PROBLEMS[verdict] === problem).length;
  return { tests: cases.length, failures: count("failure"), errors: count("error"), skipped: 0 };
}

function suiteLines({ name, properties, cases }: Suite): string[] {
  const listed = Object.entries(properties).flatMap(([name, value]) => element("property", { name, value }));
  // CI follows a test by its class and name, so these leave out the run's id.
  const classname = `tailmark.${name.split(" ")[0]}`;
  return element("testsuite", { name, ...countsOf(cases) }, [
    ...(listed.length > 0 ? element("properties", {}, listed) : []),
    ...cases.flatMap(({ name, verdict, details }) => {
      const problem = PROBLEMS[verdict];
      const attributes = problem && { type: verdict, message: details[0] ?? verdict };
      const body =
        details.length > 0 || problem ? element(problem ?? "system-out", attributes ?? {}, details.join("\n")) : [];
      return element("testcase", { classname, name }, body);
    }),
  ]);
}

/** `content` is text, or the lines of child elements. */
function element(tag: string, attributes: Record<string, string | number>, content: string | string[] = []): string[] {
  const start = [tag, ...Object.entries(attributes).map(([name, value]) => `${name}="${escaped(String(value))}"`)].join(
    " ",
  );
  if (content.length === 0) return [`<${start}/>`];
  if (typeof content === "string") return [`<${start}>${escaped(content)}</${tag}>`];
  return [`<${start}>`, ...content.map((line) => `  ${line}`), `</${tag}>`];
}

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "\n": "&#10;" };

/** XML 1.0 cannot hold most control characters at all, even escaped. */
function escaped(text: string): string {
  return text.replace(/[<>&"\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, (character) => ENTITIES[character] ?? " ");
}
