import type { Clock } from "../clock/clock.js";
import type { Failure } from "../failure/failure.js";
import { FileSink } from "./file-sink.js";
import type { KafkaTarget } from "./kafka-sink.js";
import type { Sink } from "./sink.js";
import { SpoolSink, type SpoolTarget } from "./spool-sink.js";

/** Where a generator's lines go. */
export type Target =
  { kind: "files"; paths: string[] } | ({ kind: "spool" } & SpoolTarget) | ({ kind: "kafka" } & KafkaTarget);

export async function openSink(
  target: Target,
  streams: number,
  clock: Clock,
  onFailure: (failure: Failure) => void,
): Promise<Sink> {
  switch (target.kind) {
    case "files":
      return new FileSink(target.paths);
    case "spool":
      return new SpoolSink(target, clock);
    case "kafka":
      return (await import("./kafka-sink.js")).openKafkaSink(target, streams, clock, onFailure);
  }
}
