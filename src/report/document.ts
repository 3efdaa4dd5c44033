/** What the human formats render. Every string is plain text; each renderer escapes it for its own format. */
export type Document = Block[];

export type Tone = "good" | "bad" | "unsure";

export interface Table {
  kind: "table";
  title?: string;
  columns: string[];
  /** How many columns, from the left, hold text. The others hold figures. */
  textColumns: number;
  rows: string[][];
}

/** Values in order, evenly spaced. `marks` are the indexes that the text around it speaks of. */
export interface Series {
  kind: "series";
  title: string;
  values: number[];
  marks: number[];
  /** What the first and the last value belong to. */
  ends: [string, string];
  /** What each belongs to. */
  names?: string[];
}

export interface Axis {
  /** With its unit, such as "P99, ms". */
  label: string;
  /** `linear` by default, and it then includes zero. `time` is in seconds. */
  scale?: "linear" | "log" | "time";
  /** Fixes the ends, so that charts line up. */
  range?: [from: number, to: number];
  /** In place of round numbers. */
  ticks?: { at: number; label: string }[];
}

export interface Point {
  x: number;
  /** Null breaks the line. */
  y: number | null;
  /** Written beside the point. */
  label?: string;
  /** What to call its x under the pointer, in place of the number. */
  at?: string;
  tone?: Tone;
  /** Drawn as whiskers. */
  xInterval?: [low: number, high: number];
  yInterval?: [low: number, high: number];
}

export interface Trace {
  name: string;
  /** `line` by default. A line of a few points shows them too. */
  style?: "line" | "dashed" | "area" | "points";
  points: Point[];
}

/** A place or a stretch on the x axis. */
export interface Mark {
  kind: "phase" | "warm-up" | "fault" | "rotation" | "pause" | "shift";
  label: string;
  from: number;
  to?: number;
}

interface Axes {
  title: string;
  /** How to read it. */
  note?: string;
  x: Axis;
  y: Axis;
  marks?: Mark[];
}

/** Lines and scatters. */
export interface Plot extends Axes {
  kind: "plot";
  traces: Trace[];
  /** Level lines, such as a threshold. */
  limits?: { label: string; y: number }[];
  /** Half the height, for one of many. */
  small?: boolean;
}

/** `counts[column][row]` lines fell between those edges. */
export interface Heatmap extends Axes {
  kind: "heatmap";
  xEdges: number[];
  yEdges: number[];
  counts: number[][];
}

/** A bar for each row, stacked from one value for each part. */
export interface Bars {
  kind: "bars";
  title: string;
  note?: string;
  unit: string;
  parts: string[];
  rows: { label: string; values: number[] }[];
  /** Every bar is full, to compare how rows of very different sizes divide. */
  shares?: boolean;
  /** Each part is labelled with where it ends, and not with its length. */
  isRunning?: boolean;
}

/** Only HTML draws these. The other formats skip them, so figures that matter belong in a table too. */
export type Picture =
  | Plot
  | Heatmap
  | Bars
  /** The few figures that a reader came for. */
  | { kind: "tiles"; tiles: { label: string; value: string; unit?: string; tone?: Tone }[] }
  | { kind: "file"; title: string; text: string }
  /** Holds the blocks up to the next section or heading. A folded one opens on a click, and in print. */
  | { kind: "section"; text: string; folded?: boolean };

/** Ranked. HTML puts them under the verdict. */
export interface Findings {
  kind: "findings";
  title: string;
  findings: { summary: string; evidence: string; remedy: string }[];
}

export type Prose =
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string }
  | { kind: "list"; title?: string; items: string[] }
  | { kind: "verdict"; tone: Tone; word: string; reasons: string[] }
  /** Each line starts with `-` or `+`. */
  | { kind: "diff"; title: string; lines: string[] }
  | Findings
  | Series
  | Table;

export type Block = Prose | Picture;

const PICTURES: Record<Picture["kind"], true> = {
  plot: true,
  heatmap: true,
  bars: true,
  tiles: true,
  file: true,
  section: true,
};

export function isProse(block: Block): block is Prose {
  return !(block.kind in PICTURES);
}

/** Nothing, if it would be empty. */
export function section(text: string, blocks: Block[], folded = false): Block[] {
  return blocks.length > 0 ? [{ kind: "section", text, folded }, ...blocks] : [];
}
