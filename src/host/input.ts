import { join } from "node:path";
import type { Target } from "../load/target.js";
import { lateStreams } from "../record/load-shape.js";
import type { Plan } from "../scenario/plan.js";
import type { SharedValues } from "../stack/pipeline-process.js";
import type { Assignment } from "./host.js";
import { createLogFiles, createSpool } from "./log-files.js";

/** Where the lines go, as the generator and the pipeline each need to know it. */
export interface OpenInput extends Disposable {
  target: Target;
  values: Pick<SharedValues, "logDir" | "logGlob" | "logRegex" | "inputTopic">;
}

const NO_VALUES = { logDir: "", logGlob: "", logRegex: "", inputTopic: "" };

export function openInput({ input, streams, workload }: Plan, assignment: Assignment, scratchDir: string): OpenInput {
  if (input.kind === "stdout") return { target: input, values: NO_VALUES, [Symbol.dispose]() {} };
  if (input.kind === "kafka") {
    const { access, topic } = assignment.input;
    return {
      target: { kind: "kafka", access, topic, producer: input.producer },
      values: { ...NO_VALUES, inputTopic: topic },
      [Symbol.dispose]() {},
    };
  }
  const logDir = input.dir ?? join(scratchDir, "logs");
  const values = { logDir, logGlob: join(logDir, input.glob), logRegex: input.regex, inputTopic: "" };
  if (input.spoolEveryMs === undefined) {
    const files = createLogFiles(logDir, streams, { late: lateStreams(workload), keep: workload.rotation?.keep });
    return { ...files, target: { kind: "files", paths: files.paths, manifest: files.manifest }, values };
  }
  const tag = `-run${assignment.markerId}-`;
  const paths = streams.map((name) => join(logDir, name));
  return { ...createSpool(logDir, tag), target: { kind: "spool", paths, tag, everyMs: input.spoolEveryMs }, values };
}
