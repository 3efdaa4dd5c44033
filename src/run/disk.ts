import { existsSync, statfsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { Failure } from "../failure/failure.js";
import { linesIn, phaseStartsUs } from "../load/schedule.js";
import { peakRate } from "../record/load-shape.js";
import type { Workload } from "../record/setup.js";
import { formatBytes } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import { brokerDiskBytes } from "./broker-disk.js";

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
  const roundBytes = everyBytes ? everyBytes * streams : (peakRate(phases) * lineBytes * everyMs) / 1000;
  const backlogBytes = (phases[0]!.lines ?? 0) * lineBytes;
  // Until it is truncated, a file is there twice.
  const copyBytes = mode === "copytruncate" ? (everyBytes ?? roundBytes) + backlogBytes : 0;
  return Math.min(bytes, backlogBytes + (keep + 1) * roundBytes) + copyBytes;
}

/** Refuses a run that cannot fit. Each repeat gives back its space, so one is enough to count. */
export function checkDiskSpace({ workload, input, pipeline, kafka, neighbours }: Plan): void {
  const bytes = loadSize(workload).bytes * (workload.hosts ?? 1);
  // Each generator of a fleet checks the room for its own files.
  const hasFiles = input.kind === "files" && !workload.hosts;
  const needs = hasFiles ? [{ dir: input.dir ?? tmpdir(), bytes: logFileBytes(workload) }] : [];
  const topics = input.kind === "kafka" && pipeline.length > 0 ? 2 : 1;
  if (kafka.kind === "own") needs.push({ dir: tmpdir(), bytes: topics * brokerDiskBytes(kafka, bytes) });
  if (kafka.kind === "own" && neighbours) {
    const seconds = phaseStartsUs(workload.phases).at(-1)! / 1e6;
    const theirs = neighbours.behindBytes + neighbours.writeBytesPerSecond * seconds;
    needs.push({ dir: tmpdir(), bytes: brokerDiskBytes(kafka, theirs) });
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
