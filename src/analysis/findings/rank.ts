import type { Finding, RunRecord } from "../../record/run-record.js";
import type { TimelineEntry } from "../../record/timeline.js";
import { batching } from "./batching.js";
import type { Cause, Suspicion } from "./cause.js";
import { channel } from "./channel.js";
import { coursesOf, Evidence, PhaseEvidence } from "./evidence.js";
import { gc } from "./gc.js";
import { inFlight } from "./in-flight.js";
import { network } from "./network.js";
import { saturation } from "./saturation.js";
import type { Settings } from "./settings.js";
import { slowBroker } from "./slow-broker.js";
import { starvedFile } from "./starved-file.js";
import { timer } from "./timer.js";

/** Each can claim only the latency that those before it leave, so a cause comes before what it may bring about. */
const CAUSES: Cause[] = [gc, network, slowBroker, batching, inFlight, timer, channel, saturation, starvedFile];

/** A cause must explain this share of the latency, and this much time, or else spikes of this size. */
const LEAST_SHARE = 0.25;
const LEAST_COST_MS = 5;
const LEAST_SPIKE_MS = 50;
/** And this many times the harness's own delay. */
const CLEARANCE = 3;

interface Weighed {
  finding: Finding;
  /** Over all its lines. */
  waitedMs: number;
}

/** What made a run slow, by the time that lines lost to it. `timeline` may be empty. */
export function findingsIn(record: RunRecord, timeline: TimelineEntry[], settings: Settings): Finding[] {
  if (record.total.delivered === 0) return [];
  const courses = coursesOf(timeline);
  const phases = record.phases
    .flatMap(({ warmup, delivered }, index) => (warmup || delivered === 0 ? [] : index))
    .map((index) => new PhaseEvidence(record, settings, index, courses));
  const calm = phases.filter((phase) => !isStruck(phase));
  const run = new Evidence(record, settings, record.total);
  const weighed = [
    ...calm.flatMap((phase) => weigh(phase, (cause) => cause.inPhase?.(phase), phase.name)),
    ...weigh(run, (cause) => cause.inRun?.(run)),
  ].sort((a, b) => b.waitedMs - a.waitedMs);
  return weighed
    .map(({ finding }) => finding)
    .filter(({ id }, index, all) => all.findIndex((other) => other.id === id) === index);
}

/** What a fault does is the scenario's doing, and is reported with the fault. */
function isStruck({ record, fromMs, durationMs }: PhaseEvidence): boolean {
  return record.repeats
    .flatMap(({ faults = [] }) => faults)
    .some(({ atMs, lastedMs = 0, effect }) => {
      const untilMs = atMs + Math.max(lastedMs, effect?.recoveryMs ?? Number.POSITIVE_INFINITY);
      return effect && atMs < fromMs + durationMs && untilMs > fromMs;
    });
}

function weigh(evidence: Evidence, suspect: (cause: Cause) => Suspicion | undefined, phase?: string): Weighed[] {
  const { latency, figures } = evidence;
  const leastCostMs = Math.max(LEAST_COST_MS, LEAST_SHARE * latency.mean, CLEARANCE * evidence.harnessMs("mean"));
  const leastSpikeMs = Math.max(LEAST_SPIKE_MS, CLEARANCE * evidence.harnessMs("p99"));
  let unexplainedMs = latency.mean;
  return CAUSES.flatMap((cause) => {
    const suspicion = suspect(cause);
    if (!suspicion) return [];
    const { costMs: claimedMs, spikeMs = 0, ...words } = suspicion;
    const costMs = Math.max(0, Math.min(claimedMs, unexplainedMs));
    if (!(costMs >= leastCostMs || spikeMs >= leastSpikeMs)) return [];
    unexplainedMs -= costMs;
    const share = Number((costMs / latency.mean).toFixed(3));
    return {
      finding: { id: cause.id, ...words, share, ...(phase && { phase }) },
      waitedMs: costMs * figures.delivered,
    };
  });
}
