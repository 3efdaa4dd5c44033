import { drawChart } from "./chart.js";
import { type Document, isProse, type Prose } from "./document.js";

const CHART_COLUMNS = 80;

export function renderMarkdown(document: Document): string {
  return `${document.filter(isProse).map(renderBlock).join("\n\n")}\n`;
}

/** Users' text must not become markup, a link, a table's edge or a mention in a pull request. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .trim()
    .replace(/[\\`*_[\]<|~&#$]|(?<!-)>|:(?=\S)|(?<=www)\./gi, "\\$&")
    .replace(/^(?:[-+=](?=[-+= ]|$)|\d+[.)](?= |$))/, (start) => `${start.slice(0, -1)}\\${start.at(-1)}`)
    .replaceAll("@", "@&#8203;");
}

function fenced(language: string, lines: string[]): string {
  const body = lines.map((line) => line.replace(/[^\P{Cc}\t]/gu, " ")).join("\n");
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

function renderBlock(block: Prose): string {
  const titled = (body: string): string =>
    ["title" in block && block.title && `**${escaped(block.title)}**`, body].filter(Boolean).join("\n\n");
  const bullets = (items: string[]): string => items.map((item) => `- ${escaped(item)}`).join("\n");
  const row = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  switch (block.kind) {
    case "heading":
      return `### ${escaped(block.text)}`;
    case "text":
      return escaped(block.text);
    case "list":
      return titled(bullets(block.items));
    case "verdict":
      return `**${escaped(block.word)}**\n\n${bullets(block.reasons)}`.trimEnd();
    case "diff":
      return titled(fenced("diff", block.lines));
    case "findings":
      return titled(
        block.findings
          .map(
            ({ summary, evidence, remedy }, index) =>
              `${index + 1}. **${escaped(summary)}** ${escaped(evidence)} ${escaped(remedy)}`,
          )
          .join("\n"),
      );
    case "series":
      return titled(fenced("text", drawChart(block, CHART_COLUMNS)));
    case "table":
      return titled(
        [
          row(block.columns.map(escaped)),
          row(block.columns.map((_, column) => (column < block.textColumns ? "---" : "---:"))),
          ...block.rows.map((cells) => row(cells.map(escaped))),
        ].join("\n"),
      );
  }
}
