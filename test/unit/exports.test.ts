import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { marked } from "marked";
import { expect, test } from "vitest";
import { compare } from "#dist/analysis/comparison.js";
import { DEFAULT_RULES } from "#dist/analysis/rules.js";
import { drawChart } from "#dist/report/chart.js";
import { renderCsv } from "#dist/report/csv.js";
import { renderJunit } from "#dist/report/junit.js";
import { renderMarkdown } from "#dist/report/markdown.js";
import { simulatedRun } from "../support/ledger.js";

const ofRuns = (...runs) => ({ kind: "runs", runs });
const ofComparison = (level) => ({
  kind: "comparison",
  comparison: compare(
    { name: "main", runs: [simulatedRun()] },
    [{ name: "new", runs: [simulatedRun({ hour: 1, level })] }],
    DEFAULT_RULES,
  ),
});
const xml = (text) =>
  new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", trimValues: false, htmlEntities: true }).parse(
    text,
  );

const PIECES = [
  "<b>",
  "</b>",
  "]]>",
  "&amp;",
  "|",
  "`",
  "```",
  "*",
  "_",
  "[a](b)",
  "![a](b)",
  "# ",
  "- ",
  "1. ",
  "> ",
  "---",
  "\\",
];
const MORE = [
  "=",
  "+",
  "@a",
  '"',
  ",",
  "~~",
  "https://example.com",
  "www.example.com",
  "é",
  " ",
  "a",
  "\n",
  "\r",
  "\x1b",
  "\0",
];
const awkward = fc.array(fc.constantFrom(...PIECES, ...MORE), { minLength: 1 }).map((pieces) => pieces.join(""));

test("CSV has one row for each run and phase", () => {
  const runs = [{ ...simulatedRun(), labels: { change: "a, b", by: "ci" } }, simulatedRun({ hour: 1, level: -1 })];
  const rows = parse(renderCsv(ofRuns(...runs)), { columns: true });
  expect(rows.map(({ phase }) => phase)).toEqual(["warm-up", "steady", "total", "warm-up", "steady", "total"]);
  expect(rows[1]).toMatchObject({
    ...{ run: runs[0].id, pipeline: "flume", version: "1.11.0", jdk: "17.0.15", labels: "change=a, b; by=ci" },
    ...{ rate_per_second: "2000", p50_ms: "100", p99_ms: "300", lost: "0", warmup: "false" },
  });
  expect(rows[4].p50_ms).toBe("-1");
});

test("a comparison's CSV has the change of each figure", () => {
  const rows = parse(renderCsv(ofComparison(400)), { columns: true });
  expect(rows.find(({ phase, metric }) => phase === "total" && metric === "p99")).toMatchObject({
    ...{ base_value: "300", candidate_value: "1200", change_percent: "300", noise: "band", verdict: "regression" },
  });
});

test("a label stays text in CSV", async () => {
  await fc.assert(
    fc.property(awkward, (name) => {
      const [{ labels }] = parse(renderCsv(ofRuns({ ...simulatedRun(), labels: { [name]: "x" } })), { columns: true });
      expect(labels).toBe(`${/^[=+\-@\r]/.test(name) ? "'" : ""}${name}=x`);
    }),
  );
});

test("a label stays text in XML", async () => {
  await fc.assert(
    fc.property(awkward, (label) => {
      const text = renderJunit(ofRuns({ ...simulatedRun(), labels: { label }, reasons: [label] }));
      expect(XMLValidator.validate(text)).toBe(true);
      expect(xml(text).testsuites.testsuite.properties.property.value).toBe(label.replace(/[^\P{Cc}\n]/gu, " "));
    }),
  );
});

test("JUnit is green only for a pass", () => {
  const counts = (subject) => xml(renderJunit(subject)).testsuites;
  const thresholds = [{ text: "p99 < 5ms", verdict: "fail", actual: "300 ms" }];
  expect(counts(ofRuns(simulatedRun()))).toMatchObject({ tests: "1", failures: "0", errors: "0" });
  expect(counts(ofRuns({ ...simulatedRun(), verdict: "fail", thresholds }))).toMatchObject({
    tests: "2",
    failures: "2",
  });
  expect(counts(ofRuns({ ...simulatedRun(), verdict: "inconclusive" }))).toMatchObject({ failures: "0", errors: "1" });
  expect(counts(ofComparison(400))).toMatchObject({ failures: "7", errors: "0" });
  expect(counts(ofComparison(100))).toMatchObject({ failures: "0", errors: "7" });
});

test("a label stays text in Markdown", async () => {
  const tagsOf = (text) =>
    marked
      .parse(
        renderMarkdown([
          { kind: "heading", text },
          { kind: "text", text },
          { kind: "list", items: [text] },
          { kind: "diff", title: "config", lines: [`+ ${text}`] },
          { kind: "table", columns: ["labels", "P99"], textColumns: 1, rows: [[text, "1"]] },
        ]),
      )
      .match(/<[^>]+>/g);
  await fc.assert(
    fc.property(awkward, (label) => {
      fc.pre(/[^\s\p{Cc}]/u.test(label));
      expect(tagsOf(label)).toEqual(tagsOf("plain"));
    }),
    { numRuns: 500 },
  );
});

test("a chart rises from zero, marks its shifts and fits the terminal", () => {
  const series = { values: [2, 2, 10], marks: [2], ends: ["a", "z"] };
  expect(drawChart(series, 80)).toEqual([
    "10.0 │      ███",
    "     │      ███",
    "     │      ███",
    "     │      ███",
    "     │█████████",
    "   0 └──────^──",
    "      a       z",
  ]);
  const long = drawChart({ ...series, values: Array.from({ length: 5000 }, (_, index) => index) }, 60);
  expect(Math.max(...long.map((line) => line.length))).toBe(60);
});

test("CSV has the same columns with and without probes", () => {
  const probed = simulatedRun({ hour: 1, cpu: 12.5 });
  probed.total.probes["custom:queue"] = 7;
  const rows = parse(renderCsv(ofRuns(simulatedRun(), probed)), { columns: true });
  expect(rows[2]).toMatchObject({ cpu_per_million_s: "", custom: "" });
  expect(rows[5]).toMatchObject({ cpu_per_million_s: "12.5", custom: "queue=7", full_gc_per_minute: "" });
});
