import type { StackSample } from "../record/probe.js";

/** A level as it is now, or a running total, whose growth is taken for each second or for each of `per`. */
export type Value = number | { total: number; per?: number };

export interface Pause {
  /** When it began, by the wall clock. */
  epochMs: number;
  ms: number;
  process: string;
  full: boolean;
  broker?: true;
}

export interface Reading {
  /** By the name of their series. */
  values: Record<string, Value>;
  pauses?: Pause[];
  /** What it could not read, when it read the rest. */
  gaps?: string[];
}

/** One source of side metrics. It throws to say why it has none, and is asked again all the same. */
export interface Probe {
  /** For the user to know it by, when it is missing. */
  name: string;
  /** For one that is costly to read. */
  everySeconds?: number;
  read(signal: AbortSignal): Reading | Promise<Reading>;
  close?(): void;
}

/** What probes tell the coordinator, as plain data on the run's clock. */
export type ProbeEvent =
  | {
      kind: "reading";
      probe: string;
      fromUs: number;
      atUs: number;
      values: Record<string, number>;
      pauses: (Omit<Pause, "epochMs"> & { atUs: number })[];
      gaps: string[];
    }
  | { kind: "unread"; probe: string; atUs: number; cause: string }
  | { kind: "stacks"; stacks: Omit<StackSample, "count">[] };

export function isProbeEvent(event: { kind: string }): event is ProbeEvent {
  return event.kind === "reading" || event.kind === "unread" || event.kind === "stacks";
}

/** One that could not even be set up. */
export function missingProbe(name: string, cause: string): Probe {
  return {
    name,
    read() {
      throw new Error(cause);
    },
  };
}

export const MB = 1e6;
