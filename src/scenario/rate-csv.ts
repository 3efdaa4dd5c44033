import { createRequire } from "node:module";
import { messageOf } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { formatCount } from "../record/units.js";
import { type Cell, CellError, looksLikeValue, readNumbers, readTimes } from "./csv-cells.js";
import { LIMITS } from "./limits.js";
import { readTextFile } from "./text-file.js";

interface Row {
  cells: string[];
  line: number;
}

/** Times ascend, in any one unit. */
export interface Recording {
  times: number[];
  rates: number[];
}

/** A comma comes last, since a file that is split by anything else may have commas in its numbers. */
const DELIMITERS = ["\t", ";", "|", ","];
const RATE_HEADING = /rate|per.?s|\/s|[a-z]ps\b|lines|events|messages|requests|count|value/i;
const TIME_HEADING = /time|date|day|second|minute|hour|elapsed|offset|^(t|ts|at|when)$/i;
const SUMMARY = /^(total|sum|average|mean|max|min)\b/i;

/** A column of rates, with or without a column of times and a row of headings. */
export function readRateCsv(path: string, column?: string): Recording {
  const text = readTextFile(path);
  try {
    const { rows, delimiter } = splitRows(text);
    const first = rows.findIndex(isData);
    const data = first < 0 ? [] : rows.slice(first).filter(({ cells }) => !SUMMARY.test(cells.find(Boolean)!));
    if (data.length < 2) throw new Error("It needs at least two rows of a time and a rate, such as 09:00,1200");
    if (data.length > LIMITS.csvRows)
      throw new Error(`It has over ${formatCount(LIMITS.csvRows)} rows. Use a coarser step`);
    const { rate, time } = chooseColumns(headingsIn(rows.slice(0, first)), data, column);
    const cellsOf = (columns: number[]): Cell[] =>
      data.map(({ cells, line }) => ({ text: columns.map((index) => cells[index] ?? "").join(" "), line }));
    const rates = readNumbers(cellsOf([rate]), delimiter === ",");
    const times = time.length > 0 ? readTimes(cellsOf(time), delimiter === ",") : [...rates.keys()];
    const direction = times[0]! > times.at(-1)! ? -1 : 1;
    const stray = times.findIndex((each, index) => index > 0 && (each - times[index - 1]!) * direction <= 0);
    if (stray >= 0)
      throw new CellError(cellsOf(time)[stray]!, "repeats a time or is out of order. Sort the rows by time");
    return direction > 0 ? { times, rates } : { times: times.reverse(), rates: rates.reverse() };
  } catch (error) {
    throw new Error(`In ${path}${error instanceof CellError ? `, line ${error.line}` : ""}: ${messageOf(error)}.`);
  }
}

function isData({ cells }: Row): boolean {
  const filled = cells.filter(Boolean);
  return looksLikeValue(filled[0]!) || filled.filter(looksLikeValue).length > 1;
}

/** A title above them and a row of units below them both have fewer cells. */
function headingsIn(rows: Row[]): string[] {
  const filled = (cells: string[]): number => cells.filter(Boolean).length;
  return rows.reduce<string[]>((best, { cells }) => (filled(cells) >= filled(best) ? cells : best), []);
}

function splitRows(text: string): { rows: Row[]; delimiter: string } {
  // Loaded here, as few scenarios need it and every command would wait for it.
  const { parse } = createRequire(import.meta.url)("csv-parse/sync") as typeof import("csv-parse/sync");
  const lines = text
    .replace(/"[^"\n]*"/g, "")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const delimiter =
    DELIMITERS.find((each) => lines.filter((line) => line.includes(each)).length > lines.length / 2) ?? ",";
  const options = {
    delimiter,
    comment: "#",
    comment_no_infix: true,
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
  };
  const records = parse(text, { ...options, info: true }) as unknown as { record: string[]; info: { lines: number } }[];
  const rows = records.map(({ record, info }) => ({ cells: record.map((cell) => cell.trim()), line: info.lines }));
  return { rows: rows.filter(({ cells }) => cells.some(Boolean)), delimiter };
}

/** A date and a time of day may have a column each. */
function chooseColumns(headings: string[], data: Row[], column?: string): { rate: number; time: number[] } {
  const width = data.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const used = [...Array(width).keys()].filter((index) => data.some(({ cells }) => cells[index]));
  const named = (pattern: RegExp, among: number[]): number[] =>
    among.filter((index) => pattern.test(headings[index] ?? ""));
  const names = used.flatMap((index) => headings[index] || []);
  // "1,200" without its quotes is two cells.
  const wide = names.length > 1 && data.find(({ cells }) => cells.slice(headings.length).some(Boolean));
  if (wide)
    throw new CellError(
      { text: wide.cells.join(","), line: wide.line },
      "has more cells than the headings. Write numbers without commas",
    );

  const rateLike = named(RATE_HEADING, used);
  const untimed = used.filter((index) => rateLike.includes(index) || named(TIME_HEADING, [index]).length === 0);
  const guesses = [rateLike, untimed, used.length > 2 ? [] : used.slice(-1)];
  const rate =
    column === undefined
      ? guesses.find((candidates) => candidates.length === 1)?.[0]
      : used.find((index) => headings[index]?.toLowerCase() === column.toLowerCase() || String(index + 1) === column);
  if (rate === undefined) {
    if (column !== undefined)
      throw new Error(`No column is headed "${column}". ${suggest(column, names).replace(/\.$/, "")}`);
    throw new Error(
      `It has ${used.length} columns. Set "column" to the heading or number of the one that has the rate`,
    );
  }
  const others = used.filter((index) => index !== rate);
  const time = named(
    TIME_HEADING,
    others.filter((index) => !rateLike.includes(index)),
  );
  const isSplit =
    time.length === 2 && data[0]!.cells[time[1]!]?.includes(":") && !data[0]!.cells[time[0]!]?.includes(":");
  return { rate, time: isSplit ? time : (time.length > 0 ? time : others).slice(0, 1) };
}
