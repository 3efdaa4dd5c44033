import { styleText } from "node:util";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { drawChart } from "./chart.js";
import { type Document, isProse, type Prose, type Table } from "./document.js";

export interface Terminal {
  columns: number;
  colour: boolean;
}

type Style = "bold" | "dim" | "green" | "red" | "yellow";

const TONES = { good: "green", bad: "red", unsure: "yellow" } as const;
const GAP = "  ";

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  return { columns: (stream.isTTY && stream.columns) || 80, colour: Boolean(stream.isTTY) && stream.hasColors() };
}

export function renderTerminal(document: Document, terminal: Terminal): string {
  return `${document
    .filter(isProse)
    .map((block) => renderBlock(block, terminal).join("\n"))
    .join("\n\n")}\n`;
}

/** Labels and a pipeline's own words must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

function renderBlock(block: Prose, terminal: Terminal): string[] {
  const paint = (style: Style, text: string): string =>
    terminal.colour ? styleText(style, text, { validateStream: false }) : text;
  const wrap = (text: string, indent = 0): string => wrapAnsi(printable(text), terminal.columns - indent);
  const bullet = (text: string): string => `  - ${wrap(text, 4).replaceAll("\n", "\n    ")}`;
  // A row that is too long even so goes on below, indented, instead of wherever the terminal breaks it.
  const fit = (row: string): string =>
    stringWidth(row) <= terminal.columns
      ? row
      : wrapAnsi(row, terminal.columns - 4, { hard: true, trim: false }).replaceAll("\n", "\n    ");
  const title = "title" in block && block.title ? [paint("bold", wrap(block.title))] : [];
  switch (block.kind) {
    case "heading":
      return [paint("bold", wrap(block.text))];
    case "text":
      return [wrap(block.text)];
    case "list":
      return [...title, ...block.items.map(bullet)];
    case "verdict":
      return [paint("bold", paint(TONES[block.tone], block.word)), ...block.reasons.map(bullet)];
    case "diff":
      return [
        ...title,
        ...block.lines.map((line) => paint(line[0] === "+" ? "green" : "red", fit(`  ${printable(line)}`))),
      ];
    case "findings":
      return [
        ...title,
        ...block.findings.flatMap(({ summary, evidence, remedy }, index) =>
          [paint("bold", wrap(summary, 5)), wrap(evidence, 5), wrap(remedy, 5)].map(
            (text, line) => (line === 0 ? `${index + 1}. ` : "").padStart(5) + text.replaceAll("\n", "\n     "),
          ),
        ),
      ];
    case "series":
      return [...title, ...drawChart(block, terminal.columns).map(printable).map(fit)];
    case "table":
      return [
        ...title,
        ...layOut(block, terminal.columns).flatMap(([head = "", ...body]) => [
          paint("dim", fit(head)),
          ...body.map(fit),
        ]),
      ];
  }
}

/** A figure is never cut. Columns that do not fit continue below, beside the first column again. */
function layOut(table: Table, width: number): string[][] {
  const lines = [table.columns, ...table.rows].map((row) => row.map((cell) => printable(cell).replaceAll("\n", " ")));
  const widths = table.columns.map((_, column) =>
    lines.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0),
  );
  const groups = [[0]];
  let used = widths[0]!;
  for (let column = 1; column < widths.length; column++) {
    const needed = GAP.length + widths[column]!;
    if (used + needed > width && groups.at(-1)!.length > 1) {
      groups.push([0]);
      used = widths[0]!;
    }
    groups.at(-1)!.push(column);
    used += needed;
  }
  const pad = (cell: string, column: number): string => {
    const space = " ".repeat(widths[column]! - stringWidth(cell));
    return column < table.textColumns ? cell + space : space + cell;
  };
  return groups.map((group) =>
    lines.map((row) =>
      group
        .map((column) => pad(row[column] ?? "", column))
        .join(GAP)
        .trimEnd(),
    ),
  );
}
