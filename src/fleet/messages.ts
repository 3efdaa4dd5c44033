import * as z from "zod";
import { Distribution } from "../record/distribution.js";
import { LIMITS } from "../scenario/limits.js";
import type { Post } from "./channel.js";

// All that crosses the control port. Towards a generator it is numbers and fixed words, and one text that is only
// printed: whatever a host runs or opens comes from its own scenario.

/** After this long without a word, each side gives the other up. */
export const PATIENCE_MS = 20_000;

export const HOST_NAME = /^\w[\w.-]{0,62}$/;

const count = z.int().nonnegative();
const instant = z.number();
const word = z.string().max(200);
const text = z.string().max(200_000);
export const MOST_FILES = 200;
const files = z.array(z.object({ name: z.string().max(1000), text })).max(MOST_FILES);

const assignment = z.object({
  markerId: z.uint32(),
  /** The repeat's clock, less the one that answers `ask`. */
  clockShiftUs: instant,
  host: count.max(LIMITS.hosts),
  /** For a broker that `measure` started on loopback: its ports, and the number of each topic that it named. */
  rig: z
    .object({
      ports: z.array(count.max(65_535)).max(16),
      inputPorts: z.array(count.max(65_535)).max(16),
      topic: count,
      inputTopic: count,
    })
    .optional(),
});

export const CALLS = {
  prepare: assignment,
  probe: z.array(count.max(LIMITS.streams)).max(LIMITS.streams),
  jvms: z.null(),
  sampleThreads: z.null(),
  start: instant,
  writings: z.null(),
  stop: z.null(),
  finish: z.null(),
  /** The fault's place in the scenario. */
  disrupt: count,
  restore: count,
  logs: z.null(),
  complaints: z.null(),
  release: z.null(),
};

const distribution = z
  .object({
    digits: z.literal(2),
    count,
    minUs: count,
    maxUs: count,
    sumUs: z.number().nonnegative(),
    histogram: z.base64().max(20_000),
  })
  .refine((encoded) => Distribution.decode(encoded).count === encoded.count);

const java = z.object({ version: word, vendor: word });
const processSetup = z.object({
  name: word,
  version: word.optional(),
  java: java.optional(),
  container: z
    .object({ image: z.string().max(1000), id: word, cpus: z.number().optional(), memoryBytes: count.optional() })
    .optional(),
  javaOptions: z.array(text),
  command: z.array(text),
  env: z.record(word, text),
  configs: files,
});

export const ANSWERS = {
  prepare: z.object({ pipeline: z.array(processSetup), files }),
  probe: z.undefined(),
  jvms: z.record(word, java),
  sampleThreads: z.undefined(),
  start: z.undefined(),
  writings: z.object({
    phases: z.array(
      z.object({
        written: count,
        filtered: count,
        scheduledLines: count,
        scheduledUs: z.number().nonnegative(),
        writingUs: z.number(),
        lag: distribution,
      }),
    ),
    streams: z.array(z.object({ written: count, measured: count })),
  }),
  stop: z.undefined(),
  finish: z.undefined(),
  disrupt: text.optional(),
  restore: z.undefined(),
  logs: files,
  complaints: text,
  release: z.undefined(),
} satisfies Record<Method, z.ZodType>;

export type Method = keyof typeof CALLS;
export type Argument<M extends Method> = z.output<(typeof CALLS)[M]>;
export type Answer<M extends Method> = z.output<(typeof ANSWERS)[M]>;

const event = z.discriminatedUnion("kind", [
  z.object({
    kind: z.enum(["written", "finished"]),
    written: count,
    atUs: instant,
    seconds: z.array(z.object({ second: z.int(), lines: count, lags: z.array(count).max(33) })),
  }),
  z.object({ kind: z.enum(["saturated", "failed"]), cause: text }),
  z.object({
    kind: z.literal("file"),
    atUs: instant,
    change: z.enum(["rename", "copytruncate", "delete", "creation"]),
    stream: count,
    sequence: count,
    removed: z.object({ from: count, end: count }).optional(),
  }),
  z.object({
    kind: z.literal("reading"),
    probe: text,
    fromUs: instant,
    atUs: instant,
    values: z.record(word, z.number()),
    pauses: z.array(z.object({ atUs: instant, ms: z.number(), process: word, full: z.boolean() })),
    gaps: z.array(text),
  }),
  z.object({ kind: z.literal("unread"), probe: text, atUs: instant, cause: text }),
  z.object({
    kind: z.literal("stacks"),
    stacks: z.array(z.object({ process: word, thread: text, state: word, frames: z.array(text) })),
  }),
]);
export type SentEvent = z.output<typeof event>;

const clock = z.object({
  offsetMs: z.number(),
  driftPpm: z.number(),
  roundTripMs: z.number(),
  uncertaintyMs: z.number().nonnegative(),
});

const upward = z.discriminatedUnion("kind", [
  /** `value` is checked once it is known which call it answers. */
  z.object({ kind: z.literal("answer"), id: count, value: z.unknown().optional(), error: text.optional() }),
  z.object({ kind: z.literal("event"), event }),
  z.object({ kind: z.literal("clock"), clock }),
  z.object({ kind: z.literal("leaving"), cause: text }),
]);
export type Upward = z.output<typeof upward>;

const downward = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("call"),
    id: count,
    method: z.enum(Object.keys(CALLS) as Method[]),
    argument: z.unknown(),
  }),
  z.object({ kind: z.literal("dismissed") }),
]);
export type Downward = z.output<typeof downward>;

function post<Item>(item: z.ZodType<Item>): z.ZodType<Post<Item>> {
  return z.object({ first: count, items: z.array(item), received: count });
}

const hello = z.object({
  kind: z.literal("hello"),
  name: z.string().regex(HOST_NAME),
  /** Tells a generator that comes back from another one of the same name. */
  instance: z.uuid(),
  isReturning: z.boolean(),
  terms: z.record(z.string().regex(/^[\w.]{1,60}$/), word),
  machine: word,
});
export type Hello = z.output<typeof hello>;

/** `ask` asks for the time, and comes back with it. */
export const fromGenerator = z.compile(
  z.discriminatedUnion("kind", [
    hello,
    z.object({ kind: z.literal("post"), post: post(upward), ask: count.optional() }),
  ]),
);
export type FromGenerator = z.output<typeof fromGenerator>;

export const fromMeasure = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("welcome"), hosts: count.max(LIMITS.hosts) }),
  z.object({ kind: z.literal("refused"), cause: z.string().max(2000), isUsage: z.boolean() }),
  z.object({
    kind: z.literal("post"),
    post: post(downward),
    time: z.object({ ask: count, heardUs: instant, repliedUs: instant }).optional(),
  }),
]);
export type FromMeasure = z.output<typeof fromMeasure>;
