import type { Document } from "../report/document.js";
import type { Baseline, BaselineEntry } from "./baselines.js";

function when({ setAt }: BaselineEntry): string {
  return setAt.slice(0, 16).replace("T", " ");
}

export function baselineListDocument(baselines: Baseline[]): Document {
  if (baselines.length === 0)
    return [{ kind: "text", text: "There are no baselines. Set one with: tailmark baseline set NAME latest" }];
  const columns = ["baseline", "scenario", "runs", "set (UTC)", "by", "reason"];
  const rows = baselines.map((each) => [
    each.name,
    each.scenario,
    String(each.runs.length),
    when(each),
    each.setBy,
    each.reason,
  ]);
  return [{ kind: "table", columns, textColumns: columns.length, rows }];
}

export function baselineDocument(baseline: Baseline): Document {
  const describe = (entry: BaselineEntry): string => {
    const what = entry.runs.length > 0 ? `Set to ${entry.runs.join(", ")}` : "Removed";
    return `${what} by ${entry.setBy} at ${when(entry)} UTC${entry.reason && `: ${entry.reason}`}`;
  };
  const { name, scenario, previous } = baseline;
  return [
    { kind: "list", title: `Baseline ${name}, of ${scenario}`, items: [describe(baseline)] },
    ...(previous.length > 0 ? [{ kind: "list" as const, title: "Before that", items: previous.map(describe) }] : []),
  ];
}
