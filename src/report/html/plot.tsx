import { area, line } from "d3-shape";
import type { VNode } from "preact";
import type { Plot, Point, Trace } from "../document.js";
import { Frame, type Readout } from "./frame.js";
import { formatNumber, percent, type Scale, SIZE, scaleOf } from "./scale.js";

export const COLOURS = 8;
/** Lines of no more points than this show them. */
const FEW_POINTS = 40;
/** A label's size on a phone, where there is least room, in the chart's units. */
const LABEL = { letter: 20, height: 62 };

interface Scales {
  across: Scale;
  up: Scale;
}

type Drawn = Point & { y: number };

function isDrawn(point: Point): point is Drawn {
  return point.y !== null && Number.isFinite(point.y) && Number.isFinite(point.x);
}

export function PlotView(plot: Plot): VNode {
  const { x, y, traces, limits = [], small } = plot;
  const points = traces.flatMap((trace) => trace.points.filter(isDrawn));
  const across = scaleOf(
    x,
    points.flatMap((point) => [point.x, ...(point.xInterval ?? [])]),
    7,
  );
  const heights = [
    ...points.flatMap((point) => [point.y, ...(point.yInterval ?? [])]),
    ...limits.map((limit) => limit.y),
  ];
  const up = scaleOf(y, heights, small ? 2 : 5);
  const scales = { across, up };
  const isSparse = x.scale !== "time" && traces.every((trace) => trace.points.length <= FEW_POINTS);
  const isScatter = traces.every(({ style }) => style === "points") && x.scale !== "time";
  return (
    <Frame
      {...plot}
      {...scales}
      legend={traces.map(({ name }, index) => (
        <span class={name ? `key c${index % COLOURS}` : undefined}>
          {name} <b class="value" />
        </span>
      ))}
      drawing={[
        limits.map((limit) => <path class="limit" d={`M0 ${up.place(limit.y)}H${SIZE}`} />),
        traces.map((trace, index) => (
          <TraceView trace={trace} colour={index % COLOURS} isSparse={isSparse} {...scales} />
        )),
      ]}
      labels={[
        limits.map((limit) => (
          <span class="label limit" style={{ bottom: percent(up.place(limit.y)) }}>
            {limit.label}
          </span>
        )),
        labelsOf(points, scales),
      ]}
      readout={isScatter ? undefined : readoutOf(traces, across)}
    />
  );
}

function TraceView({
  trace: { style = "line", points },
  colour,
  isSparse,
  across,
  up,
}: { trace: Trace; colour: number; isSparse: boolean } & Scales): VNode {
  const [placeX, placeY] = [(point: Point) => across.place(point.x), (point: Point) => up.place(point.y!)];

  const whiskers = (point: Drawn): string =>
    (point.xInterval
      ? `M${across.place(point.xInterval[0])} ${placeY(point)}H${across.place(point.xInterval[1])}`
      : "") +
    (point.yInterval ? `M${placeX(point)} ${up.place(point.yInterval[0])}V${up.place(point.yInterval[1])}` : "");
  const isAlone = (index: number): boolean =>
    ![points[index - 1], points[index + 1]].some((each) => each && isDrawn(each));
  const isDotted = style === "points" || (style === "line" && isSparse);
  const dotted = points.filter((point, index): point is Drawn => isDrawn(point) && (isDotted || isAlone(index)));
  return (
    <g class={`c${colour}`}>
      {style === "area" && <path class="area" d={area(placeX, up.place(0), placeY).defined(isDrawn)(points) ?? ""} />}
      {style !== "points" && (
        <path
          class={`line ${style === "dashed" ? style : ""}`}
          d={line(placeX, placeY).defined(isDrawn)(points) ?? ""}
        />
      )}
      {[...new Set(dotted.map(({ tone }) => tone))].map((tone) => {
        const own = dotted.filter((point) => point.tone === tone);
        return (
          <g class={tone}>
            <path class="whiskers" d={own.map(whiskers).join("")} />
            <path
              class={style === "points" && isSparse ? "dots large" : "dots"}
              d={own.map((point) => `M${placeX(point)} ${placeY(point)}h0`).join("")}
            />
          </g>
        );
      })}
    </g>
  );
}

/** Each goes above its point, on the side that has room, or else in the nearest free row, with a line to it. */
function labelsOf(points: Drawn[], { across, up }: Scales): VNode[] {
  const taken: { from: number; to: number; bottom: number }[] = [];
  return points.flatMap(({ x, y, label }) => {
    if (!label) return [];
    const [left, width] = [across.place(x), label.length * LABEL.letter];
    const isLeftward = left > SIZE / 2;
    const [from, to] = isLeftward ? [left - width, left] : [left, left + width];
    const rows = [0, -1.3, 1, -2.3, 2, -3.3, 3].map((row) => up.place(y) + row * LABEL.height);
    const isFree = (bottom: number): boolean =>
      bottom >= 0 &&
      bottom <= SIZE &&
      !taken.some((other) => other.from < to && from < other.to && Math.abs(other.bottom - bottom) < LABEL.height - 1);
    const bottom = rows.find(isFree) ?? rows[0]!;
    taken.push({ from, to, bottom });
    const side = isLeftward
      ? { right: percent(SIZE - left), maxWidth: percent(left) }
      : { left: percent(left), maxWidth: percent(SIZE - left) };
    const [low, high] = [up.place(y), bottom + LABEL.height / 2].sort((a, b) => a - b) as [number, number];
    const leader = { left: percent(left), bottom: percent(low), height: percent(high - low) };
    return [
      ...(bottom === rows[0] ? [] : [<i class="leader" style={leader} />]),
      <span class="label" style={{ ...side, bottom: percent(bottom) }}>
        {label}
      </span>,
    ];
  });
}

function readoutOf(traces: Trace[], across: Scale): Readout {
  const rows = new Map<number, Readout[number]>();
  for (const [index, { points }] of traces.entries()) {
    for (const { x, y, at } of points.filter(isDrawn)) {
      const place = across.place(x);
      const row = rows.getOrInsertComputed(place, () => [place, at ?? across.format(x), ...traces.map(() => "")]);
      row[index + 2] = formatNumber(y);
    }
  }
  return [...rows.values()];
}
