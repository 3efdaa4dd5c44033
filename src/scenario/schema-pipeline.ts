import type * as z from "zod";
import { anyText, either, flag, integer, list, map, oneOrMany, section, text } from "./fields.js";
import { LIMITS } from "./limits.js";
import { coordinate, name, version } from "./names.js";
import { containerKeys } from "./schema-container.js";

const command = list(anyText).min(1, "needs a program to run.");
const commands = either((input) => Array.isArray(input) && Array.isArray(input[0]), list(command), command);

export const processEntry = section({
  name: name.optional().describe("Names its folders and its log."),
  use: text.optional().describe("A preset's name, or the path of a preset file."),
  command: command.optional().describe("A program and its arguments; no shell."),
  ...containerKeys,
  mounts: map(text).optional().describe("Further paths in the container, each with what is mounted there."),
  external: flag.optional().describe("The pipeline is already running."),
  config: oneOrMany(text).optional().describe("Config files, relative to the scenario."),
  files: oneOrMany(integer(1, LIMITS.streams)).optional().describe("The numbers of the log files that it follows."),
  home: text.optional().describe("The folder of your own installation of the preset's shipper."),
  confDir: text.optional().describe("The folder of flume-env.sh; by default conf, in home."),
  agent: text.optional().describe("Which agent to run, when a Flume config has several."),
  allow: oneOrMany(text).optional().describe("What may run though it cannot be redirected, such as sinks.hdfs."),
  drop: oneOrMany(text).optional().describe("Flume sources and sinks to run without, such as sinks.hdfs."),
  version: version.optional().describe("The shipper's version."),
  java: text.optional().describe("A JDK's home."),
  javaOptions: oneOrMany(text).optional().describe("Options of the JVM, such as -Xmx2g."),
  jars: oneOrMany(coordinate)
    .optional()
    .describe("Maven coordinates to add to a preset's, or to replace one's version."),
  env: map(anyText).optional().describe("Added to Tailmark's own environment."),
  before: commands.optional().describe("A command, or a list of them, to run before each repeat."),
  after: commands.optional().describe("A command, or a list of them, to run after each repeat."),
});

export type ProcessEntry = z.output<typeof processEntry>;
