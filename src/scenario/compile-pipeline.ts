import { basename } from "node:path";
import { suggest } from "../failure/nearest.js";
import { chooseAgent } from "../flume/agents.js";
import type { ConfigFile } from "../record/setup.js";
import { asList } from "./fields.js";
import type { Path } from "./overrides.js";
import type { ProcessSpec } from "./plan-pipeline.js";
import { loadPreset, type Preset } from "./presets.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import type { ProcessEntry } from "./schema-pipeline.js";
import type { Source } from "./source.js";
import { fill, placeholdersIn, RUN_VALUES } from "./templates.js";
import { readTextFile } from "./text-file.js";
import { userPath } from "./user-path.js";

const STOP_GRACE = "2s";

interface Context {
  vars: Record<string, string>;
  usedVars: Set<string>;
  baseDir: string;
  source: Source;
}

/** Presets, commands and external pipelines all become the same list of processes. */
export function compilePipeline(scenario: Scenario, baseDir: string, source: Source): ProcessSpec[] {
  const { pipeline, vars, load } = scenario;
  const usedVars = new Set(placeholdersIn(`${load.dir} ${load.fileName}`));
  const entries = asList(pipeline);
  if (entries.length === 0 && load.into === "files")
    source.report(["pipeline"], "is missing. Start with: pipeline: { use: flume }");
  const specs = entries.flatMap((entry, index) => {
    const path = Array.isArray(pipeline) ? ["pipeline", index] : ["pipeline"];
    return compileProcess(entry, path, { vars, usedVars, baseDir, source }) ?? [];
  });
  for (const name of Object.keys(vars)) {
    if (RUN_VALUES.some((reserved) => reserved === name)) {
      source.report(["vars", name], "is a name that Tailmark fills itself. Choose another.", "key");
    } else if (specs.length === entries.length && !usedVars.has(name) && source.isOverridden(["vars", name])) {
      source.report(["vars", name], `is used nowhere, so it would change nothing. ${suggest(name, [...usedVars])}`);
    }
  }
  // A name is a folder, so two processes of one kind are numbered.
  return specs.map((spec, index) =>
    specs.some((other) => other !== spec && other.name === spec.name)
      ? { ...spec, name: `${spec.name}-${index + 1}` }
      : spec,
  );
}

function compileProcess(entry: ProcessEntry, path: Path, context: Context): ProcessSpec | undefined {
  const { source, baseDir } = context;
  const { use, command, external } = entry;
  if ([use, command, external].filter(Boolean).length !== 1) {
    source.report(path, "needs exactly one of: use, command, external.");
    return undefined;
  }
  const preset = use ? source.attempt([...path, "use"], () => loadPreset(use, baseDir)) : undefined;
  if (use && !preset) return undefined;
  if (entry.agent && !preset?.dialect) source.report([...path, "agent"], "is only for a Flume config.", "key");
  const configs = source.attempt([...path, "config"], () => readConfigs(entry, preset, baseDir));
  if (!configs) return undefined;

  const version = entry.version ?? preset?.version;
  const name = entry.name ?? preset?.name ?? (command ? basename(command[0]!).replace(/[^\w.-]/g, "") : "external");
  if (external) {
    for (const key of (["java", "javaOptions", "env"] as const).filter((each) => entry[each] !== undefined)) {
      source.report([...path, key], "cannot reach a pipeline that is already running. Remove it.", "key");
    }
    return { name, version, command: [], env: {}, configs, refusals: [], stopGraceMs: 0 };
  }

  const values: Record<string, string> = { ...preset?.vars, ...(version && { version }), ...context.vars };
  const render = (key: string, template: string, where = ""): string =>
    source.attempt([...path, key], () => fillVars(template, values, context.usedVars, where)) ?? "";
  const rendered = configs.map((file) => ({ name: file.name, text: render("config", file.text, file.name) }));
  if (preset?.dialect === "flume") {
    values.agent = source.attempt([...path, "config"], () => chooseAgent(rendered[0]!, entry.agent)) ?? "";
  }
  const argv = (command ?? preset!.command).map((word) => render("command", word));
  // A list gives each option whole; a single string is split as a shell would split it.
  const ownOptions =
    typeof entry.javaOptions === "string" ? entry.javaOptions.trim().split(/\s+(?=-)/) : entry.javaOptions;
  const options = [...(preset?.javaOptions ?? []), ...(ownOptions ?? [])].map((word) => render("javaOptions", word));
  const home = entry.java && userPath(baseDir, render("java", entry.java));
  const jars = (preset?.jars ?? []).map((jar) => render("version", jar));
  const isJvm = Boolean(home) || options.length > 0 || argv[0] === "{{java}}";
  const env = Object.entries({ ...preset?.env, ...entry.env }).map(([key, value]) => [key, render("env", value)]);
  return {
    name,
    version,
    command: argv,
    cwd: preset ? undefined : baseDir,
    env: Object.fromEntries(env),
    configs: rendered,
    jvm: isJvm ? { home, options, jars } : undefined,
    refusals: preset?.refusals ?? [],
    stopGraceMs: parseDurationMs(preset?.stopGrace ?? STOP_GRACE),
  };
}

function readConfigs(entry: ProcessEntry, preset: Preset | undefined, baseDir: string): ConfigFile[] {
  const own = asList(entry.config).map((file) => userPath(baseDir, file));
  const paths = own.length > 0 || !preset ? own : asList(preset.config).map((file) => userPath(preset.dir, file));
  const names = paths.map((path) => basename(path));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new Error(`has two files called ${repeated}, and they are rendered into one folder. Rename one.`);
  return paths.map((path, index) => ({ name: names[index]!, text: readTextFile(path) }));
}

/** Fills what the scenario knows. Whatever is left must be something that the run will fill. */
function fillVars(template: string, values: Record<string, string>, used: Set<string>, fileName: string): string {
  const runValues: readonly string[] = RUN_VALUES;
  for (const name of placeholdersIn(template)) if (Object.hasOwn(values, name)) used.add(name);
  const filled = fill(template, values);
  const unknown = placeholdersIn(filled).find((name) => !runValues.includes(name));
  if (!unknown) return filled;
  const line = filled.slice(0, filled.indexOf(`{{${unknown}}}`)).split("\n").length;
  throw new Error(
    `Unknown placeholder {{${unknown}}}${fileName && ` on line ${line} of ${fileName}`}. ` +
      `${suggest(unknown, [...runValues, ...Object.keys(values)])} ` +
      `Your own go under vars; for the shipper's own, write {{ ${unknown} }} with spaces.`,
  );
}
