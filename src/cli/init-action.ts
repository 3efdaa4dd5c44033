import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import type { ConfigFile } from "../record/setup.js";
import { loadPlan } from "../scenario/compile.js";
import { scenarioJsonSchema } from "../scenario/json-schema.js";
import { nameOfFile } from "../scenario/names.js";
import { bundledPresets, loadPreset, presetConfigs } from "../scenario/presets.js";
import { SCHEMA_FILE, type Starter, starterText } from "../scenario/starter.js";
import { starterAround } from "../scenario/starter-flume.js";
import { readTextFile } from "../scenario/text-file.js";
import type { InitFlags } from "./init.js";
import { pathWord } from "./path-word.js";

export function init(use = "flume", flags: InitFlags): void {
  const schema = `${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`;
  if (flags.schema) return void process.stdout.write(schema);

  let files: ConfigFile[];
  try {
    files = starterFiles(use, flags);
  } catch (error) {
    throw new Failure("usage", messageOf(error));
  }
  const scenarioPath = files[0]!.name;
  const schemaPath = join(dirname(scenarioPath), SCHEMA_FILE);
  if (!existsSync(schemaPath)) files.push({ name: schemaPath, text: schema });
  writeAllOrNone(files, () => loadPlan(resolve(scenarioPath)));
  console.log(
    `Wrote ${files.map(({ name }) => name).join(", ")}.\nRun it with: tailmark run ${pathWord(scenarioPath)}`,
  );
}

/** The scenario comes first. */
function starterFiles(use: string, { from, agent, out }: InitFlags): ConfigFile[] {
  const preset = loadPreset(use, ".");
  if (from && preset.dialect !== "flume")
    throw new Error("--from takes a Flume config. Leave it out, and edit the copy that init makes.");
  if (agent.length > 0 && !from)
    throw new Error("--agent chooses among the agents of a config. Name that with --from.");
  const path = out ?? `${from ? parse(from).name : preset.name}.yaml`;
  const name = nameOfFile(path) || preset.name;
  const fromScenario = (file: string): string => {
    const near = relative(dirname(path), file);
    return near.startsWith("../..") ? resolve(file) : near.replace(/^~/, "./~");
  };
  const shownUse = bundledPresets().includes(use.toLowerCase()) ? preset.name : `./${relative(dirname(path), use)}`;
  if (from) {
    const starter = starterAround({ name: basename(from), text: readTextFile(from) }, agent);
    return [{ name: path, text: starterText(name, shownUse, [fromScenario(from)], starter) }];
  }
  const copies = presetConfigs(preset).map((file) => ({
    name: join(dirname(path), `${name}-config`, basename(file)),
    text: readTextFile(file),
  }));
  const starter: Starter = { input: "files", files: 2, processes: [{ drop: [] }] };
  const configs = copies.map((copy) => fromScenario(copy.name));
  return [{ name: path, text: starterText(name, shownUse, configs, starter) }, ...copies];
}

/** What was written is taken back if `check` throws. */
function writeAllOrNone(files: ConfigFile[], check: () => void): void {
  const created: string[] = [];
  try {
    for (const { name, text } of files) {
      const dir = mkdirSync(dirname(name), { recursive: true });
      if (dir) created.push(dir);
      writeFileSync(name, text, { flag: "wx" });
      created.push(name);
    }
    check();
  } catch (error) {
    for (const path of created) rmSync(path, { recursive: true, force: true });
    const exists = `${(error as NodeJS.ErrnoException).path} already exists. Choose another name with --out.`;
    throw new Failure("usage", `${codeOf(error) === "EEXIST" ? exists : messageOf(error)}\nNothing was written.`);
  }
}
