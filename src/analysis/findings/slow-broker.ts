import type { RouteFigures } from "../../record/stages.js";
import { formatPercent } from "../../record/units.js";
import { median, sum } from "../statistics.js";
import { type Cause, describeGrowth, ms, type Suspicion, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";

/** A broker that shares a busy machine with the pipeline takes a few milliseconds. */
const LEAST_MS = 20;
const STANDS_OUT = 3;
/** Fewer lines could all have met one hiccup. */
const LEAST_LINES = 50;

export const slowBroker: Cause = {
  id: "slow-broker",
  inPhase(phase) {
    const { latency, roundTripMs = 0 } = phase;
    const [queueMs = 0, localMs = 0, remoteMs] = (["brokerQueue", "brokerLocal", "brokerRemote"] as const).map((kind) =>
      phase.usual(kind),
    );
    const delivery = phase.passage?.stages.find(({ name }) => name === "delivery");
    const oursMs = phase.harnessMs("mean") + (phase.record.setup.kafka.started ? 0 : roundTripMs);
    const deliveryMs = delivery ? Math.min(delivery.typicalMs, delivery.meanMs) - oursMs : (remoteMs ?? 0);
    // The append time is taken as the write begins, so the write counts as delivery.
    const brokerMs = queueMs + Math.max(localMs, deliveryMs);
    if (brokerMs < Math.max(LEAST_MS, phase.harnessMs("p99"))) return undefined;
    const [summary, remedy] = blame(phase, queueMs, localMs, brokerMs);
    return {
      // A producer waits for the broker's answers, so what backs up behind it is the broker's doing too.
      costMs: phase.growth && brokerMs > roundTripMs ? latency.mean : brokerMs,
      summary,
      evidence: sentences(
        delivery && `A typical line took ${ms(delivery.typicalMs)} from its append to its arrival.`,
        remoteMs !== undefined &&
          `A produce request spent ${ms(queueMs)} queued, ${ms(localMs)} being written and ${ms(remoteMs)} awaiting replicas.`,
        describeGrowth(phase),
      ),
      remedy,
    };
  },
  inRun({ record: { routes }, figures }) {
    if (!routes) return undefined;
    const brokers = routes.brokers.map((route) => ({ ...route, name: `Broker ${route.broker}` }));
    const partitions = routes.partitions.map((route) => ({
      ...route,
      name: `Partition ${route.partition}, on broker ${route.brokers.join(" and ")},`,
    }));
    return (
      outlier(
        brokers,
        figures.delivered,
        "brokers",
        "Look at its disk, CPU and followers, or move leaders off it with kafka-reassign-partitions.",
      ) ??
      outlier(
        partitions,
        figures.delivered,
        "partitions",
        "Look at its replicas, and spread the keys if it takes more than its share.",
      )
    );
  },
};

function blame(phase: PhaseEvidence, queueMs: number, localMs: number, allMs: number): [string, string] {
  const { replicas, config } = phase.record.setup.kafka;
  const set = (pattern: RegExp): string => {
    const keys = Object.keys(config).filter((key) => pattern.test(key));
    return keys.length > 0 ? ` Take ${keys.join(" and ")} out of kafka.config.` : "";
  };
  if (queueMs >= allMs / 2) {
    return ["Requests queue in the broker", "Raise the broker's num.io.threads (8 by default), or give it more CPU."];
  }
  if (localMs >= allMs / 2) {
    return ["The broker is slow to write", `Look at its disk, and leave flushing to the system.${set(/flush/)}`];
  }
  if (replicas > 1) {
    return [
      "Lines wait for a slow replica",
      "No consumer sees a line until every in-sync replica has it, whatever acks is. Look at the followers, and try " +
        `replica.fetch.min.bytes = 1 and num.replica.fetchers = 4 on the brokers.${set(/^replica\.fetch\.(min|wait)/)}`,
    ];
  }
  return [
    "The broker is slow to serve what it has appended",
    "Look at its CPU and disk. If the producer is transactional, lines wait for the commit: commit more often.",
  ];
}

/** One route whose typical line is far slower than that of the others. */
function outlier(
  routes: (RouteFigures & { name: string })[],
  delivered: number,
  kind: string,
  remedy: string,
): Suspicion | undefined {
  const p50 = ({ latencyMs }: RouteFigures): number => latencyMs.p50!;
  const [worst, ...others] = routes.filter(({ lines }) => lines >= LEAST_LINES).sort((a, b) => p50(b) - p50(a));
  if (!worst || others.length === 0) return undefined;
  const usualMs = median(others.map(p50));
  if (p50(worst) < Math.max(STANDS_OUT * usualMs, usualMs + LEAST_MS)) return undefined;
  const meanMs =
    sum(others.map(({ lines, latencyMs }) => lines * latencyMs.mean!)) / sum(others.map(({ lines }) => lines));
  const share = worst.lines / delivered;
  return {
    costMs: (worst.latencyMs.mean! - meanMs) * share,
    spikeMs: share > 0.01 ? p50(worst) - usualMs : 0,
    summary: `${worst.name} is slower than the other ${kind}`,
    evidence: `Its P50 is ${ms(p50(worst))}, against ${ms(usualMs)}. It carried ${formatPercent(share)} of the lines.`,
    remedy,
  };
}
