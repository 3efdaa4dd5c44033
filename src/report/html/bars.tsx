import type { VNode } from "preact";
import { sum } from "../../analysis/statistics.js";
import type { Bars } from "../document.js";
import { COLOURS } from "./plot.js";
import { formatNumber } from "./scale.js";

export function BarsView({ title, note, unit, parts, rows, shares, isRunning }: Bars): VNode {
  const lengthOf = (values: number[]): number => sum(values.map((value) => Math.max(0, value)));
  const longest = Math.max(...rows.map(({ values }) => lengthOf(values)));
  return (
    <figure>
      <figcaption>
        <h3>
          {title} <small>{unit}</small>
        </h3>
        <span class="legend">
          {parts.map((part, index) => (
            <span class={`key c${index % COLOURS}`}>{part}</span>
          ))}
        </span>
      </figcaption>
      <div class="bars">
        {rows.map(({ label, values }) => (
          <>
            <span class="name">{label}</span>
            <span class="bar">
              {values.map((value, index) => {
                const share = Math.max(0, value) / ((shares ? lengthOf(values) : longest) || 1);
                const figure = formatNumber(isRunning ? sum(values.slice(0, index + 1)) : value);
                return (
                  <i
                    class={`c${index % COLOURS}`}
                    style={{ width: `${(100 * share).toFixed(2)}%` }}
                    title={`${parts[index]}: ${figure} ${unit}`}
                  >
                    <span>{figure}</span>
                  </i>
                );
              })}
            </span>
            <b>{formatNumber(sum(values))}</b>
          </>
        ))}
      </div>
      {note && <p class="note">{note}</p>}
    </figure>
  );
}
