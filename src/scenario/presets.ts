import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type * as z from "zod";
import { suggest } from "../failure/nearest.js";
import { BUNDLED_DIR } from "./bundled.js";
import { anyText, choice, duration, list, map, oneOrMany, section, text } from "./fields.js";
import { Source } from "./source.js";

const PRESETS_DIR = join(BUNDLED_DIR, "presets");
const PRESET_FILE = "preset.yaml";

const presetSchema = section({
  name: text,
  version: text.optional().describe("The default of pipeline.version."),
  jars: list(text).default([]).describe("Maven coordinates, which become {{classpath}}."),
  javaOptions: list(text).default([]).describe("They come before the scenario's, which therefore win."),
  command: list(anyText),
  env: map(anyText).default({}),
  config: oneOrMany(text).describe("Used when the scenario names none."),
  dialect: choice("flume").optional().describe("A config format that Tailmark understands."),
  vars: map(anyText).default({}).describe("Defaults of the scenario's vars."),
  refusals: list(text).default([]).describe("Regular expressions for log lines that mean it has dropped a component."),
  stopGrace: duration(0, 600_000).optional().describe("How long it gets between SIGTERM and SIGKILL."),
});

export type Preset = z.output<typeof presetSchema> & { dir: string };

export function bundledPresets(): string[] {
  return readdirSync(PRESETS_DIR);
}

/** `use` is a bundled preset's name, or the path of a preset file. */
export function loadPreset(use: string, baseDir: string): Preset {
  const bundled = bundledPresets().find((name) => name === use.toLowerCase());
  const path = bundled ? join(PRESETS_DIR, bundled, PRESET_FILE) : resolve(baseDir, use);
  if (!existsSync(path)) throw new Error(`Unknown preset "${use}". ${suggest(use, bundledPresets())}`);
  return { ...new Source(path).parse(presetSchema), dir: dirname(path) };
}
