import { dirname } from "node:path";
import { BUNDLED_DIR, findScenario } from "./bundled.js";
import { compileDisturbances } from "./compile-faults.js";
import { compileInput } from "./compile-input.js";
import { compileKafka } from "./compile-kafka.js";
import { compileWorkload } from "./compile-load.js";
import { compilePipeline } from "./compile-pipeline.js";
import { compileProbes, requireProbed } from "./compile-probes.js";
import { asList } from "./fields.js";
import { NAME, nameOfFile } from "./names.js";
import type { Plan } from "./plan.js";
import { isExternal } from "./plan-pipeline.js";
import { parseDurationMs } from "./quantities.js";
import { scenarioSchema } from "./schema.js";
import { Source } from "./source.js";
import { parseThreshold } from "./thresholds.js";

/** Reads a scenario file or a bundled scenario, applies `path.to.key=value` overrides, and checks all of it. */
export function loadPlan(pathOrName: string, overrides: readonly string[] = []): Plan {
  const source = new Source(findScenario(pathOrName));
  for (const assignment of overrides) source.override(assignment);
  const scenario = source.parse(scenarioSchema);
  const baseDir = dirname(source.path);

  const name = scenario.name ?? nameOfFile(source.path);
  if (!NAME.test(name)) source.report(["name"], "is missing, and the file's own name will not do for a folder.");
  const workload = compileWorkload(scenario, source);
  const { streams, input } = compileInput(scenario, workload, baseDir, source);
  const pipeline = compilePipeline(scenario, baseDir, source, { streams, input });
  const kafka = compileKafka(scenario, source);
  const disturbed = compileDisturbances(scenario, { workload, input, pipeline, kafka }, baseDir, source);
  const probes = compileProbes(scenario, pipeline, baseDir, source);
  const thresholds = asList(scenario.thresholds).flatMap(
    (text, index) =>
      source.attempt(["thresholds", index], () => requireProbed(parseThreshold(text, workload.phases), probes)) ?? [],
  );
  const hasExternal = pipeline.some(isExternal);
  if (hasExternal && kafka.kind === "own") {
    source.report(["kafka", "brokers"], "is missing. An external pipeline delivers to an existing cluster: name it.");
  }
  if (hasExternal && input.kind === "files" && !input.dir) {
    source.report(["load", "dir"], "is missing. Name the folder that the external pipeline watches.");
  }
  if (input.kind === "stdout" && (!hasExternal || !pipeline.every(isExternal))) {
    source.report(
      ["load", "into"],
      "is stdout, which only an agent that is already running can read. Set pipeline: { external: true }.",
    );
  }
  if (workload.endless && scenario.repeat > 1) source.report(["repeat"], "must be 1 for a run with no end.");
  source.throwProblems();

  return {
    name,
    scenario: { name, ...scenario },
    projectDir: baseDir === BUNDLED_DIR ? process.cwd() : baseDir,
    ...disturbed,
    streams,
    pipeline,
    kafka,
    guest: kafka.kind === "existing" ? { maxBacklogBytes: scenario.load.maxBacklog } : undefined,
    probes,
    thresholds,
    readyLimitMs: parseDurationMs(scenario.ready.limit),
    drain: { quietMs: parseDurationMs(scenario.drain.quiet), limitMs: parseDurationMs(scenario.drain.limit) },
    readers: scenario.readers,
    repeat: scenario.repeat,
    labels: scenario.labels,
  };
}
