import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Failure } from "../failure/failure.js";
import { securityLines } from "../flume/client-security.js";
import type { ConfigFile, ProcessSetup } from "../record/setup.js";
import { isExternal, type ProcessSpec } from "../scenario/plan-pipeline.js";
import type { RunValues } from "../scenario/templates.js";
import { fetchImage, javaIn } from "./image.js";
import { resolveJars, type Startup } from "./jars.js";
import { findJava } from "./java.js";
import { type Container, type Launch, quoteOptions } from "./launch.js";
import { Renderer } from "./render.js";
import { runToEnd } from "./run-to-end.js";
import { ServiceLog } from "./service-log.js";

/** What every process of a repeat is told. */
export interface SharedValues
  extends Pick<RunValues, "logDir" | "logGlob" | "logRegex" | "brokers" | "topic" | "inputTopic"> {
  /** How a Java client gets into a secured cluster. They reach the config on disk, and nothing that is stored. */
  clientProperties?: Record<string, string>;
}

export interface PreparedProcess {
  setup: ProcessSetup;
  rendered: ConfigFile[];
  /** Absent for a process that is already running. */
  launch?: Launch;
  hooks: { before: Launch[]; after: Launch[] };
}

/**
 * Fetches what a process needs and renders its configs into `workDir`, which is its alone. `links` has the group,
 * ports and topics that join it to the other processes.
 */
export async function prepareProcess(
  spec: ProcessSpec,
  { clientProperties = {}, ...shared }: SharedValues,
  workDir: string,
  startup: Startup,
  links: Record<string, string> = {},
): Promise<PreparedProcess> {
  const { name, version, command, env, configs, jvm } = spec;
  const java = jvm && !spec.container ? await findJava(jvm.home) : undefined;
  const jars = jvm?.jars.length ? [join(await resolveJars(`${name} ${version}`, jvm.jars, startup), "*")] : [];
  const configDir = join(workDir, "config");
  const classpath = [...(jvm?.classpath ?? []), ...jars].join(delimiter);
  const renderer = new Renderer(spec, {
    ...shared,
    ...links,
    workDir,
    configDir,
    java: java?.program ?? "java",
    classpath,
  });
  const render = (template: string): string => renderer.text(template);

  for (const dir of [configDir, ...spec.folders.map(render)]) mkdirSync(dir, { recursive: true });
  const security = securityLines(spec.properties?.clients ?? [], clientProperties);
  for (const [index, file] of renderer.configs.entries()) {
    const text = index === 0 && security.length > 0 ? [file.text, "", ...security, ""].join("\n") : file.text;
    writeFileSync(join(configDir, file.name), text, { mode: 0o600 });
  }

  const ownEnv = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, render(value)]));
  const hook = (when: "before" | "after"): Launch[] =>
    spec.hooks[when].map((words, index) => ({
      command: renderer.words(words),
      cwd: spec.hooks.cwd,
      env: ownEnv,
      logPath: join(workDir, `${when}-${index + 1}.log`),
    }));
  const setup: ProcessSetup = {
    name,
    version,
    java: java?.runtime,
    javaOptions: jvm?.options ?? [],
    jars: spec.ownJars,
    command,
    env,
    configs,
  };
  const prepared = { setup, rendered: renderer.configs, hooks: { before: hook("before"), after: hook("after") } };
  if (isExternal(spec)) return prepared;

  const words = renderer.words(command);
  const options = setup.javaOptions.map(render);
  const runsJava = command[0] === "{{java}}";
  const launch: Launch = {
    command: runsJava ? words.toSpliced(1, 0, ...options) : words,
    container: containerOf(spec, shared.logDir, workDir, render),
    // An entrypoint may count on the image's own folder.
    cwd: words.length > 0 ? (spec.cwd ?? workDir) : undefined,
    env: {
      ...(jvm?.home && { JAVA_HOME: jvm.home, PATH: join(jvm.home, "bin") + delimiter + process.env.PATH }),
      ...(!runsJava && options.length > 0 && { JAVA_TOOL_OPTIONS: toolOptions(options) }),
      ...ownEnv,
    },
    logPath: join(workDir, "output.log"),
    stopGraceMs: spec.stopGraceMs,
    ifMissing: spec.cwd ? undefined : `Install ${name} and put it on the PATH, or name its folder with pipeline.home.`,
  };
  if (launch.container) {
    setup.container = await fetchImage(launch.container, startup);
    if (runsJava) setup.java = await javaIn(launch.container.image, workDir, startup);
  }
  if (spec.versionArguments) {
    const logPath = join(workDir, "version.log");
    setup.version = await askVersion(
      { ...launch, command: [words[0]!, ...spec.versionArguments], logPath },
      version,
      startup,
    );
  }
  return { ...prepared, launch };
}

/** Our folders have the same paths inside, so that every placeholder holds there too. */
function containerOf(
  { container }: ProcessSpec,
  logDir: string,
  workDir: string,
  render: (template: string) => string,
): Container | undefined {
  if (!container) return undefined;
  const own = [logDir, workDir].filter(Boolean);
  const pairs = [...own.map((dir) => [dir, dir]), ...Object.entries(container.mounts)] as [string, string][];
  const mounts = pairs.map(([target, template]): Container["mounts"][number] => {
    const source = render(template);
    // The engine would make a folder in its place, as root.
    if (!existsSync(source))
      throw new Failure("usage", `There is no ${source} to mount at ${target}. Mend pipeline.mounts.`);
    return { source, target, mode: own.some((dir) => `${source}/`.startsWith(`${dir}/`)) ? "rw" : "ro" };
  });
  return { ...container, mounts, asOurUser: true };
}

const VERSION_LIMIT_MS = 60_000;

async function askVersion(launch: Launch, wanted: string | undefined, { signal }: Startup): Promise<string> {
  const shown = `"${launch.command.join(" ")}"`;
  await runToEnd(launch, { signal, limitMs: VERSION_LIMIT_MS, failed: `Cannot learn the version from ${shown}` });
  const log = new ServiceLog(launch.logPath);
  // A JVM first echoes its options, which may hold numbers of their own.
  const version = /\d+(\.\d+)+/.exec(log.excerpt().replace(/^(Picked up|Using) .*/gm, ""))?.[0];
  if (!version)
    throw new Failure("broken", `${shown} printed no version.${log.quote()}\nMend the preset's versionArguments.`);
  if (wanted && !`${version}.`.startsWith(`${wanted}.`)) {
    throw new Failure(
      "usage",
      `pipeline.version asks for ${wanted}, but ${shown} says ${version}.\n` +
        "Name the folder of that version with pipeline.home, or remove pipeline.version.",
    );
  }
  return version;
}

/** The one way to reach a JVM through someone else's start script. */
function toolOptions(options: string[]): string {
  return [process.env.JAVA_TOOL_OPTIONS ?? "", quoteOptions(options)].join(" ").trim();
}
