import type { Phase, Workload } from "../record/setup.js";
import { formatBytes, formatCount, formatDuration } from "../record/units.js";
import { endlessMs } from "./compile-endless.js";
import { compileLines } from "./compile-lines.js";
import { compileRate } from "./compile-rate.js";
import { compileRotation } from "./compile-rotation.js";
import { busiestShare, compileStreams } from "./compile-streams.js";
import { LIMITS } from "./limits.js";
import { parseBytes, parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { isExistingCluster } from "./schema-kafka.js";
import { FOREVER } from "./schema-load.js";
import type { Source } from "./source.js";

const BACKLOG = "backlog";

export function compileWorkload(scenario: Scenario, source: Source): Workload {
  const { load } = scenario;
  const phases = load.phases.map((phase, index): Phase => {
    const durationMs =
      phase.duration === FOREVER ? endlessMs(scenario, index, source) : parseDurationMs(phase.duration);
    return {
      name: phase.name ?? `phase-${index + 1}`,
      ...compileRate(phase, durationMs, index, source),
      durationMs,
      warmup: phase.warmup,
      // Two phases that are alike must not get the same arrivals.
      ...(load.arrivals === "poisson" && { poissonSeed: load.seed * LIMITS.phases + index }),
    };
  });
  const endless = load.phases.some(({ duration }) => duration === FOREVER);
  checkPhases(phases, endless, source);
  const durationMs = phases.reduce((total, phase) => total + phase.durationMs, 0);
  const { lineBytes, content } = compileLines(scenario, source);
  const { into, seed, filtered, folders = 1 } = load;
  const workload: Workload = {
    into,
    ...compileStreams(scenario, durationMs, source),
    ...(folders > 1 && { folders }),
    lineBytes,
    ...(content && { content }),
    seed,
    ...(filtered && { filtered }),
    phases,
    ...(endless && { endless }),
  };
  phases.unshift(...compileBacklog(scenario, workload, source));
  const rotation = compileRotation(scenario, workload, source);
  return { ...workload, ...(rotation && { rotation }) };
}

function checkPhases(phases: Phase[], endless: boolean, source: Source): void {
  const names = phases.map(({ name }) => name.toLowerCase());
  for (const [index, name] of names.entries()) {
    const path = ["load", "phases", index, "name"];
    if (name === "total") source.report(path, 'A phase cannot be called "total": that is the name of their sum.');
    if (names.indexOf(name) < index) source.report(path, `Another phase is called "${name}". Give each its own name.`);
  }
  const problem = (message: string): void => source.report(["load", "phases"], message);
  if (phases.every(({ warmup, fromRate, toRate }) => warmup || fromRate + toRate === 0)) {
    problem("has nothing to measure. Add a phase that is not warm-up and has a rate above 0.");
  }
  const timed = endless ? phases.slice(0, -1) : phases;
  if (timed.reduce((total, { durationMs }) => total + durationMs, 0) > LIMITS.durationMs) {
    problem(`can last at most ${formatDuration(LIMITS.durationMs)} in all.`);
  }
  if (
    phases.reduce((lines, phase) => lines + ((phase.fromRate + phase.toRate) * phase.durationMs) / 2000, 0) >
    LIMITS.lines
  ) {
    problem(`can hold at most ${formatCount(LIMITS.lines)} lines in all.`);
  }
}

/** A phase like any other in the accounts. As warm-up, since its lines' latency is mostly the wait for the pipeline. */
function compileBacklog({ load, kafka, pipeline }: Scenario, workload: Workload, source: Source): Phase[] {
  const { backlog } = load;
  const { lineBytes } = workload;
  if (backlog === undefined) return [];
  const lines = typeof backlog === "string" ? Math.ceil(parseBytes(backlog) / lineBytes) : backlog.lines;
  const partitionRoom = LIMITS.topicBacklogBytes / Math.min(workload.streams, 8);
  const problem = (message: string): void => source.report(["load", "backlog"], message);
  if (lines * lineBytes > LIMITS.backlogBytes) problem(`can hold at most ${formatBytes(LIMITS.backlogBytes)}.`);
  else if (isExistingCluster(kafka) && lines * lineBytes >= load.maxBacklog) {
    problem(`is over the ${formatBytes(load.maxBacklog)} that an existing cluster is spared. Raise load.maxBacklog.`);
  }
  if (load.into === "kafka" && !kafka.brokers && lines * lineBytes * busiestShare(workload) > partitionRoom) {
    problem(
      `would put over ${formatBytes(partitionRoom)} in one partition, and the broker might remove it unread. Lower it.`,
    );
  }
  if (pipeline === undefined) problem("needs a pipeline to catch up with it. Add one, or remove the backlog.");
  const clash = load.phases.findIndex(({ name }) => name?.toLowerCase() === BACKLOG);
  if (clash >= 0) source.report(["load", "phases", clash, "name"], "is taken by load.backlog. Choose another.");
  return [{ name: BACKLOG, fromRate: 0, toRate: 0, durationMs: 0, warmup: true, lines }];
}
