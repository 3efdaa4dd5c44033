import { BATCHES } from "../../record/flume-sizes.js";
import type { StackSample } from "../../record/probe.js";
import { formatCount, formatPercent } from "../../record/units.js";
import { sum } from "../statistics.js";
import { type Cause, describeGrowth, sentences } from "./cause.js";
import { channelWaitMs, fillOf } from "./channel.js";
import type { PhaseEvidence } from "./evidence.js";
import { assignments, partsOf, sizeIn } from "./settings.js";

const CHAIN = "org.apache.flume.interceptor.InterceptorChain.";

export const saturation: Cause = {
  id: "saturation",
  inPhase(phase) {
    if (!phase.growth) return undefined;
    const { figures, latency } = phase;
    const interceptor = interceptorIn(phase);
    if (!interceptor && isCrowdedOut(phase)) return undefined;
    const [cpu, throttled = 0, busy = 0] = [figures.probes?.cpu, phase.usual("throttled"), phase.usual("machineBusy")];
    const rates = `${formatCount(figures.linesPerSecond)} lines/s of ${formatCount(figures.expectedPerSecond)}`;
    return {
      costMs: latency.mean - phase.growth.fromMs,
      summary: interceptor
        ? `The interceptor ${interceptor.name} ${interceptor.isBlocked ? "blocks" : "is too expensive for"} the source's thread`
        : "The pipeline is saturated",
      evidence: sentences(
        describeGrowth(phase),
        `The pipeline delivered ${rates}${cpu === undefined ? "" : `, on ${cpu.toFixed(2)} cores`}.`,
        interceptor &&
          `The source's thread was in the interceptor in ${formatPercent(interceptor.share)} of the looks at it.`,
        throttled >= 10 && `Its CPU was throttled ${Math.round(throttled)}% of the time.`,
        busy >= 90 && `The machine was ${Math.round(busy)}% busy, so it may do better on one of its own.`,
      ),
      remedy: interceptor
        ? withoutInterceptor(phase, interceptor.name)
        : throttled >= 10
          ? "Raise its CPU limit."
          : moreCapacity(phase),
    };
  },
};

/** It wanted CPU, and work that is no part of the run had taken much of the machine. */
function isCrowdedOut(phase: PhaseEvidence): boolean {
  const [cpu = 0, broker = 0, harness = 0, busy = 0, steal = 0] = (
    ["cpu", "brokerCpu", "harnessCpu", "machineBusy", "steal"] as const
  ).map((kind) => phase.figures.probes?.[kind]);
  const strangers = busy / 100 - (cpu + broker + harness) / phase.record.setup.machine.cores;
  return cpu >= 0.1 && cpu < 0.8 && (steal >= 30 || (busy >= 90 && strangers >= 0.4));
}

/** The interceptor in which the source's thread was most often found, if that was at least half of the time. */
function interceptorIn({ record }: PhaseEvidence): { name: string; share: number; isBlocked: boolean } | undefined {
  const stacks = record.repeats.flatMap(({ probes }) => probes?.stacks ?? []);
  const countOf = (samples: StackSample[]): number => sum(samples.map(({ count }) => count));
  const nameOf = ({ frames }: StackSample): string | undefined =>
    frames
      .findLast((frame) => frame.endsWith(".intercept") && !frame.startsWith(CHAIN))
      ?.split(".")
      .at(-2);
  const [most] = [...new Set(stacks.flatMap((stack) => nameOf(stack) ?? []))]
    .map((name) => ({ name, samples: stacks.filter((stack) => nameOf(stack) === name) }))
    .sort((a, b) => countOf(b.samples) - countOf(a.samples));
  if (!most) return undefined;
  // Other threads are looked at too, and most of them are idle.
  const looks = countOf(stacks.filter(({ thread }) => most.samples.some((sample) => sample.thread === thread)));
  const waiting = most.samples.filter(
    ({ state, frames }) => state !== "RUNNABLE" || /^(sun\.nio|java\.net)\./.test(frames[0]!),
  );
  const share = countOf(most.samples) / looks;
  return share >= 0.5 ? { name: most.name, share, isBlocked: countOf(waiting) * 2 > countOf(most.samples) } : undefined;
}

/** The shipped interceptors whose class is not named after their type. */
const CLASSES: Record<string, string> = { regex_filter: "RegexFiltering", search_replace: "SearchAndReplace" };

function withoutInterceptor({ settings }: PhaseEvidence, className: string): string {
  const advice = "Make it cheaper, move it downstream, or divide the files among several sources.";
  for (const source of partsOf(settings, "sources")) {
    const guilty = source.interceptors.filter(({ name, type = "" }) =>
      (CLASSES[type] ?? source.settings[`interceptors.${name}.type`] ?? "")
        .replace("_", "")
        .split(/[.$]/)
        .some((word) => [word, `${word}Interceptor`].some((each) => each.toLowerCase() === className.toLowerCase())),
    );
    if (guilty.length === 0) continue;
    const keys = guilty.map(({ name }) => `${source.prefix}.interceptors.${name}`).join(" or ");
    const kept = source.interceptors.filter((each) => !guilty.includes(each)).map(({ name }) => name);
    return `It is ${keys}. ${advice} To see what it costs, try:${assignments([source], { interceptors: kept.join(" ") })}`;
  }
  return advice;
}

function moreCapacity(phase: PhaseEvidence): string {
  const { settings } = phase;
  const general = "give it more CPU, or divide the load among more instances. `tailmark capacity` finds its limit.";
  const fill = fillOf(phase);
  const waitMs = channelWaitMs(phase);
  if (waitMs === undefined)
    return `Raise the ${settings.ownProducer ? "producer's batch size" : "shipper's batch size or workers"}, ${general}`;
  if (fill?.fullShare || waitMs > phase.latency.mean / 2) {
    return `The channel filled, so the sink is the limit. Add a second sink on that channel, in no sink group, ${general}`;
  }
  const small = partsOf(settings, "sources", "taildir", "spooldir", "exec").filter(
    (source) => sizeIn(source, BATCHES) < 1000,
  );
  const batches =
    small.length > 0 ? ` With a transactionCapacity to match, try:${assignments(small, { batchSize: 1000 })}` : "";
  return `The channel stayed short, so the source is the limit. Look at its interceptors, ${general}${batches}`;
}
