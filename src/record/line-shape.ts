/** A size for each of some quantiles from 0 to 1. Between two of them, sizes rise in a constant ratio. */
export type Sizes = [quantile: number, bytes: number][];

export type LineFormat = "text" | "json" | "access";

/** Lines that Tailmark makes up. */
export interface MadeUpLines {
  format: LineFormat;
  sizes: Sizes;
  /** The share of lines with text outside ASCII. */
  nonAscii?: number;
  /** The share of lines that carry a stack trace, and the bytes that it adds. */
  stackTraces?: { share: number; bytes: number };
  /** One line in `every` of each stream is this large instead. */
  giants?: { every: number; bytes: number };
}

/** The user's own lines. Their text stays out of the record; the digest covers it, and where the markers go. */
export interface SampledLines {
  format: "sample";
  digest: string;
  lines: number;
}

export type LineShape = MadeUpLines | SampledLines;

/** The shortest line of each format that has room for a marker. */
export const SHORTEST_BYTES: Record<LineFormat, number> = { text: 64, json: 96, access: 160 };

/** In a sample's text, once prepared: what stands between two lines, and where a marker goes. */
export const SAMPLE = { separator: "\0", marker: "\uFFFF" } as const;

/** `count` sizes, ascending, that stand for the whole distribution. */
export function spreadSizes(sizes: Sizes, count: number): number[] {
  return Array.from({ length: count }, (_, index) => {
    const quantile = (index + 0.5) / count;
    const above = sizes.findIndex(([each]) => each >= quantile);
    const [[from, least], [to, most]] = [sizes[above - 1]!, sizes[above]!];
    return Math.round(least * (most / least) ** ((quantile - from) / (to - from)));
  });
}

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A sample as a plan carries it: packed, so that nothing that looks through a plan takes the user's words for its own. */
export function packSample(lines: readonly string[]): string {
  return Buffer.from(lines.join(SAMPLE.separator)).toString("base64");
}

export function unpackSample(packed: string): string[] {
  return Buffer.from(packed, "base64").toString().split(SAMPLE.separator);
}
