import type { Rotation } from "../record/load-shape.js";
import type { Workload } from "../record/setup.js";
import { formatBytes, formatCount } from "../record/units.js";
import { busiestShare } from "./compile-streams.js";
import { LIMITS } from "./limits.js";
import { parseBytes, parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { isSize } from "./schema-load.js";
import type { Source } from "./source.js";

/** Unless the scenario says otherwise, old files are kept until they hold about this much. */
const KEPT_BYTES = 2e9;
const KEEP = { least: 3, most: 100 };

/** A run that is longer than this, and writes more than `KEPT_BYTES`, rotates unasked. */
const LONG_RUN_MS = 600_000;
/** With the fewest files kept, the oldest is then still there for the slowest shipper that we know. */
const SHORTEST_UNASKED_MS = 120_000;

export function compileRotation({ load }: Scenario, workload: Workload, source: Source): Rotation | undefined {
  const { rotation } = load;
  if (rotation === "none" || load.into !== "files" || load.spool) return undefined;
  const { phases, lineBytes, streams } = workload;
  const durationMs = phases.reduce((total, phase) => total + phase.durationMs, 0);
  const lines = phases.reduce((total, phase) => total + ((phase.fromRate + phase.toRate) * phase.durationMs) / 2000, 0);
  const bytesPerMs = (lines * lineBytes) / durationMs;
  if (rotation === undefined) {
    if (durationMs <= LONG_RUN_MS || lines * lineBytes <= KEPT_BYTES) return undefined;
    const everyMs = Math.max(SHORTEST_UNASKED_MS, Math.round(KEPT_BYTES / (KEEP.least + 1) / bytesPerMs / 1000) * 1000);
    return { mode: "rename", everyMs, keep: KEEP.least };
  }

  const { mode, every } = rotation;
  if (mode === "delete" && rotation.keep !== undefined) {
    source.report(["load", "rotation", "keep"], "does not apply to delete, which keeps no old file. Remove it.", "key");
  }
  const period = isSize(every) ? { everyBytes: Math.ceil(parseBytes(every)) } : { everyMs: parseDurationMs(every) };
  const perSecond = period.everyMs ? (1000 * streams) / period.everyMs : (1000 * bytesPerMs) / period.everyBytes!;
  if (perSecond > LIMITS.rotationsPerSecond) {
    const rates = `${formatCount(perSecond)} files a second, and the limit is ${formatCount(LIMITS.rotationsPerSecond)}`;
    source.report(["load", "rotation", "every"], `would rotate ${rates}. Raise it.`);
  }
  const mostBytes = lines * lineBytes * busiestShare(workload);
  if (period.everyBytes && period.everyBytes > mostBytes && !workload.absences) {
    const most = formatBytes(Math.max(1, mostBytes));
    source.report(["load", "rotation", "every"], `is never reached: no file gets more than ${most}. Lower it.`);
  } else if (period.everyMs && period.everyMs >= durationMs) {
    source.report(["load", "rotation", "every"], "is never reached: the last phase has ended by then. Lower it.");
  }
  const roundBytes = period.everyMs ? period.everyMs * bytesPerMs : period.everyBytes! * streams;
  const roomFor = Math.max(KEEP.least, Math.min(KEEP.most, Math.floor(KEPT_BYTES / roundBytes)));
  return { mode, ...period, keep: mode === "delete" ? 0 : (rotation.keep ?? roomFor) };
}
