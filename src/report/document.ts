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
}

export type Block =
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string }
  | { kind: "list"; title?: string; items: string[] }
  | { kind: "verdict"; tone: Tone; word: string; reasons: string[] }
  /** Each line starts with `-` or `+`. */
  | { kind: "diff"; title: string; lines: string[] }
  | Series
  | Table;
