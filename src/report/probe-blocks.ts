import type { RunRecord } from "../record/run-record.js";
import type { Block } from "./document.js";

export function probeBlocks({ repeats }: RunRecord): Block[] {
  const missing = repeats.flatMap((repeat) => repeat.probes?.missing ?? []);
  const items = [...new Set(missing.map(({ probe, cause }) => `${probe}: ${cause}`))];
  return items.length > 0 ? [{ kind: "list", title: "Missing probes", items }] : [];
}
