import type { Access } from "../kafka/link.js";

export interface OwnKafka {
  kind: "own";
  version: string;
  partitions: number;
  config: Record<string, string>;
  topic?: string;
  inputTopic?: string;
}

export interface ExistingKafka {
  kind: "existing";
  access: Access;
  topic: string;
  inputTopic?: string;
}
