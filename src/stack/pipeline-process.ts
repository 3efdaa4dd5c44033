import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { ConfigFile, ProcessSetup } from "../record/setup.js";
import type { ProcessSpec } from "../scenario/plan-pipeline.js";
import { fill, type RunValues } from "../scenario/templates.js";
import { resolveJars, type Startup } from "./jars.js";
import { findJava } from "./java.js";
import type { Launch } from "./launch.js";

/** What every process of a repeat is told. */
export type SharedValues = Pick<RunValues, "logDir" | "logGlob" | "logRegex" | "brokers" | "topic" | "inputTopic">;

export interface PreparedProcess {
  setup: ProcessSetup;
  rendered: ConfigFile[];
  /** Absent for a process that is already running. */
  launch?: Launch;
}

/** Fetches what a process needs and renders its configs into `workDir`, which is its alone. */
export async function prepareProcess(
  spec: ProcessSpec,
  shared: SharedValues,
  workDir: string,
  startup: Startup,
): Promise<PreparedProcess> {
  const { name, version, command, env, configs, jvm } = spec;
  const java = jvm && (await findJava(jvm.home));
  const setup = { name, version, java: java?.runtime, javaOptions: jvm?.options ?? [], command, env, configs };
  if (command.length === 0) return { setup, rendered: configs };

  const jars = jvm?.jars.length ? await resolveJars(`${name} ${version}`, jvm.jars, startup) : undefined;
  const configDir = join(workDir, "config");
  const values: RunValues = {
    ...shared,
    workDir,
    configDir,
    config: configs[0] ? join(configDir, configs[0].name) : "",
    java: java?.program ?? "java",
    classpath: jars ? join(jars, "*") : "",
  };
  const render = (template: string): string => fill(template, values);
  mkdirSync(configDir, { recursive: true });
  const rendered = configs.map((file) => ({ name: file.name, text: render(file.text) }));
  for (const file of rendered) writeFileSync(join(configDir, file.name), file.text, { mode: 0o600 });

  const [program = "", ...args] = command;
  const options = setup.javaOptions.map(render);
  const runsJava = program === "{{java}}";
  const launch: Launch = {
    command: [render(program), ...(runsJava ? options : []), ...args.map(render)],
    cwd: spec.cwd ?? workDir,
    env: {
      ...(jvm?.home && { JAVA_HOME: jvm.home, PATH: join(jvm.home, "bin") + delimiter + process.env.PATH }),
      ...(!runsJava && options.length > 0 && { JAVA_TOOL_OPTIONS: toolOptions(options) }),
      ...Object.fromEntries(Object.entries(env).map(([key, value]) => [key, render(value)])),
    },
    logPath: join(workDir, "output.log"),
    stopGraceMs: spec.stopGraceMs,
  };
  return { setup, rendered, launch };
}

/** The one way to reach a JVM through someone else's start script. It has quotes, but no escapes. */
function toolOptions(options: string[]): string {
  const quoted = options.map((option) => `"${option.replaceAll('"', `"'"'"`)}"`);
  return [process.env.JAVA_TOOL_OPTIONS ?? "", ...quoted].join(" ").trim();
}
