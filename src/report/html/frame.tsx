import type { ComponentChildren, VNode } from "preact";
import type { Axis, Mark } from "../document.js";
import { percent, type Scale, SIZE } from "./scale.js";

/** With more ticks than this, a phone shows every other one. */
const PHONE_TICKS = 5;

const MOST_FAULTS_NAMED = 3;

/** What the script shows under the pointer: for each place on the x axis, its name and then each trace's value. */
export type Readout = [place: number, ...texts: string[]][];

interface FrameProps {
  title: string;
  note?: string;
  x: Axis;
  y: Axis;
  across: Scale;
  up: Scale;
  marks?: Mark[];
  small?: boolean;
  legend: ComponentChildren;
  /** SVG, with y running upwards. */
  drawing: ComponentChildren;
  labels?: ComponentChildren;
  readout?: Readout;
}

/** What plots and heatmaps share: the caption, the axes and the marks. */
export function Frame(props: FrameProps): VNode {
  const { title, note, x, y, across, up, marks = [], small, legend, drawing, labels, readout } = props;

  const hasPhases = !small && marks.some((mark) => isPhase(mark) && mark.to !== undefined);
  const grid = [
    ...up.ticks.map(({ at }) => `M0 ${up.place(at)}H${SIZE}`),
    ...(x.scale === "time" ? [] : across.ticks.map(({ at }) => `M${across.place(at)} 0V${SIZE}`)),
  ].join("");
  return (
    <figure class={small ? "small" : undefined} data-axis={x.scale === "time" ? x.range?.join() : undefined}>
      <figcaption>
        <h3>
          {title} {!title.includes(y.label) && <small>{y.label}</small>}
        </h3>
        <span class="legend">
          <b class="at" />
          {legend}
          {!small && keysOf(marks)}
        </span>
      </figcaption>
      <div class={`frame${hasPhases ? " phased" : ""}`} data-readout={readout && packed(readout)}>
        {marks.map((mark) => (
          <MarkView mark={mark} across={across} isNamed={!small} />
        ))}
        <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" role="img" aria-label={title}>
          <g transform={`matrix(1 0 0 -1 0 ${SIZE})`}>
            {grid && <path class="grid" d={grid} />}
            {drawing}
          </g>
        </svg>
        {up.ticks.map(({ at, label }) => (
          <span class="y" style={{ bottom: percent(up.place(at)) }}>
            {label}
          </span>
        ))}
        {across.ticks.map(({ at, label }, index, { length }) => {
          const place = across.place(at);
          // Those at the ends lean inwards, so that none sticks out of the page.
          const lean = place > 0.96 * SIZE ? " last" : place < 0.04 * SIZE && label.length > 6 ? " first" : "";
          const isMinor = index % Math.ceil(length / PHONE_TICKS) > 0;
          return (
            <span class={`x${lean}${isMinor ? " minor" : ""}`} style={{ left: percent(place) }}>
              {label}
            </span>
          );
        })}
        {labels}
      </div>
      {x.label && !small && <p class="axis">{x.label}</p>}
      {note && <p class="note">{note}</p>}
    </figure>
  );
}

/** A third of the size of JSON, each of whose quotes takes six bytes in an attribute. */
function packed(readout: Readout): string {
  return readout.map((row) => row.map((cell) => String(cell).replace(/[|;]/g, " ")).join("|")).join(";");
}

function isPhase({ kind }: Mark): boolean {
  return kind === "phase" || kind === "warm-up";
}

/** Phases are named above the chart, and other marks here. */
function keysOf(marks: Mark[]): VNode[] {
  const faults = [...new Set(marks.filter(({ kind }) => kind === "fault").map(({ label }) => label))];
  const fault = faults.length > MOST_FAULTS_NAMED ? "faults" : faults.join(", ");
  return Object.entries({ fault, rotation: "rotation", pause: "GC pause", shift: "shift" })
    .filter(([kind]) => marks.some((mark) => mark.kind === kind))
    .map(([kind, name]) => <span class={`key ${kind}`}>{name}</span>);
}

function MarkView({ mark, across, isNamed }: { mark: Mark; across: Scale; isNamed: boolean }): VNode {
  const { kind, label, from, to } = mark;
  const left = across.place(from);
  const width = to === undefined ? undefined : percent(across.place(to) - left);
  return (
    <div class={`mark ${kind}`} style={{ left: percent(left), width }} title={isNamed ? label : undefined}>
      {isNamed && isPhase(mark) && <span>{label}</span>}
    </div>
  );
}
