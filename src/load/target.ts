import type { Clock } from "../clock/clock.js";
import type { Failure } from "../failure/failure.js";
import { lateStreams } from "../record/load-shape.js";
import type { Workload } from "../record/setup.js";
import { type FileChange, FileSink } from "./file-sink.js";
import type { KafkaTarget } from "./kafka-sink.js";
import { RotatingSink } from "./rotating-sink.js";
import type { Sink } from "./sink.js";
import { SpoolSink, type SpoolTarget } from "./spool-sink.js";
import { stdoutSink } from "./stdout-sink.js";

/** Where a generator's lines go. */
export type Target =
  | { kind: "files"; paths: string[]; manifest: string }
  | { kind: "stdout" }
  | ({ kind: "spool" } & SpoolTarget)
  | ({ kind: "kafka" } & KafkaTarget);

export async function openSink(
  target: Target,
  workload: Workload,
  clock: Clock,
  onFailure: (failure: Failure) => void,
  onChange: (change: FileChange) => void,
): Promise<Sink> {
  switch (target.kind) {
    case "files": {
      const { paths, manifest } = target;
      const surroundings = { clock, manifest, late: lateStreams(workload), onChange };
      const { rotation } = workload;
      return rotation ? new RotatingSink(paths, rotation, surroundings) : new FileSink(paths, surroundings);
    }
    case "stdout":
      return stdoutSink;
    case "spool":
      return new SpoolSink(target, clock);
    case "kafka":
      return (await import("./kafka-sink.js")).openKafkaSink(target, workload.streams, clock, onFailure);
  }
}
