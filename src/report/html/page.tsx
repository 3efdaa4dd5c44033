import { createHash } from "node:crypto";
import type { VNode } from "preact";
import { render } from "preact-render-to-string";
import type { Block, Document } from "../document.js";
import { printable } from "../terminal.js";
import { BlockView } from "./blocks.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

/** The page may load nothing, and run no script but its own. */
const POLICY = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`;

/** One file that needs no network. The charts are drawn here, so the script adds only the read-out under the pointer. */
export function renderHtml(document: Document): string {
  const title = document.find((block) => block.kind === "heading")?.text;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>{title ? `${title} - Tailmark` : "Tailmark"}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <main>
          <p class="brand">Tailmark</p>
          {splitAt(document, "heading").map((blocks) => (
            <article>{splitAt(blocks, "section").map(sectionOf)}</article>
          ))}
        </main>
        <script dangerouslySetInnerHTML={{ __html: SCRIPT }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${printable(render(page))}\n`;
}

function splitAt(blocks: Block[], kind: Block["kind"]): Block[][] {
  const parts: Block[][] = [];
  for (const block of blocks) {
    if (block.kind === kind || parts.length === 0) parts.push([]);
    parts.at(-1)!.push(block);
  }
  return parts;
}

function sectionOf(blocks: Block[]): VNode {
  const [head, ...body] = blocks.map((block) => <BlockView block={block} />);
  const isFolded = blocks[0]!.kind === "section" && blocks[0]!.folded;
  return isFolded ? (
    <details>
      <summary>{head}</summary>
      {body}
    </details>
  ) : (
    <section>
      {head}
      {body}
    </section>
  );
}
