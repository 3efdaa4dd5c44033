import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { ProcessTree } from "../probes/process-tree.js";
import { type Exit, envOf, type Launch, type Life, type Runner } from "./launch.js";
import { onHarnessDeath } from "./watchdog.js";

export function processRunner(launch: Launch): Runner {
  return { begin: () => spawnGroup(launch), async [Symbol.asyncDispose]() {} };
}

/** In a process group of its own: its children die with it, and a Ctrl-C reaches only the harness. */
async function spawnGroup(launch: Launch): Promise<Life> {
  const { command, cwd, logPath, ifMissing } = launch;
  const [program = "", ...args] = command;
  const output = openSync(logPath, "a");
  let child: ChildProcess;
  try {
    const env = { ...process.env, ...envOf(launch, process.env) };
    child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", output, output] });
    if (child.pid === undefined) await once(child, "spawn");
  } catch (error) {
    const cause = { ENOENT: "there is no such program", EACCES: "it is not executable" }[codeOf(error) ?? ""];
    const remedy = ifMissing ?? "Install it, or give its full path.";
    throw new Failure("broken", `Cannot start "${program}": ${cause ?? messageOf(error)}.\n${remedy}`);
  } finally {
    closeSync(output);
  }
  const pid = child.pid!;
  const watchdog = onHarnessDeath(["kill", "-s", "KILL", "--", `-${pid}`]);
  let isOver = false;
  const send: Life["send"] = async (signal) => {
    try {
      if (!isOver) process.kill(-pid, signal);
    } catch {
      // The whole group has gone already.
    }
  };
  const exited = once(child, "exit").then(([code, signal]): Exit => {
    // At once, and never again, since the group's id may be given to another.
    void send("SIGKILL");
    isOver = true;
    watchdog[Symbol.dispose]();
    return { code, description: signal ? `was ended by ${signal}` : `exited with code ${code}` };
  });
  const tree = new ProcessTree(pid);
  return { exited, send, usage: () => tree.usage(), java: () => tree.java() };
}
