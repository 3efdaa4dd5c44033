import { CHANNEL_SECONDS } from "../analysis/channel-need.js";
import type { Finding, RunRecord } from "../record/run-record.js";
import type { RouteFigures, Stage } from "../record/stages.js";
import { formatBytes, formatCount, formatMs, formatPercent, plural } from "../record/units.js";
import type { Block, Table } from "./document.js";

const FINDINGS_SHOWN = 3;
const ROUTES_SHOWN = 5;

export function stageBlocks({ stages }: RunRecord): Block[] {
  if (!stages) return [];
  const { total, withinMs, missing } = stages;
  const cells = (stage: Stage, key: "typicalMs" | "slowestMs"): string[] => {
    const allMs = total.reduce((sum, each) => sum + each[key], 0);
    return [formatMs(stage[key]), allMs > 0 ? `${Math.round((100 * stage[key]) / allMs)}%` : "-"];
  };
  const table: Table = {
    kind: "table",
    title: `Where the time went, in ms, to within ${Number(withinMs.toPrecision(2))}`,
    columns: ["stage", "typical line", "share", "slowest 1%", "share"],
    textColumns: 1,
    rows: total.map((stage) => [stage.name, ...cells(stage, "typicalMs"), ...cells(stage, "slowestMs")]),
  };
  const items = missing.map(({ stage, cause }) => `${stage}: ${cause}`);
  return [
    ...(total.length > 0 ? [table] : []),
    ...(items.length > 0 ? [{ kind: "list", title: "Stages that cannot be shown alone", items } satisfies Block] : []),
  ];
}

/** Shown where lines had more than one way to go. */
export function routeTables({ routes, total, setup: { kafka } }: RunRecord): Table[] {
  if (!routes) return [];
  const table = (noun: string, count: number, imbalance: number, named: [string, RouteFigures][]): Table[] => {
    if (count < 2) return [];
    const slowest = named.toSorted(([, a], [, b]) => b.latencyMs.p99! - a.latencyMs.p99!).slice(0, ROUTES_SHOWN);
    const which = slowest.length < count ? `The slowest ${slowest.length} of ${plural(count, noun)}` : `By ${noun}`;
    return [
      {
        kind: "table",
        title: `${which}, latency in ms. The busiest took ${imbalance.toFixed(1)} times an even share`,
        columns: [noun, "lines", "share", "P50", "P99", "max"],
        textColumns: 1,
        rows: slowest.map(([name, { lines, latencyMs }]) => [
          name,
          formatCount(lines),
          formatPercent(lines / total.delivered),
          ...[latencyMs.p50, latencyMs.p99, latencyMs.max].map(formatMs),
        ]),
      },
    ];
  };
  const { partitions, partitionCount, brokers, imbalance } = routes;
  const where = (ids: number[]): string => (kafka.nodes > 1 ? ` on broker ${ids.join(", ")}` : "");
  return [
    ...table(
      "partition",
      Math.max(partitionCount, kafka.partitions),
      imbalance.partitions,
      partitions.map((route) => [`${route.partition}${where(route.brokers)}`, route]),
    ),
    ...table(
      "broker",
      Math.max(brokers.length, Math.min(kafka.nodes, kafka.partitions)),
      imbalance.brokers,
      brokers.map((route) => [String(route.broker), route]),
    ),
  ];
}

export function channelNote({ channelNeed }: RunRecord): Block[] {
  if (!channelNeed?.lines) return [];
  const { peakPerSecond, lines, bytes } = channelNeed;
  const peak = `${CHANNEL_SECONDS} s of the peak rate (${formatCount(peakPerSecond)} lines/s)`;
  const text = `To hold ${peak}, a channel needs room for ${plural(lines, "line")}: ${formatBytes(bytes)} of text.`;
  return [{ kind: "text", text }];
}

/** The first few in full, and the summaries of the rest. */
export function findingBlocks({ findings = [], phases }: RunRecord): Block[] {
  const isOnePhase = phases.filter(({ warmup }) => !warmup).length === 1;
  const shown = findings.map((finding) => ({ ...finding, summary: withShare(finding, isOnePhase) }));
  const rest = shown.splice(FINDINGS_SHOWN).map(({ summary }) => summary);
  return [
    ...(shown.length > 0 ? [{ kind: "findings", title: "Findings", findings: shown } satisfies Block] : []),
    ...(rest.length > 0
      ? [{ kind: "list", title: "More findings, in full with --json", items: rest } satisfies Block]
      : []),
  ];
}

function withShare({ summary, share, phase }: Finding, isOnePhase: boolean): string {
  if (share === undefined) return summary;
  const percent = share < 0.01 ? "under 1" : Math.round(share * 100);
  return `${summary} (${percent}% of the latency${phase === undefined || isOnePhase ? "" : ` in "${phase}"`})`;
}
