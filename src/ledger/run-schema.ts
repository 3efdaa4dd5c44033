import * as z from "zod";

// What every release may rely on in a stored run. A field added to a format later must be optional, or absent, here.

const count = z.number().nonnegative();
const texts = z.array(z.string());
const textMap = z.record(z.string(), z.string());
const time = z.iso.datetime();
const verdict = z.enum(["pass", "fail", "inconclusive"]);
const ms = z.number().nullable();
const latency = z.object({ p50: ms, p95: ms, p99: ms, p999: ms, max: ms, mean: ms });

const figures = z.object({
  written: count,
  delivered: count,
  lost: count,
  pending: count,
  duplicates: count,
  reordered: count,
  damaged: count,
  linesPerSecond: count,
  latencyMs: latency,
  harness: z.object({
    targetPerSecond: count,
    achievedPerSecond: count,
    generatorLagMs: latency,
    readerLagMs: latency,
    delayedLines: count,
  }),
});
const phases = z.array(figures.extend({ name: z.string(), warmup: z.boolean() }));
const java = z.object({ version: z.string(), vendor: z.string() }).optional();

const setup = z.object({
  scenario: z.object({}),
  workload: z.object({ phases: z.array(z.object({ name: z.string(), durationMs: count })) }),
  pipeline: z.array(
    z.object({
      name: z.string(),
      version: z.string().optional(),
      java,
      javaOptions: texts,
      command: texts,
      configs: z.array(z.object({ name: z.string(), text: z.string() })),
    }),
  ),
  kafka: z.object({ version: z.string().optional(), java }),
  versions: z.object({}),
  machine: z.object({ cpu: z.string(), cores: count, memoryBytes: count, limits: z.object({}) }),
  git: z.object({ commit: z.string() }).nullable(),
});

/** Compiled, since `history` checks thousands. */
export const recordSchema = z.compile(
  z.object({
    formatVersion: z.int().positive(),
    id: z.string(),
    scenario: z.string(),
    startedAt: time,
    finishedAt: time,
    partial: z.boolean(),
    verdict,
    reasons: texts,
    thresholds: z.array(z.object({ text: z.string(), verdict, actual: z.string() })),
    labels: textMap,
    total: figures,
    phases,
    repeats: z
      .array(
        z.object({
          startedAt: time,
          ending: z.object({ kind: z.string() }),
          total: figures,
          phases,
          lostRanges: z.array(z.object({})),
          unreadOffsets: count,
        }),
      )
      .min(1),
    setup,
  }),
);

const distribution = z.object({ digits: z.literal([2, 3]), count, maxUs: z.number(), histogram: z.base64() });
const loadHistograms = z.object({ latency: distribution });

export const histogramsSchema = z.object({ total: loadHistograms, phases: z.array(loadHistograms) });

export const timelineEntrySchema = z.union([
  z.object({ kind: z.literal("second"), repeat: count, second: z.int(), latency: distribution }),
  z.object({ kind: z.string().refine((kind) => kind !== "second") }),
]);
