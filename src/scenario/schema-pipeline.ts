import type * as z from "zod";
import { anyText, flag, list, map, oneOrMany, section, text } from "./fields.js";
import { name, version } from "./names.js";

export const processEntry = section({
  name: name.optional(),
  use: text.optional().describe("A preset's name."),
  command: list(anyText)
    .min(1, "needs a program to run.")
    .optional()
    .describe("A program and its arguments; no shell."),
  external: flag.optional().describe("The pipeline is already running."),
  config: oneOrMany(text).optional().describe("Config files, relative to the scenario."),
  agent: text.optional().describe("Which agent to run, when a Flume config has several."),
  version: version.optional(),
  java: text.optional().describe("A JDK's home."),
  javaOptions: oneOrMany(text).optional(),
  env: map(anyText).optional().describe("Added to Tailmark's own environment."),
});

export type ProcessEntry = z.output<typeof processEntry>;
