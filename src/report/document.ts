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

export type Block =
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string }
  | { kind: "list"; title?: string; items: string[] }
  | { kind: "verdict"; tone: Tone; word: string; reasons: string[] }
  | Table;
