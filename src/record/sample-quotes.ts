import { SAMPLE, unpackSample } from "./line-shape.js";

const HIDDEN = "[a row that quoted the sample]";

/** Long enough that a shipper's own words seldom match by chance. */
const PIECE = 20;
const FEWEST_LETTERS = 8;

/**
 * A shipper may print the lines that it handles, as when it cannot parse one. Returns a function that hides each row
 * of such output that has a marker or a piece of the sample. Without a sample it hides nothing.
 */
export function sampleHider(packed: string | undefined): (output: string) => string {
  if (packed === undefined) return (output) => output;
  const pieces = new Set<string>();
  const rows = unpackSample(packed).flatMap((line) => line.replace(SAMPLE.marker, "\n").split("\n"));
  for (const row of rows.map((each) => each.trim())) {
    for (let at = 0; at < row.length; at += PIECE) {
      const piece = row.slice(Math.max(0, Math.min(at, row.length - PIECE)), at + PIECE);
      if (piece.replace(/[^\p{L}\p{N}]/gu, "").length >= FEWEST_LETTERS) pieces.add(piece);
    }
  }
  const lengths = [...new Set(Array.from(pieces, (piece) => piece.length))];
  const quotes = (row: string): boolean => {
    for (let at = 0; at < row.length; at++) {
      if (lengths.some((length) => pieces.has(row.slice(at, at + length)))) return true;
    }
    return /tmk_[a-z]{8}/.test(row);
  };
  return (output) => output.replace(/.+/g, (row) => (quotes(row) ? HIDDEN : row));
}
