import type { Access } from "../kafka/access.js";
import type { ContainerLimits } from "../record/setup.js";

export interface OwnKafka {
  kind: "own";
  version: string;
  /** Absent for Java processes. */
  container?: ContainerLimits & { image: string };
  nodes: number;
  partitions: number;
  replicas: number;
  /** Added between the pipeline and every broker. */
  roundTripMs?: number;
  config: Record<string, string>;
  topic?: string;
  inputTopic?: string;
}

export interface ExistingKafka {
  kind: "existing";
  access: Access;
  /** The same way in, for a Java pipeline that we start. */
  clientProperties?: Record<string, string>;
  /** The passwords of `kafka.properties`, those of its stores too. Under this name they are masked everywhere. */
  secrets: string[];
  topic: string;
  inputTopic?: string;
}
