import { existsSync, statfsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { Failure } from "../failure/failure.js";
import { linesIn } from "../load/schedule.js";
import type { Workload } from "../record/setup.js";
import { formatBytes } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";

/** A topic of ours keeps about this much. The reader is seconds behind at most, and says so if it misses any. */
const TOPIC_BYTES = 2e9;
const SMALLEST_SEGMENT_BYTES = 2 ** 20;
/** A record's own header, and room for an envelope around the line. */
const RECORD_OVERHEAD = 1.25;
const SPARE_BYTES = 50e6;

export function loadSize({ phases, lineBytes }: Workload): { lines: number; bytes: number } {
  const lines = phases.reduce((total, phase) => total + linesIn(phase), 0);
  return { lines, bytes: lines * lineBytes };
}

/** The most that the log files hold at once. */
export function logFileBytes(workload: Workload): number {
  const { rotation, phases, streams, lineBytes } = workload;
  const { bytes } = loadSize(workload);
  if (!rotation) return bytes;
  const { mode, everyMs = 0, everyBytes, keep } = rotation;
  const peakRate = Math.max(...phases.flatMap(({ fromRate, toRate }) => [fromRate, toRate]));
  const roundBytes = everyBytes ? everyBytes * streams : (peakRate * lineBytes * everyMs) / 1000;
  const backlogBytes = (phases[0]!.lines ?? 0) * lineBytes;
  // Until it is truncated, a file is there twice.
  const copyBytes = mode === "copytruncate" ? (everyBytes ?? roundBytes) + backlogBytes : 0;
  return Math.min(bytes, backlogBytes + (keep + 1) * roundBytes) + copyBytes;
}

/** A hot partition may take all the load, so with many partitions each still keeps a fair part of the whole. */
function retainedBytes(partitions: number): number {
  return Math.round(TOPIC_BYTES / Math.min(partitions, 8));
}

export function boundedTopicConfig(partitions: number): Record<string, string> {
  const retained = retainedBytes(partitions);
  return {
    "retention.bytes": String(retained),
    "segment.bytes": String(Math.max(SMALLEST_SEGMENT_BYTES, Math.round(retained / 4))),
    // Some shippers stamp records with the time in the line's text, which would age them out at once.
    "retention.ms": "-1",
  };
}

/** Refuses a run that cannot fit. Each repeat gives back its space, so one is enough to count. */
export function checkDiskSpace({ workload, input, pipeline, kafka }: Plan): void {
  const { bytes } = loadSize(workload);
  const needs = input.kind === "files" ? [{ dir: input.dir ?? tmpdir(), bytes: logFileBytes(workload) }] : [];
  const topics = input.kind === "kafka" && pipeline.length > 0 ? 2 : 1;
  if (kafka.kind === "own") {
    const mostKept = 1.5 * retainedBytes(kafka.partitions) * kafka.partitions;
    needs.push({ dir: tmpdir(), bytes: topics * Math.min(bytes * RECORD_OVERHEAD, mostKept) + SPARE_BYTES });
  }
  const located = needs.map((need) => {
    let dir = need.dir;
    while (!existsSync(dir)) dir = dirname(dir);
    return { dir, bytes: need.bytes, device: statSync(dir).dev };
  });
  for (const { dir, device } of located) {
    const needed = located.reduce((total, need) => total + (need.device === device ? need.bytes : 0), 0);
    const { bavail, bsize } = statfsSync(dir);
    if (needed <= bavail * bsize) continue;
    throw new Failure(
      "broken",
      `This run needs about ${formatBytes(needed)} of disk in ${dir}, which has ${formatBytes(bavail * bsize)} free.\n` +
        "Shorten the run, lower the rate, or point TMPDIR or load.dir at a larger disk.",
    );
  }
}
