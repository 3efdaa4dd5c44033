import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/**
 * Runs `command` if the harness dies before disposing of the result, even by `kill -9`: the pipe closes, whatever
 * the cause. A shell waits on it, since that costs a megabyte where another Node would cost forty.
 */
export function onHarnessDeath(command: readonly string[], afterSeconds = 0): Disposable {
  const script = `read -r _ || { sleep ${afterSeconds}; "$@"; }`;
  const watchdog = spawn("/bin/sh", ["-c", script, "tailmark-watchdog", ...command], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.stdin.on("error", () => {});
  watchdog.unref();
  (watchdog.stdin as Socket).unref();
  return { [Symbol.dispose]: () => void watchdog.stdin.end("\n") };
}
