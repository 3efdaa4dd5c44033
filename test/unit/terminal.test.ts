import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { Books } from "../../src/measure/books.js";
import { runDocument } from "../../src/report/run-document.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { phase } from "../support/lines.js";
import { ROOT, workspace } from "../support/workspace.js";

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

const ARGS = ["compare", "reference-flume", "reference-linger-20", "--results", `${ROOT}/results`];

/** The command's output, when it takes its stdout for a terminal of this width. */
async function onTerminal(columns, env, args = ARGS) {
  const pretend = `import { WriteStream } from "node:tty";
    const { hasColors, getColorDepth } = WriteStream.prototype;
    Object.assign(process.stdout, { isTTY: true, columns: ${columns}, hasColors, getColorDepth });`;
  const NODE_OPTIONS = `--import data:text/javascript,${encodeURIComponent(pretend)}`;
  const plain = { TERM: "xterm-256color", CI: undefined, NO_COLOR: undefined, FORCE_COLOR: undefined };
  return (await workspace().tailmark(args, { NODE_OPTIONS, ...plain, ...env })).stdout;
}

test("a terminal gets colour, and NO_COLOR or a pipe the same text without it", async () => {
  const coloured = await onTerminal(80);
  const plain = stripVTControlCharacters(coloured);
  expect(coloured).not.toBe(plain);
  expect(await onTerminal(80, { NO_COLOR: "1" })).toBe(plain);
  expect((await workspace().tailmark(ARGS)).stdout).toBe(plain);
});

test.each([["compare", ...ARGS.slice(1, 3)], ["report", "reference-quickstart"], ["history"], ["baseline", "list"]])(
  "%s fits a terminal of 50 columns",
  async (...words) => {
    const lines = (await onTerminal(50, { NO_COLOR: "1" }, [...words, ...ARGS.slice(3)])).split("\n");
    expect(lines.length).toBeGreaterThan(3);
    expect(lines.filter((line) => line.length > 50)).toEqual([]);
  },
);

test("a pipe that closes early changes neither stderr nor the exit code", async () => {
  const { child, done } = workspace().start(ARGS);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 1, stderr: "" });
});
