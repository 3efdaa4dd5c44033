/** Numbers and times as spreadsheets and dashboards export them. A column is read in one way, or refused. */
import { parseDurationMs, parseNumber } from "./quantities.js";

export interface Cell {
  text: string;
  line: number;
}

export class CellError extends Error {
  readonly line: number;

  constructor({ text, line }: Cell, problem: string) {
    super(text === "" ? "A cell is empty. Fill it in, or remove the row" : `"${text}" ${problem}`);
    this.line = line;
  }
}

/** NaN for a cell that cannot be read in this way. */
type Reading = (text: string) => number;

const DAY_MS = 86_400_000;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
const NAMED_DATE = new RegExp(`^([a-z]{3},? )?(\\d\\d?[ -]${MONTH}|${MONTH}\\.? \\d\\d?\\b)`, "i");
const CLOCK = /^(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?$/i;
const DATE = /^(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})[T,\s]*(.*?)\s*(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?$/i;

function orNaN(read: Reading): Reading {
  return (text) => {
    try {
      return read(text);
    } catch {
      return Number.NaN;
    }
  };
}

function numberWith(decimal: string, thousands: string): Reading {
  const grouped = new RegExp(`^[1-9]\\d{0,2}([${thousands}]\\d{3})+(?![\\d${thousands}])`);
  return orNaN((text) => {
    const plain = text
      .replace(/(?<=\d)[\s'’](?=\d{3})/g, "")
      .replace(grouped, (digits) => digits.replaceAll(thousands, ""));
    return plain.includes(thousands) ? Number.NaN : parseNumber(plain.replace(decimal, "."));
  });
}

const NUMBERS = [numberWith(".", ","), numberWith(",", ".")];

function clockMs(text: string): number {
  const [, hours, minutes, seconds = "0", half] = CLOCK.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return ((hour * 60 + Number(minutes)) * 60 + Number(seconds.replace(",", "."))) * 1000;
}

/** `order` is where the year, month and day are. Without a zone it is taken as UTC: only differences matter. */
function dateWith(...order: [year: number, month: number, day: number]): Reading {
  return (text) => {
    const [, ...parts] = DATE.exec(text) ?? [];
    const [year = "", month, day = ""] = order.map((index) => parts[index]);
    const [clock, sign, hours = 0, minutes = 0] = parts.slice(3);
    const date = new Date(Date.UTC(Number(year.padStart(4, "20")), Number(month) - 1, Number(day)));
    const isReal = date.getUTCMonth() === Number(month) - 1 && day.length <= 2 && (order[0] > 0 || year.length === 4);
    const zoneMs = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    return isReal ? date.getTime() + (clock ? clockMs(clock) : 0) - zoneMs : Number.NaN;
  };
}

const namedDate: Reading = (text) =>
  NAMED_DATE.test(text)
    ? Date.parse(`${text.replace("@", "")}${/(GMT|UTC|Z|\s[+-]\d{4})$/.test(text) ? "" : " UTC"}`)
    : Number.NaN;

const TIMES = [dateWith(0, 1, 2), dateWith(2, 1, 0), dateWith(2, 0, 1), namedDate, orNaN(parseDurationMs)];

export function looksLikeValue(text: string): boolean {
  return [...NUMBERS, clockMs, ...TIMES].some((read) => !Number.isNaN(read(text)));
}

/** The column in every way that reads all of it. If there is none, the way that got furthest names the bad cell. */
function readAll(cells: Cell[], readings: Reading[], expected: string): number[][] {
  let furthest = 0;
  const whole = readings.flatMap((read) => {
    const bad = cells.findIndex(({ text }) => Number.isNaN(read(text)));
    furthest = Math.max(furthest, bad);
    return bad < 0 ? [cells.map(({ text }) => read(text))] : [];
  });
  if (whole.length === 0) throw new CellError(cells[furthest]!, `is not ${expected}`);
  return whole;
}

/** Between commas, a point is a decimal point. Between semicolons or tabs, 1.200 could be either. */
export function readNumbers(cells: Cell[], isCommaSeparated: boolean): number[] {
  const [values, other] = readAll(cells, NUMBERS, "a number of 0 or more, written as those above it are");
  const unclear = isCommaSeparated ? undefined : cells.find((_, index) => other && other[index] !== values![index]);
  if (unclear)
    throw new CellError(
      unclear,
      "could have thousands or decimals. Save it without a thousands separator, or with two decimals",
    );
  return values!;
}

export function readTimes(cells: Cell[], isCommaSeparated: boolean): number[] {
  const first = cells[0]!.text;
  if (CLOCK.test(first)) return overMidnight(readAll(cells, [clockMs], "a time of day")[0]!);
  if (!DATE.test(first) && cells.every(({ text }) => /^[\d.,\s]+(e[+-]?\d+)?$/i.test(text)))
    return readNumbers(cells, isCommaSeparated);
  const zeroIsATime = cells.map((cell) => (cell.text === "0" ? { ...cell, text: "0s" } : cell));
  const expected = "a time like those above it. Write 90, 90s, 09:30 or 2026-01-15 09:30";
  const [times, ...others] = readAll(zeroIsATime, [...TIMES, ...NUMBERS], expected).map((all) =>
    all.map((time) => time - all[0]!),
  );
  const unclear = cells.find((_, index) => others.some((other) => other[index] !== times![index]));
  if (unclear) throw new CellError(unclear, "could have the day or the month first. Write dates as 2026-01-15");
  return times!;
}

/** A step of over half a day, against the way that the other rows go, has crossed midnight. */
function overMidnight(clocks: number[]): number[] {
  const steps = clocks.slice(1).map((clock, index) => clock - clocks[index]!);
  const direction = steps.filter((step) => step < 0).length > Math.max(1, steps.length / 2) ? -1 : 1;
  let days = 0;
  return clocks.map((clock, index) => {
    if (steps[index - 1]! * direction < -DAY_MS / 2) days += direction;
    return clock + days * DAY_MS;
  });
}
