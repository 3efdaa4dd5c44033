import type * as z from "zod";
import { anyText, duration, either, integer, map, oneOrMany, section, text } from "./fields.js";
import { LIMITS } from "./limits.js";
import { name } from "./names.js";

import { faults, neighbours } from "./schema-faults.js";
import { kafka } from "./schema-kafka.js";
import { load } from "./schema-load.js";
import { processEntry } from "./schema-pipeline.js";
import { probes } from "./schema-probes.js";
import { variants } from "./schema-variants.js";

const wait = duration(100, LIMITS.durationMs);

export const scenarioSchema = section({
  name: name.optional(),
  description: anyText.optional(),
  load,
  pipeline: oneOrMany(processEntry).optional(),
  kafka: kafka.prefault({}),
  faults: faults.optional(),
  neighbours: neighbours.optional(),
  probes: probes.optional(),
  thresholds: either(
    (input) => input === "",
    anyText.transform((): string[] => []),
    oneOrMany(text),
  ).optional(),
  ready: section({ limit: wait.default("120s") }).prefault({}),
  drain: section({ quiet: wait.default("30s"), limit: wait.default("10m") }).prefault({}),
  repeat: integer(1, LIMITS.repeats).default(1),
  readers: integer(1, LIMITS.readers).optional().describe("Threads that read Kafka. By default, as the load needs."),
  vars: map(anyText).default({}),
  variants: variants.optional(),
  labels: map(anyText).default({}),
});

export type Scenario = z.output<typeof scenarioSchema>;
