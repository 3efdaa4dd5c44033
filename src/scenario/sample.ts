import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { SAMPLE } from "../record/line-shape.js";
import { formatBytes } from "../record/units.js";
import { LIMITS } from "./limits.js";
import { placeMarker } from "./sample-marker.js";

export interface SampleRules {
  /** What a line starts with. Any other row goes on the line before it. */
  firstLine?: RegExp;
  /** The marker goes straight after its first match. */
  markAfter?: RegExp;
}

const PLACEHOLDER = "{{marker}}";
const STARTS_WITH_TIME = /^[[<]?(\d|[A-Z][a-z]{2} [ \d]\d )/;
const GOES_ON = /^(\s|Caused by:|Traceback \(|[}\]],?\s*$|[\w.$]*\w(Exception|Error)(:|$))/;

/** A sample's lines, each with the place of its marker. No message quotes them. */
export function readSample(path: string, { firstLine, markAfter }: SampleRules): string[] {
  const rows = readRows(path);
  if (rows.length === 0) throw new Error(`${path} has no lines.`);
  // Where lines start with their time, whatever does not is part of the line before.
  const flush = rows.filter(({ text }) => !GOES_ON.test(text));
  const isTimed = flush.filter(({ text }) => STARTS_WITH_TIME.test(text)).length > flush.length * 0.9;
  const starts = (text: string): boolean =>
    firstLine?.test(text) ?? (isTimed ? STARTS_WITH_TIME.test(text) : flush.length === 0 || !GOES_ON.test(text));
  if (!rows.some(({ text }) => starts(text))) throw new Error(`firstLine matches no line of ${path}.`);

  const lines: typeof rows = [];
  for (const row of rows) {
    if (lines.length === 0 || starts(row.text)) lines.push({ ...row });
    else lines.at(-1)!.text += `\n${row.text}`;
  }
  return lines.map(({ text, number }) => {
    const where = `Line ${number} of ${path}`;
    if (Buffer.byteLength(text) > LIMITS.lineBytes)
      throw new Error(`${where} is over ${formatBytes(LIMITS.lineBytes)}.`);
    if (text.includes(PLACEHOLDER)) return text.replace(PLACEHOLDER, SAMPLE.marker);
    if (!markAfter) return placeMarker(text);
    const match = markAfter.exec(text);
    if (!match) throw new Error(`${where} does not match markAfter. Widen the pattern, or remove the line.`);
    const end = match.index + match[0].length;
    return text.slice(0, end) + SAMPLE.marker + text.slice(end);
  });
}

function readRows(path: string): { text: string; number: number }[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(`Cannot read ${path}: there is no such file.`);
  if (stats.size > LIMITS.sampleBytes) {
    throw new Error(
      `${path} is over the limit of ${formatBytes(LIMITS.sampleBytes)}. Cut it down, as with head -n 10000.`,
    );
  }
  const bytes = readFileSync(path);
  const rows = legacyHookDecode(bytes, "utf-8")
    .split(/\r*\n|\r/)
    .map((text, index) => ({ text, number: index + 1 }));
  const unreadable = isUtf8(bytes) ? [SAMPLE.separator, SAMPLE.marker] : [SAMPLE.separator, SAMPLE.marker, "\uFFFD"];
  const bad = rows.find(({ text }) => unreadable.some((character) => text.includes(character)));
  if (bad) throw new Error(`Line ${bad.number} of ${path} is not UTF-8 text. Unpack the file, or save it as UTF-8.`);
  return rows.filter(({ text }) => text.trim() !== "");
}
