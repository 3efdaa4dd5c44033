import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished as onThisTestFinished, vi } from "vitest";
import { stringify } from "yaml";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");

/** A user's folder for one test, with a TMPDIR of its own so that leftovers show. A concurrent test passes its context. */
export function workspace({ onTestFinished } = { onTestFinished: onThisTestFinished }) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "workspace-")));
  const scratch = join(dir, "tmp");
  mkdirSync(scratch);
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));

  /** Text is written as it is, and anything else as YAML. */
  function write(name, content) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content));
    return path;
  }

  /** `within` is a command that runs it, such as one that enters a namespace. */
  function start(args, env = {}, within = []) {
    const [program, ...words] = [...within, process.execPath, CLI, ...args];
    const child = spawn(program, words, {
      cwd: dir,
      env: { ...process.env, TMPDIR: scratch, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const done = once(child, "close").then(([code]) => ({
      code,
      ...output,
      record: args.includes("--json") && output.stdout ? JSON.parse(output.stdout) : undefined,
    }));
    const until = (isSo) => vi.waitUntil(() => isSo() || child.exitCode !== null, { timeout: 200_000, interval: 20 });
    return { child, done, until, untilSaid: (pattern) => until(() => pattern.test(output.stderr)) };
  }

  const startRun = (scenario, args = [], env = {}) =>
    start(["run", write("scenario.yaml", scenario), "--json", ...args], env);

  /** The text of every file under a folder, by its path there. */
  function filesIn(folder) {
    const entries = readdirSync(join(dir, folder), { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(
      paths.map((path) => [path.slice(join(dir, folder).length + 1), readFileSync(path, "utf8")]),
    );
  }

  return {
    dir,
    scratch,
    write,
    filesIn,
    start,
    startRun,
    tailmark: (args, env) => start(args, env).done,
    run: (scenario, args, env) => startRun(scenario, args, env).done,
  };
}
