import { sum } from "../../analysis/statistics.js";
import type { LatencyMs, RunRecord } from "../../record/run-record.js";
import { STAGES, type Stage } from "../../record/stages.js";
import { formatCount, formatPercent, plural } from "../../record/units.js";
import type { Bars } from "../document.js";

const MOST_BARS = 16;

/** Two bars for each set of stages. A bar has nothing for a stage that its run could not tell apart. */
export function stageBars(sets: { name: string; stages: Stage[] }[]): Bars[] {
  const filled = sets.filter(({ stages }) => stages.length > 0).slice(0, MOST_BARS / 2);
  const parts = [...new Set(filled.flatMap(({ stages }) => stages.map(({ name }) => name)))];
  const rows = filled.flatMap(({ name, stages }) =>
    (["typicalMs", "slowestMs"] as const).map((lines) => ({
      label: `${name && `${name}, `}${lines === "typicalMs" ? "typical lines" : "slowest 1%"}`,
      values: parts.map((part) => stages.find((stage) => stage.name === part)?.[lines] ?? 0),
    })),
  );
  const note = `${parts.map((part) => `${part[0]!.toUpperCase()}${part.slice(1)}: ${STAGES[part]}.`).join(" ")} Each bar is drawn to its own total.`;
  return rows.length > 0
    ? [{ kind: "bars", title: "Latency by stage", unit: "ms", parts, rows, shares: true, note }]
    : [];
}

interface Route {
  name: string;
  lines: number;
  latencyMs: Pick<LatencyMs, "p50" | "p99">;
  trouble?: string;
}

export function routeBars({ streams, routes }: RunRecord): Bars[] {
  const byStream = streams.map(({ name, delivered, lost, pending, latencyMs }) => ({
    name,
    lines: delivered,
    latencyMs,
    trouble: lost + pending > 0 ? `${formatCount(lost + pending)} missing` : undefined,
  }));
  const lines = sum(streams.map(({ delivered }) => delivered));
  const byPartition = routes?.partitions.map((each) => ({ ...each, name: `partition ${each.partition}` })) ?? [];
  const byBroker = routes?.brokers.map((each) => ({ ...each, name: `broker ${each.broker}` })) ?? [];
  return [
    ...barsOf("stream", byStream, lines),
    ...barsOf("partition", byPartition, lines, routes?.partitionCount),
    ...(byBroker.length > 1 ? barsOf("broker", byBroker, lines) : []),
  ];
}

function barsOf(noun: string, routes: Route[], allLines: number, count = routes.length): Bars[] {
  if (allLines === 0 || routes.length === 0) return [];
  const worstFirst = (a: Route, b: Route): number =>
    Number(Boolean(b.trouble)) - Number(Boolean(a.trouble)) || (b.latencyMs.p99 ?? 0) - (a.latencyMs.p99 ?? 0);
  const shown = count > MOST_BARS ? routes.toSorted(worstFirst).slice(0, MOST_BARS) : routes;
  const rows = shown.map(({ name, lines, latencyMs: { p50, p99 }, trouble }) => ({
    label: `${name} (${[formatPercent(lines / allLines), trouble].filter(Boolean).join(", ")})`,
    values: [p50 ?? 0, (p99 ?? 0) - (p50 ?? 0)],
  }));
  const which = shown.length < count ? `The worst ${shown.length} of ${plural(count, noun)}. ` : "";
  const note = `${which}In brackets, its share of the lines.`;
  return [
    { kind: "bars", title: `Latency by ${noun}`, unit: "ms", parts: ["P50", "P99"], isRunning: true, rows, note },
  ];
}
