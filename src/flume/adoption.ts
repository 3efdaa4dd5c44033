import { BATCHES } from "../record/flume-sizes.js";
import type { Agent, Component } from "./agent.js";
import { batchThatFits } from "./batch-limits.js";
import type { Kind } from "./types.js";

/** What the configs are pointed at. */
export interface Bench {
  /** How the load reaches the pipeline. */
  input: "files" | "spool" | "kafka";
  /** The broker is ours, and holds no one else's records or groups. */
  ownsKafka: boolean;
  /** The log folder is scratch, and holds no one else's files. */
  ownsLogDir: boolean;
  /** The scenario says which lines the pipeline is meant to drop. */
  declaresFilter: boolean;
  /** A regular expression for the log files with these numbers. */
  regexOf(files: number[]): string;
}

export interface Choices {
  /** Components that may keep what cannot be redirected. */
  allow: string[];
  /** Sources to leave out, and sinks that are to discard their events. */
  drop: string[];
}

export interface Refusal {
  component: Component;
  /** Completes "sinks.hdfs ...". */
  reason: string;
  /** The input that would make it acceptable, which `reason` then names. */
  needs?: Bench["input"];
}

/** One agent on its way to being safe to run. */
export class Adoption {
  readonly refusals: Refusal[] = [];
  /** What the user should know, beside the changes. */
  readonly remarks: string[] = [];
  /** Below the work folder; Flume needs them to exist. */
  readonly folders: string[] = [];
  /** The prefix of each Kafka client's properties. */
  readonly clients: string[] = [];
  /** The numbers of the log files that this agent follows. */
  files: number[] = [];

  constructor(
    readonly agent: Agent,
    readonly choices: Choices,
  ) {
    for (const component of agent.components.filter(({ id }) => choices.drop.includes(id))) {
      if (component.kind === "sources") {
        component.unlist();
      } else {
        // It stays as a null sink, or its channel would fill and stop the source.
        component.remove(/^(?!(type|channel)$)/);
        component.set("type", "null");
        const [, usual] = BATCHES["sinks.null"]!;
        const batch = batchThatFits(component.channels[0], usual);
        if (batch < usual) component.set("batchSize", String(batch));
      }
    }
  }

  /** The components that will run; of any type, if none is given. */
  all(kind: Kind, ...types: string[]): Component[] {
    return this.agent.components.filter(
      (each) => each.kind === kind && (types.length === 0 || types.includes(each.type ?? "")) && each.isListed,
    );
  }

  refuse(component: Component, reason: string, needs?: Bench["input"]): void {
    if (this.choices.allow.includes(component.id)) this.remarks.push(`${component.id} is allowed, though it ${reason}`);
    else this.refusals.push({ component, reason, needs });
  }
}

/** Whether a path stays inside one of the benchmark's folders, whatever Flume substitutes into it. */
export function isInside(folder: "workDir" | "logDir", path: string | undefined): boolean {
  return path !== undefined && `${path}/`.startsWith(`{{${folder}}}/`) && !/\$\{|\/\.\.(\/|$)/.test(path);
}
