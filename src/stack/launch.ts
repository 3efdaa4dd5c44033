import type { ContainerLimits } from "../record/setup.js";

export interface Container extends ContainerLimits {
  image: string;
  mounts: { source: string; target: string; mode: "ro" | "rw" }[];
  /** So that it can read our files, and we can remove its. Otherwise it runs as the image's user. */
  asOurUser: boolean;
}

export interface Launch {
  /** In a container it replaces the entrypoint, and may be empty to keep it. */
  command: readonly string[];
  container?: Container;
  cwd?: string;
  /** Added to our own, or to the image's. */
  env?: Record<string, string>;
  logPath: string;
  stopGraceMs?: number;
  /** What to do when the program is not there. */
  ifMissing?: string;
}

export interface Exit {
  code: number | null;
  /** Completes "The broker ...". */
  description: string;
}

/** One life of a process or container. */
export interface Life {
  /** Its output is all in the log by then. */
  exited: Promise<Exit>;
  /** Reaches everything that it has started. Does nothing once it has exited. */
  send(signal: "SIGTERM" | "SIGKILL" | "SIGSTOP" | "SIGCONT"): Promise<void>;
}

/** The little that differs between a process and a container. A later life finds the state that the last one left. */
export interface Runner extends AsyncDisposable {
  begin(): Promise<Life>;
}
