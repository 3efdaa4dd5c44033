import type { FaultEffect, FaultRecord } from "../record/fault.js";
import type { RunRecord } from "../record/run-record.js";
import { formatBytes, formatCount, formatDuration, formatMs, plural } from "../record/units.js";
import type { Table } from "./document.js";

function faultsOf({ repeats }: RunRecord): FaultRecord[] {
  return repeats.flatMap(({ faults = [] }, index) =>
    faults.map((fault) => (repeats.length > 1 ? { ...fault, name: `${fault.name} (repeat ${index + 1})` } : fault)),
  );
}

function recovery({ recoveryMs, normalMs }: FaultEffect): string {
  if (recoveryMs === null) return normalMs === null ? "unknown" : "not seen";
  return recoveryMs === 0 ? "at once" : formatDuration(Math.max(1000, recoveryMs));
}

export function faultTable(record: RunRecord): Table[] {
  const rows = faultsOf(record).map(({ name, atMs, lastedMs, effect }) => [
    name,
    formatDuration(atMs),
    lastedMs === undefined ? "-" : formatDuration(lastedMs),
    ...(effect
      ? [formatCount(effect.lost), formatCount(effect.duplicates), formatMs(effect.peakLatencyMs), recovery(effect)]
      : ["-", "-", "-", "-"]),
  ]);
  if (rows.length === 0) return [];
  const columns = ["fault", "at", "lasted", "lost", "duplicates", "peak ms", "normal in"];
  const shared = record.repeats[0]!.faults!.length > 1 ? "; any that overlap share lines" : "";
  return [
    { kind: "table", title: `Faults, each until latency was normal again${shared}`, columns, textColumns: 1, rows },
  ];
}

/** What the table has no room for, and the neighbours. */
export function faultNotes(record: RunRecord): string[] {
  const faults = faultsOf(record).flatMap(({ name, atMs, detail, effect }) => {
    const pending = effect?.pending && `${plural(effect.pending, "line")} of that time had not arrived by the end.`;
    const notes = [detail, pending].filter(Boolean);
    return notes.length > 0 ? `The ${name} at ${formatDuration(atMs)}: ${notes.join(" ")}` : [];
  });
  const neighbours = record.repeats.flatMap(({ neighbours }) => {
    const rate = (verb: string, { target = 0, achieved = 0 } = {}): string[] =>
      target > 0 ? [`${verb} ${formatBytes(achieved)}/s`] : [];
    const rates = [...rate("wrote", neighbours?.write), ...rate("read", neighbours?.read)];
    return rates.length > 0 ? `Neighbours ${rates.join(" and ")} on another topic` : [];
  });
  return [...faults, ...new Set(neighbours)];
}
