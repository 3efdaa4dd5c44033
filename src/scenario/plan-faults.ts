export type Disruption = "pause" | "stop" | "kill";

export type FaultAction =
  /** `processes` are the names of some that we start. */
  | { kind: "pipeline"; how: Disruption; processes: string[] }
  /** Without `node`, whichever leads the most partitions of the measured topic at the time. */
  | { kind: "broker"; how: Disruption; node?: number }
  | { kind: "reassign" }
  /** The words may still hold `{{brokers}}` and `{{topic}}`. */
  | { kind: "command"; run: string[]; undo?: string[]; cwd: string };

export interface Fault {
  /** Read as "beside the NAME at 20s". */
  name: string;
  atMs: number;
  /** From when it has been applied until it is undone. */
  forMs: number;
  /** It may keep the topic from being read, and that is not the harness's doing. */
  isOutage: boolean;
  action: FaultAction;
}
