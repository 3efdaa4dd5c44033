import { CUSTOM, probeKind, probeLabel, splitSeries } from "../record/probe.js";
import type { RunRecord } from "../record/run-record.js";
import { formatMetric } from "../record/units.js";
import type { Block } from "./document.js";

/** The few that a first look needs. The record has all the others. */
const SHOWN = ["cpu", "cpuPerMillion", "memory", "gcPause", "heapAfterGc", "channelFill", "brokerCpu", "roundTrip"];
/** These are worth a row only from this size up. */
const TROUBLE = { fullGcPerMinute: Number.MIN_VALUE, throttled: 1, brokerThrottled: 1, machineThrottled: 1, steal: 1 };
const ASKED_FOR = [CUSTOM, "groupLag", "groupCatchUp"];
/** More phases than this would not fit beside each other, and the total stands for them. */
const MOST_COLUMNS = 5;

export function probeBlocks(record: RunRecord): Block[] {
  const missing = record.repeats.flatMap((repeat) => repeat.probes?.missing ?? []);
  const items = [...new Set(missing.map(({ probe, cause }) => `${probe}: ${cause}`))];
  return [
    ...probeTable(record),
    ...(items.length > 0 ? [{ kind: "list" as const, title: "Missing probes", items }] : []),
  ];
}

function probeTable({ total, phases, repeats }: RunRecord): Block[] {
  const { probes = {} } = total;
  const names = [
    ...SHOWN.filter((name) => name in probes),
    ...Object.entries(TROUBLE).flatMap(([name, least]) => ((probes[name] ?? 0) >= least ? name : [])),
    ...Object.keys(probes).filter((name) => splitSeries(name).instance && ASKED_FOR.includes(splitSeries(name).kind)),
  ];
  if (names.length === 0) return [];
  const measured = phases.filter(({ warmup }) => !warmup);
  const scopes = [
    ...(measured.length > 1 && measured.length <= MOST_COLUMNS ? measured : []),
    { ...total, name: "total" },
  ];
  const rows = names.map((name) => {
    const unit = probeKind(name)?.unit ?? repeats[0]?.probes?.series[name]?.unit ?? "";
    const cells = scopes.map((scope) => formatMetric({ unit }, scope.probes?.[name] ?? null));
    return [[probeLabel(name), unit].filter(Boolean).join(", "), ...cells];
  });
  return [{ kind: "table", columns: ["probe", ...scopes.map(({ name }) => name)], textColumns: 1, rows }];
}
