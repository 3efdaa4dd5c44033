import { statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { suggest } from "../failure/nearest.js";
import type { Adoption } from "../flume/adoption.js";
import type { ConfigFile } from "../record/setup.js";
import { asList } from "./fields.js";
import type { Path } from "./overrides.js";
import type { ProcessSpec } from "./plan-pipeline.js";
import { loadPreset, type Preset, presetConfigs } from "./presets.js";
import { parseDurationMs } from "./quantities.js";
import { limitsOf } from "./schema-container.js";
import type { ProcessEntry } from "./schema-pipeline.js";
import type { Source } from "./source.js";
import { fill, isRunValue, placeholdersIn, RUN_VALUES } from "./templates.js";
import { readTextFile } from "./text-file.js";
import { userPath } from "./user-path.js";

const STOP_GRACE = "2s";

export interface Context {
  vars: Record<string, string>;
  usedVars: Set<string>;
  baseDir: string;
  source: Source;
}

/** A process as its own entry describes it, before the pipeline is looked at as a whole. */
export interface Draft {
  path: Path;
  entry: ProcessEntry;
  preset?: Preset;
  spec: ProcessSpec;
  /** Fills the scenario's vars into the value of one of the entry's keys. */
  render(key: string, template: string): string;
  adoption?: Adoption;
}

export function compileProcess(entry: ProcessEntry, path: Path, context: Context): Draft | undefined {
  const { source, baseDir } = context;
  const { use, command, image, external } = entry;
  if ([use, command, external].filter(Boolean).length > 1 || Boolean(use || command || image) === Boolean(external)) {
    source.report(
      path,
      "needs exactly one of: use, command, image, external. An image may also go with use or command.",
    );
    return undefined;
  }
  const preset = use ? source.attempt([...path, "use"], () => loadPreset(use, baseDir)) : undefined;
  if (use && !preset) return undefined;
  reportIdleKeys(entry, preset, path, source);
  const configs = source.attempt([...path, "config"], () => readConfigs(entry, preset, baseDir));
  if (!configs) return undefined;

  const version = entry.version ?? preset?.version;
  // Flume's agent is known only once its config has been read.
  const agent = preset?.dialect === "flume" ? ["agent"] : [];
  const values: Record<string, string> = { ...preset?.vars, ...(version && { version }), ...context.vars };
  const render = (key: string, template: string, where = ""): string =>
    source.attempt([...path, key], () => fillVars(template, values, context.usedVars, where, where ? [] : agent)) ?? "";
  const hook = (key: "before" | "after"): string[][] => {
    const given = entry[key] ?? [];
    const commands = (typeof given[0] === "string" ? [given] : given) as string[][];
    return commands.map((words) => words.map((word) => render(key, word)));
  };
  const env = Object.entries({ ...preset?.env, ...entry.env }).map(([key, value]) => [key, render("env", value)]);
  const spec: ProcessSpec = {
    name:
      entry.name ??
      preset?.name ??
      (basename(command?.[0] ?? image ?? "external").replace(/[:@].*|[^\w.-]/g, "") || "pipeline"),
    version,
    versionArguments: preset?.versionArguments,
    command: (command ?? preset?.command ?? []).map((word) => render("command", word)),
    cwd: preset || image ? undefined : baseDir,
    env: Object.fromEntries(env),
    configs: external ? configs : configs.map(({ name, text }) => ({ name, text: render("config", text, name) })),
    properties: preset?.dialect && { clients: preset.clients },
    folders: [],
    share: { files: [] },
    hooks: { cwd: baseDir, before: hook("before"), after: hook("after") },
    notes: [],
    ...(entry.jars && { ownJars: asList(entry.jars) }),
    refusals: preset?.refusals ?? [],
    inputThreads: preset?.inputThreads,
    stopGraceMs: parseDurationMs(preset?.stopGrace ?? STOP_GRACE),
    ...(preset?.lateAfterRotation && { lateAfterRotationMs: parseDurationMs(preset.lateAfterRotation) }),
  };

  // A list gives each option whole; a single string is split as a shell would split it.
  const ownOptions =
    typeof entry.javaOptions === "string" ? entry.javaOptions.trim().split(/\s+(?=-)/) : entry.javaOptions;
  const options = [...(preset?.javaOptions ?? []), ...(ownOptions ?? [])].map((word) => render("javaOptions", word));
  const home = entry.java && userPath(baseDir, render("java", entry.java));
  if (home || options.length > 0 || spec.command[0] === "{{java}}") {
    const jars = [...(preset?.jars ?? []).map((jar) => render("version", jar)), ...asList(entry.jars)];
    const byArtifact = new Map(jars.map((jar) => [jar.replace(/:[^:]*$/, ""), jar]));
    spec.jvm = { home, options, jars: [...byArtifact.values()], classpath: [] };
  }
  if (image) containerise(spec, entry, preset, baseDir, render);
  else if (entry.home && preset && preset.jars.length === 0) {
    const dir = userPath(baseDir, render("home", entry.home));
    spec.command[0] = source.attempt([...path, "home"], () => programIn(dir, spec.command[0]!)) ?? "";
  }
  return { path, entry, preset, spec, render };
}

/** The image brings the shipper, so nothing is fetched: a preset's jars are in the `lib` of its home there. */
function containerise(
  spec: ProcessSpec,
  entry: ProcessEntry,
  preset: Preset | undefined,
  baseDir: string,
  render: Draft["render"],
): void {
  const mounts = Object.entries(entry.mounts ?? {}).map(([target, given]) => {
    const source = render("mounts", given);
    return [target, source.startsWith("{{") ? source : userPath(baseDir, source)];
  });
  spec.container = { image: entry.image!, ...limitsOf(entry), mounts: Object.fromEntries(mounts) };
  spec.version = entry.version;
  if (spec.jvm && preset?.jars.length) {
    spec.jvm = { ...spec.jvm, jars: [], classpath: [posix.join(entry.home ?? `/opt/${preset.name}`, "lib", "*")] };
  } else if (entry.home) spec.command[0] = posix.join(entry.home, spec.command[0]!);
}

/** A key that would change nothing is a mistake. */
function reportIdleKeys(entry: ProcessEntry, preset: Preset | undefined, path: Path, source: Source): void {
  const refuse = (keys: (keyof ProcessEntry)[], message: string): void => {
    for (const key of keys.filter((each) => entry[each] !== undefined)) source.report([...path, key], message, "key");
  };
  const isFlume = preset?.dialect === "flume";
  if (!isFlume) refuse(["agent", "drop", "confDir"], "is only for use: flume.");
  else if (!entry.home) refuse(["confDir"], "is for your own installation. Name its folder with home.");
  if (!preset) refuse(["home", "allow"], "is only for a preset, named with use.");
  else if (preset.jars.length > 0 && !isFlume && !entry.image)
    refuse(["home"], `cannot be used: ${preset.name} is fetched with Maven.`);
  if (!preset?.jars.length || entry.home || entry.image)
    refuse(["jars"], "is only for a shipper that Maven fetches. Put the jar into your own installation or image.");
  if (entry.image) refuse(["java", "confDir"], "cannot reach into an image. Choose an image that has what you need.");
  else refuse(["cpus", "memory", "mounts"], "is for a container. Name its image.");
  if (entry.external) {
    const unreachable: (keyof ProcessEntry)[] = ["java", "javaOptions", "files"];
    if (!entry.before && !entry.after) unreachable.push("env");
    refuse(unreachable, "cannot reach a pipeline that is already running. Remove it.");
  }
}

function programIn(home: string, program: string): string {
  const paths = ["bin", "sbin", "."].map((folder) => join(home, folder, program));
  const found = paths.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  if (!found) throw new Error(`There is no ${program} in ${home}, nor in its bin or sbin.`);
  return found;
}

function readConfigs(entry: ProcessEntry, preset: Preset | undefined, baseDir: string): ConfigFile[] {
  const own = asList(entry.config).map((file) => userPath(baseDir, file));
  const paths = own.length > 0 || !preset ? own : presetConfigs(preset);
  const names = paths.map((path) => basename(path));
  // macOS tells no two names apart by their case.
  const folded = names.map((name) => name.toLowerCase());
  const repeated = names.find((name, index) => folded.indexOf(name.toLowerCase()) < index);
  if (repeated) throw new Error(`has two files called ${repeated}, and they are rendered into one folder. Rename one.`);
  return paths.map((path, index) => ({ name: names[index]!, text: readTextFile(path) }));
}

/** Fills what the scenario knows. Whatever is left must be something that the run will fill, or one of `later`. */
function fillVars(
  template: string,
  values: Record<string, string>,
  used: Set<string>,
  fileName: string,
  later: string[],
): string {
  for (const name of placeholdersIn(template)) if (Object.hasOwn(values, name)) used.add(name);
  const filled = fill(template, values);
  const unknown = placeholdersIn(filled).find((name) => !isRunValue(name) && !later.includes(name));
  if (!unknown) return filled;
  const line = filled.slice(0, filled.indexOf(`{{${unknown}}}`)).split("\n").length;
  throw new Error(
    `Unknown placeholder {{${unknown}}}${fileName && ` on line ${line} of ${fileName}`}. ` +
      `${suggest(unknown, [...RUN_VALUES, ...Object.keys(values)])} ` +
      `Your own go under vars; for the shipper's own, write {{ ${unknown} }} with spaces.`,
  );
}
