import type { Workload } from "../record/setup.js";
import { plural } from "../record/units.js";
import { compileLines } from "./compile-lines.js";
import { asList } from "./fields.js";
import type { Plan } from "./plan.js";
import { partitionStreams } from "./plan-load.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { isExistingCluster } from "./schema-kafka.js";
import { compileProducer } from "./schema-producer.js";
import type { Source } from "./source.js";
import { fill, placeholdersIn } from "./templates.js";
import { userPath } from "./user-path.js";

const FILE_NAME = "tailmark-{{n}}.log";
const FOLDER = "app-";
const FILE_NUMBER = /\{\{n\}\}|\*/;

const FILE_KEYS = ["files", "dir", "fileName", "spool", "folders", "rotation"] as const;
const NOT_FOR = { files: ["producer"], kafka: FILE_KEYS, stdout: [...FILE_KEYS, "producer", "weights"] } as const;

type Compiled = Pick<Plan, "streams" | "input">;

export function compileInput(scenario: Scenario, { streams }: Workload, baseDir: string, source: Source): Compiled {
  const { load, kafka, pipeline } = scenario;
  for (const key of NOT_FOR[load.into].filter((each) => load[each] !== undefined)) {
    source.report(["load", key], `does not apply when load.into is ${load.into}. Remove it.`, "key");
  }
  const feedsPipeline = load.into === "kafka" && pipeline !== undefined;
  const report = (message: string): void => source.report(["kafka", "inputTopic"], message);
  if (kafka.inputTopic && !feedsPipeline)
    report("is for a pipeline that reads Kafka, with load.into: kafka. Remove it.");
  else if (kafka.inputTopic && kafka.inputTopic === kafka.topic) {
    report("is also kafka.topic, so lines would arrive without passing the pipeline. Name another topic.");
  } else if (feedsPipeline && isExistingCluster(kafka) && !kafka.inputTopic)
    report("is missing. Name the existing topic that the pipeline reads.");

  const compiled: Compiled =
    load.into === "files"
      ? compileFiles(scenario, streams, baseDir, source)
      : load.into === "stdout"
        ? { streams: ["stdout"], input: { kind: "stdout" } }
        : { streams: partitionStreams(streams), input: { kind: "kafka", producer: compileProducer(load.producer) } };
  const { sample } = compileLines(scenario, source);
  return sample ? { ...compiled, input: { ...compiled.input, sample } } : compiled;
}

function compileFiles({ load, vars, pipeline }: Scenario, streams: number, baseDir: string, source: Source): Compiled {
  const parts = fill(load.fileName ?? FILE_NAME, vars).split(FILE_NUMBER);
  if (parts.length === 1 && streams > 1) {
    source.report(["load", "fileName"], `must tell the ${streams} files apart. Put {{n}} where the number goes.`);
  }
  const { folders = 1, rotation } = load;
  if (folders > streams) source.report(["load", "folders"], `is more than the ${plural(streams, "file")} can fill.`);
  if (load.spool && folders > 1) source.report(["load", "folders"], "does not apply to a spool, which is one folder.");
  if (load.spool && typeof rotation === "object") {
    source.report(["load", "rotation"], "does not apply to a spool, whose files never change. Remove it.", "key");
  }
  if (folders > 1 && asList(pipeline).some(({ use, config }) => use?.toLowerCase() === "flume" && !config)) {
    const filegroup = `{{logDir}}/${FOLDER}1/{{logRegex}}`;
    const remedy = `Give it a config with a filegroup for each, such as ${filegroup}.`;
    source.report(
      ["load", "folders"],
      `is more than the flume preset follows, as Taildir has no pattern for folders. ${remedy}`,
    );
  }
  const folderOf = (index: number): string => (folders > 1 ? `${FOLDER}${1 + (index % folders)}/` : "");
  const wait = typeof rotation === "object" ? rotation.wait : undefined;
  // "{{logDir}}" is the default's own name.
  const dir = load.dir === undefined || load.dir === "{{logDir}}" ? undefined : fill(load.dir, vars);
  for (const [key, template] of Object.entries({ fileName: parts.join(""), dir: dir ?? "" })) {
    const [unknown] = placeholdersIn(template);
    if (unknown) source.report(["load", key], `cannot use {{${unknown}}}, only the scenario's vars.`);
  }
  // Classes instead of backslashes, which every config format would want escaped in its own way.
  const literal = (part: string): string => part.replace(/[.+?$|(){}]/g, "[$&]");
  // A spooled file's name goes on, before its extension.
  const pieces = load.spool
    ? parts
        .join("*")
        .replace(/(\.[^.*]*)?$/, "*$1")
        .split(/\*+/)
    : parts;
  return {
    streams: Array.from({ length: streams }, (_, index) => folderOf(index) + parts.join(String(index + 1))),
    input: {
      kind: "files",
      dir: dir && userPath(baseDir, dir),
      glob: (folders > 1 ? `${FOLDER}*/` : "") + pieces.join("*"),
      regex: pieces.map(literal).join(load.spool ? ".+" : "[0-9]+"),
      spoolEveryMs: load.spool && parseDurationMs(load.spool.every),
      ...(wait && { lateAfterRotationMs: parseDurationMs(wait) }),
    },
  };
}
