import type { ProducerSettings } from "../kafka/produce-queue.js";

export interface FilesInput {
  kind: "files";
  /** Absent for the scratch folder. */
  dir?: string;
  /** Each matches the name of every stream's file. */
  glob: string;
  regex: string;
  /** Set when finished files are moved in, instead of one file growing in place. */
  spoolEveryMs?: number;
}

export interface KafkaInput {
  kind: "kafka";
  producer: ProducerSettings;
}

export type Input = FilesInput | KafkaInput;

export function partitionStreams(partitions: number): string[] {
  return Array.from({ length: partitions }, (_, partition) => `partition-${partition}`);
}
