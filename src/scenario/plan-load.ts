import type { ProducerSettings } from "../kafka/produce-queue.js";

export interface FilesInput {
  kind: "files";
  /** Absent for the scratch folder. */
  dir?: string;
  /** Each matches the name of every stream's file, and the glob its folder too where there are several. */
  glob: string;
  regex: string;
  /** Set when finished files are moved in, instead of one file growing in place. */
  spoolEveryMs?: number;
  /** Set when the scenario overrules the presets. */
  lateAfterRotationMs?: number;
}

export interface KafkaInput {
  kind: "kafka";
  producer: ProducerSettings;
}

/** `sample` is the user's own lines, packed. It is kept out of the workload, and so out of the ledger. */
export type Input = (FilesInput | KafkaInput | { kind: "stdout" }) & { sample?: string };

export function partitionStreams(partitions: number): string[] {
  return Array.from({ length: partitions }, (_, partition) => `partition-${partition}`);
}
