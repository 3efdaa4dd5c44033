import type { ComponentChildren, VNode } from "preact";
import type { Block, Findings, Plot, Series, Table, Tone } from "../document.js";
import { BarsView } from "./bars.js";
import { HeatmapView } from "./heatmap.js";
import { PlotView } from "./plot.js";

const CELL_TONES = new Map<string, Tone>([
  ["pass", "good"],
  ["improvement", "good"],
  ["fail", "bad"],
  ["regression", "bad"],
  ["inconclusive", "unsure"],
  ["partial", "unsure"],
]);

export function BlockView({ block }: { block: Block }): VNode {
  switch (block.kind) {
    case "heading": {
      const [name, detail] = block.text.split(/: (.*)/s);
      return (
        <header>
          <h1>{name}</h1>
          {detail && <p>{detail}</p>}
        </header>
      );
    }
    case "section":
      return <h2>{block.text}</h2>;
    case "text":
      return <p class="text">{block.text}</p>;
    case "list":
      return (
        <Titled title={block.title}>
          <List items={block.items} />
        </Titled>
      );
    case "verdict":
      return (
        <div class={`verdict ${block.tone}`}>
          <strong>{block.word}</strong>
          <List items={block.reasons} />
        </div>
      );
    case "findings":
      return <FindingsView {...block} />;
    case "tiles":
      return (
        <dl class="tiles">
          {block.tiles.map(({ label, value, unit, tone }) => (
            <div>
              <dt>{label}</dt>
              <dd class={tone}>
                {value} <small>{unit}</small>
              </dd>
            </div>
          ))}
        </dl>
      );
    case "diff":
      return (
        <Titled title={block.title}>
          <pre>{block.lines.map((line) => (line[0] === "+" ? <ins>{line}</ins> : <del>{line}</del>))}</pre>
        </Titled>
      );
    case "file":
      return (
        <Titled title={block.title}>
          <pre>{block.text}</pre>
        </Titled>
      );
    case "table":
      return <TableView {...block} />;
    case "series":
      return <PlotView {...plotOf(block)} />;
    case "plot":
      return <PlotView {...block} />;
    case "heatmap":
      return <HeatmapView {...block} />;
    case "bars":
      return <BarsView {...block} />;
  }
}

function Titled({ title, children }: { title?: string; children: ComponentChildren }): VNode {
  return (
    <div class="block">
      {title && <h3>{title}</h3>}
      {children}
    </div>
  );
}

function List({ items }: { items: string[] }): VNode | null {
  return items.length > 0 ? (
    <ul>
      {items.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  ) : null;
}

function FindingsView({ title, findings }: Findings): VNode {
  return (
    <Titled title={title}>
      <ol class="findings">
        {findings.map(({ summary, evidence, remedy }) => (
          <li>
            <strong>{summary}</strong>
            <p>{evidence}</p>
            <p class="remedy">{remedy}</p>
          </li>
        ))}
      </ol>
    </Titled>
  );
}

function TableView({ title, columns, textColumns, rows }: Table): VNode {
  const classOf = (text: string, column: number): string | undefined =>
    [column >= textColumns && "figure", column > 0 && CELL_TONES.get(text)].filter(Boolean).join(" ") || undefined;
  return (
    <Titled title={title}>
      <div class="scroll">
        <table>
          <thead>
            <tr>
              {columns.map((text, column) => (
                <th class={classOf("", column)}>{text}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells) => (
              <tr>
                {cells.map((text, column) => (
                  <td class={classOf(text, column)}>{column < textColumns ? <span>{text}</span> : text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Titled>
  );
}

function plotOf({ title, values, marks, ends, names }: Series): Plot {
  const last = values.length - 1;
  const ticks = ends.map((label, end) => ({ at: end * last, label }));
  const margin = Math.max(0.1, last / 100);
  return {
    kind: "plot",
    title,
    x: { label: "", range: [-margin, last + margin], ticks },
    y: { label: "" },
    traces: [{ name: "", points: values.map((y, x) => ({ x, y, at: names?.[x] })) }],
    marks: marks.map((at) => ({ kind: "shift", label: "shift", from: at - 0.5 })),
  };
}
