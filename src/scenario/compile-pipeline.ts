import { suggest } from "../failure/nearest.js";
import type { Bench } from "../flume/adoption.js";
import { adoptFlume, openFlume } from "./compile-flume.js";
import { type Context, compileProcess, type Draft } from "./compile-process.js";
import { asList } from "./fields.js";
import { regexOfFiles, shareFiles } from "./file-shares.js";
import type { Plan } from "./plan.js";
import { type ProcessSpec, placeholdersOf } from "./plan-pipeline.js";
import type { Scenario } from "./schema.js";
import { isExistingCluster } from "./schema-kafka.js";
import type { Source } from "./source.js";
import { isRunValue, placeholdersIn, TOPIC_NAME } from "./templates.js";

const FILE_VALUES = ["logDir", "logGlob", "logRegex", "logFile", "n"];

type Load = Pick<Plan, "streams" | "input">;

/** Presets, commands and external pipelines all become the same list of processes. */
export function compilePipeline(
  scenario: Scenario,
  baseDir: string,
  source: Source,
  { streams, input }: Load,
): ProcessSpec[] {
  const { pipeline, load } = scenario;
  const entries = asList(pipeline);
  if (entries.length === 0 && load.into === "files") {
    source.report(["pipeline"], "is missing. Start with: pipeline: { use: flume }");
  }
  // A spare topic's name is filled in last, since adoption would take it for one of production's.
  const vars = Object.fromEntries(Object.entries(scenario.vars).filter(([name]) => !TOPIC_NAME.test(name)));
  const context: Context = {
    vars,
    usedVars: new Set(placeholdersIn(`${load.dir} ${load.fileName} ${JSON.stringify(scenario.probes)}`)),
    baseDir,
    source,
  };
  const drafts = entries.flatMap((entry, index) => {
    const draft = compileProcess(entry, Array.isArray(pipeline) ? ["pipeline", index] : ["pipeline"], context);
    return draft && (draft.preset?.dialect !== "flume" || openFlume(draft, context)) ? draft : [];
  });
  if (drafts.length < entries.length) return drafts.map(({ spec }) => spec);

  numberNamesakes(drafts.map(({ spec }) => spec));
  if (input.kind === "files") shareFiles(drafts, streams, input, source);
  adoptFlume(drafts, benchOf(scenario, { streams, input }), context);
  for (const draft of drafts) {
    checkOwnConfig(draft, source);
    checkPlaceholders(draft, scenario, context);
  }
  checkVars(scenario, context);
  return drafts.map(({ spec }) => spec);
}

/** A name is a folder, so two processes of one kind are numbered. */
function numberNamesakes(specs: ProcessSpec[]): void {
  const names = specs.map(({ name }) => name.toLowerCase());
  for (const [index, spec] of specs.entries()) {
    if (names.indexOf(names[index]!) !== names.lastIndexOf(names[index]!)) spec.name += `-${index + 1}`;
  }
}

function benchOf({ kafka, load }: Scenario, { streams, input }: Load): Bench {
  const files = input.kind === "files" ? input : undefined;
  return {
    input: files ? (files.spoolEveryMs ? "spool" : "files") : "kafka",
    ownsKafka: !isExistingCluster(kafka),
    ownsLogDir: files?.dir === undefined,
    declaresFilter: load.filtered !== undefined,
    regexOf: (numbers) =>
      regexOfFiles(
        numbers.map((n) => streams[n - 1]!),
        files!,
      ),
  };
}

/** Only Flume's config is adopted. Another shipper's that has no placeholder at all is most likely production's. */
function checkOwnConfig({ entry, preset, adoption, spec, path }: Draft, source: Source): void {
  if (!preset || adoption) return;
  const allowed = asList(entry.allow);
  if (allowed.some((each) => each !== "config")) source.report([...path, "allow"], 'can name only "config" here.');
  if (!entry.config || allowed.length > 0 || spec.configs.some(({ text }) => placeholdersIn(text).length > 0)) return;
  source.report(
    [...path, "config"],
    `has no placeholder, so ${preset.name} would read and write wherever it says. ` +
      "Put {{logGlob}}, {{brokers}}, {{topic}} and {{workDir}} in a copy, or add allow: [config].",
  );
}

function checkPlaceholders({ path, spec, adoption }: Draft, { load, kafka, vars }: Scenario, context: Context): void {
  const report = (message: string): void => context.source.report(path, message);
  // What was refused has been reported in better words.
  if (adoption?.refusals.length) return;
  for (const name of placeholdersOf(spec)) {
    if (load.into === "kafka" && FILE_VALUES.includes(name)) report(`uses {{${name}}}, but load.into is kafka.`);
    if (load.into === "files" && name === "inputTopic") report("uses {{inputTopic}}, which needs load.into: kafka.");
    if (load.spool && name === "logFile") report("uses {{logFile}}, but the files of a spool have no fixed names.");
    if (adoption && name === "logFile" && spec.share.files.length > 1) {
      report("uses {{logFile}}, which in a Flume config can stand for only one file. Set load.files to 1.");
    }
    if (!TOPIC_NAME.test(name)) continue;
    const spare = vars[name];
    context.usedVars.add(name);
    if (spare === undefined && isExistingCluster(kafka)) {
      report(
        `passes lines through {{${name}}}, and Tailmark creates no topic on your cluster. Name a spare one: vars: { ${name}: NAME }.`,
      );
    } else if (spare !== undefined) {
      if (!isExistingCluster(kafka) || spare === kafka.topic || spare === kafka.inputTopic) {
        context.source.report(
          ["vars", name],
          "must be a spare topic of an existing cluster, with no other part in the run.",
        );
      }
      spec.spareTopics = { ...spec.spareTopics, [name]: spare };
    }
  }
}

function checkVars({ vars }: Scenario, { usedVars, source }: Context): void {
  for (const name of Object.keys(vars)) {
    if (isRunValue(name) && !TOPIC_NAME.test(name)) {
      source.report(["vars", name], "is a name that Tailmark fills itself. Choose another.", "key");
    } else if (!usedVars.has(name) && source.isOverridden(["vars", name])) {
      source.report(["vars", name], `is used nowhere, so it would change nothing. ${suggest(name, [...usedVars])}`);
    }
  }
}
