import { expect, test } from "vitest";
import { Books } from "../../src/measure/books.js";
import { runDocument } from "../../src/report/run-document.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { phase } from "../support/lines.js";

test("the result fits 80 columns with no figure cut, however large", () => {
  const books = new Books([phase("a-phase-with-a-rather-long-name\u001b[2J", 1, 1)], []);
  books.phases[0].latency.record(86_400_000_000, 9_999_999_999);
  books.phases[0].settle(12_345_678_901, true);
  const record = {
    ...books.loadFigures(),
    scenario: "large",
    verdict: "fail",
    reasons: ["word ".repeat(60)],
    streams: [],
    repeats: [],
    thresholds: [],
    findings: [],
    setup: { pipeline: [], kafka: {}, workload: { phases: [] } },
  };
  const text = renderTerminal(runDocument(record), { columns: 80, colour: false });
  expect(text.split("\n").filter((line) => line.length > 80)).toEqual([]);
  for (const figure of ["12,345,678,901", "86,400,000", "2,345,678,902"]) expect(text).toContain(figure);
  expect(text).not.toContain("\u001b");
});
