import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { ServiceLog } from "./service-log.js";
import { onHarnessDeath } from "./watchdog.js";

export interface Launch {
  command: readonly string[];
  cwd?: string;
  /** Added to our own. */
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

/** A started process, and everything that it starts. */
export interface Service extends AsyncDisposable {
  log: ServiceLog;
  exited: Promise<Exit>;
  /** Calls back if it ends before it is disposed of. */
  onCrash(listener: (exit: Exit) => void): void;
}

export async function startService({
  command,
  cwd,
  env,
  logPath,
  stopGraceMs = 0,
  ifMissing,
}: Launch): Promise<Service> {
  const [program = "", ...args] = command;
  const output = openSync(logPath, "a");
  // In a process group of its own: its children die with it, and a Ctrl-C reaches only the harness.
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ["ignore", output, output],
  });
  closeSync(output);
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, "error");
    const cause = { ENOENT: "there is no such program", EACCES: "it is not executable" }[codeOf(error) ?? ""];
    const remedy = ifMissing ?? "Install it, or give its full path.";
    throw new Failure("broken", `Cannot start "${program}": ${cause ?? messageOf(error)}.\n${remedy}`);
  }
  const watchdog = onHarnessDeath(["kill", "-s", "KILL", "--", `-${pid}`]);
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      process.kill(-pid, signal);
    } catch {
      // The whole group has gone already.
    }
  };
  const exited = once(child, "exit").then(([code, signal]): Exit => {
    // At once, while the group's id cannot have been given to another.
    signalGroup("SIGKILL");
    watchdog[Symbol.dispose]();
    return { code, description: signal ? `was ended by ${signal}` : `exited with code ${code}` };
  });
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  let stopping = false;
  return {
    log: new ServiceLog(logPath),
    exited,
    onCrash: (listener) => void exited.then((exit) => stopping || listener(exit)),
    async [Symbol.asyncDispose]() {
      stopping = true;
      if (isRunning() && stopGraceMs > 0) {
        signalGroup("SIGTERM");
        await Promise.race([exited, sleep(stopGraceMs, undefined, { ref: false })]);
      }
      if (isRunning()) signalGroup("SIGKILL");
      await exited;
    },
  };
}

/** Runs a program to its end. `failed` opens the message if it fails, and `remedy` closes it. */
export async function runToEnd(launch: Launch, signal: AbortSignal, failed: string, remedy = ""): Promise<void> {
  signal.throwIfAborted();
  await using service = await startService(launch);
  const done = new AbortController();
  const aborted = once(signal, "abort", { signal: done.signal }).catch(() => {});
  if (!signal.aborted) await Promise.race([service.exited, aborted]);
  done.abort();
  signal.throwIfAborted();
  const { code, description } = await service.exited;
  if (code !== 0) throw new Failure("broken", `${failed}: it ${description}.${service.log.quote()}\n${remedy}`.trim());
}
