import type { Content } from "./content.js";
import { appendLines } from "./file-sink.js";
import type { Sink } from "./sink.js";

const STDOUT = 1;

/** For a container whose output the node's agent ships. A full pipe holds it up, as it would an application. */
export const stdoutSink: Sink = {
  write: (_stream: number, content: Content, from: number, to: number) =>
    appendLines(STDOUT, "stdout", content, from, to),
  tend: () => Number.POSITIVE_INFINITY,
};
