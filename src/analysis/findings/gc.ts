import { formatCount, plural } from "../../record/units.js";
import { median, sum } from "../statistics.js";
import { type Cause, ms, type Suspicion, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";

/** Shorter pauses are lost among a machine's own hiccups. */
const LEAST_PAUSE_MS = 20;
/** Fewer could be a busy machine's doing, unless one is long. */
const PATTERN = 3;
const LONG_PAUSE_MS = 300;

export const gc: Cause = {
  id: "gc",
  inPhase(phase) {
    const suspicions = [false, true].flatMap((ofBroker) => suspect(phase, ofBroker) ?? []);
    return suspicions.sort((a, b) => b.costMs - a.costMs)[0];
  },
};

function suspect(phase: PhaseEvidence, ofBroker: boolean): Suspicion | undefined {
  const { latency, figures, courses } = phase;
  const pauses = courses.flatMap(({ probes, slices }) =>
    probes.flatMap((pause) => {
      if (pause.kind !== "pause" || pause.ms < LEAST_PAUSE_MS || Boolean(pause.broker) !== ofBroker) return [];
      const struck = slices.filter(({ fromMs, toMs }) => fromMs < pause.atMs + pause.ms && toMs > pause.atMs);
      // The line that was created as the pause began waited all through it.
      return { ...pause, struck, isAligned: struck.some(({ maxMs }) => maxMs >= 0.8 * pause.ms) };
    }),
  );
  const aligned = pauses.filter(({ isAligned }) => isAligned);
  if (aligned.length < PATTERN && !aligned.some((pause) => pause.ms >= LONG_PAUSE_MS)) return undefined;
  const struck = new Set(aligned.flatMap((pause) => pause.struck));
  const others = courses.flatMap(({ slices }) => slices).filter((slice) => !struck.has(slice));
  const calmMs = others.length > 0 ? median(others.map(({ sumMs, lines }) => sumMs / lines)) : latency.min;
  const excessMs = sum(Array.from(struck, ({ sumMs, lines }) => sumMs - lines * calmMs)) / figures.delivered;
  // The lines of a pause wait half of it on average. As much again is allowed for catching up.
  const spanMs = phase.durationMs * courses.length;
  const mostMs = sum(aligned.map((pause) => pause.ms ** 2)) / spanMs;
  const lengths = aligned.map((pause) => pause.ms).sort((a, b) => b - a);
  const usualMs = lengths[Math.min(lengths.length, PATTERN) - 1]!;
  const setsP99 =
    lengths.length >= PATTERN && sum(lengths) > 0.01 * spanMs && usualMs >= latency.p99 / 3 && excessMs > 0;
  const full = aligned.filter((pause) => pause.full).length;
  const worst = aligned.find((pause) => pause.ms === lengths[0])!;
  const heap = ofBroker ? undefined : phase.usual("heapAfterGc");
  return {
    costMs: Math.min(excessMs, mostMs),
    spikeMs: setsP99 ? usualMs : 0,
    summary: `Garbage collection stops ${ofBroker ? "the broker" : worst.process} for up to ${ms(worst.ms)}`,
    evidence: sentences(
      `${formatCount(aligned.length)} of ${plural(pauses.length, "pause")} over ${LEAST_PAUSE_MS} ms lined up with a ` +
        `spike in latency${full > 0 ? `, ${formatCount(full)} of them full collections` : ""}.`,
      others.length > 0 &&
        `The slowest line took ${ms(median(Array.from(struck, ({ maxMs }) => maxMs)))} in a second with a pause, and ` +
          `${ms(median(others.map(({ maxMs }) => maxMs)))} in one without.`,
      heap !== undefined && `The heap held ${formatCount(heap)} MB after collection.`,
    ),
    remedy: ofBroker
      ? "Give the broker a larger heap (-Xmx in KAFKA_HEAP_OPTS), or less other work."
      : remedyFor(phase, worst.process, full > 0 ? heap : undefined),
  };
}

function remedyFor({ record }: PhaseEvidence, name: string, liveMb = 0): string {
  const process = record.setup.pipeline.find((each) => each.name === name);
  const options = process?.javaOptions ?? [];
  const [, size, unit] = /^-Xmx(\d+)([mg])$/i.exec(options.findLast((option) => option.startsWith("-Xmx")) ?? "") ?? [];
  const heapMb = size ? Number(size) * (/g/i.test(unit!) ? 1024 : 1) : 0;
  const hasZgc = Number.parseInt(process?.java?.version ?? "", 10) >= 15;
  const collector = hasZgc ? "-XX:+UseZGC" : "-XX:+UseG1GC";
  const wanted = [
    ...(options.includes(collector) ? [] : [collector]),
    ...(liveMb * 3 > heapMb ? [`-Xmx${Math.ceil((liveMb * 4) / 1024)}g`] : []),
  ];
  if (wanted.length === 0) return "Give the JVM a larger heap (-Xmx) or more CPU, so that it collects in good time.";
  const others = options.filter((option) => /^-XX:\+Use\w+GC$/.test(option) && option !== collector);
  const instead = others.length > 0 ? `, in place of ${others.join(" ")}` : "";
  return `Try among the JVM's options (pipeline.javaOptions)${instead}:\n${wanted.join(" ")}`;
}
