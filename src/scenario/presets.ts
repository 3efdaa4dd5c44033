import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { suggest } from "../failure/nearest.js";
import { BUNDLED_DIR } from "./bundled.js";
import { anyText, asList, choice, duration, either, list, map, oneOrMany, parsed, section, text } from "./fields.js";
import { name } from "./names.js";
import { Source } from "./source.js";
import { userPath } from "./user-path.js";

const PRESETS_DIR = join(BUNDLED_DIR, "presets");
const PRESET_FILE = "preset.yaml";

const pattern = parsed((source) => new RegExp(source) && source);

const refusal = either(
  (input) => typeof input === "object",
  section({ line: pattern, remedy: text }),
  pattern.transform((line) => ({ line, remedy: "Mend the config, and run again." })),
);

const presetSchema = section({
  name,
  version: text.optional().describe("The default of pipeline.version."),
  versionArguments: list(text).optional().describe("They make the program print its version."),
  jars: list(text).default([]).describe("Maven coordinates, which become {{classpath}}."),
  javaOptions: list(text).default([]).describe("They come before the scenario's, which therefore win."),
  command: list(anyText).min(1, "needs a program to run."),
  env: map(anyText).default({}),
  config: oneOrMany(text).describe("Used when the scenario names none."),
  dialect: choice("flume", "properties").optional().describe("A config format that Tailmark understands."),
  clients: list(anyText).default([]).describe("The prefix of each Kafka client's keys in the first properties file."),
  vars: map(anyText).default({}).describe("Defaults of the scenario's vars."),
  refusals: list(refusal)
    .default([])
    .describe("Regular expressions for log lines that mean it has dropped a component."),
  inputThreads: pattern
    .optional()
    .describe("A regular expression for the names of the JVM threads that read its input."),
  lateAfterRotation: duration(0, 3_600_000)
    .optional()
    .describe("How long after a rotation it may still deliver the old file's lines."),
  stopGrace: duration(0, 600_000).optional().describe("How long it gets between SIGTERM and SIGKILL."),
});

export type Preset = z.output<typeof presetSchema> & { dir: string };

export function bundledPresets(): string[] {
  return readdirSync(PRESETS_DIR);
}

export function presetConfigs({ dir, config }: Preset): string[] {
  return asList(config).map((file) => userPath(dir, file));
}

/** `use` is a bundled preset's name, or the path of a preset file. */
export function loadPreset(use: string, baseDir: string): Preset {
  const bundled = bundledPresets().find((name) => name === use.toLowerCase());
  const path = bundled ? join(PRESETS_DIR, bundled, PRESET_FILE) : userPath(baseDir, use);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new Error(`Unknown preset "${use}". ${suggest(use, bundledPresets())}`);
  return { ...new Source(path).parse(presetSchema), dir: dirname(path) };
}
