import type { Usage } from "../probes/usage.js";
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
  /** Put before whatever these variables would otherwise hold. */
  envPrefixes?: Record<string, string>;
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
  usage(): Usage | Promise<Usage>;
  /** The program of its JVM, where that can be seen from here. */
  java(): string | undefined;
}

/** The little that differs between a process and a container. A later life finds the state that the last one left. */
export interface Runner extends AsyncDisposable {
  begin(): Promise<Life>;
}

/** What to add to the `inherited` environment. */
export function envOf({ env, envPrefixes = {} }: Launch, inherited: NodeJS.Dict<string>): Record<string, string> {
  const prefixed = Object.entries(envPrefixes).map(([name, prefix]) => [
    name,
    `${prefix} ${env?.[name] ?? inherited[name] ?? ""}`.trim(),
  ]);
  return { ...env, ...Object.fromEntries(prefixed) };
}

/** For a variable that a JVM takes options from. It has quotes, but no escapes. */
export function quoteOptions(options: string[]): string {
  return options.map((option) => `"${option.replaceAll('"', `"'"'"`)}"`).join(" ");
}
