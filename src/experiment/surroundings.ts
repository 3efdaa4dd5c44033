import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { arch, availableParallelism, cpus, platform, release, totalmem } from "node:os";
import { promisify } from "node:util";
import type { Machine, Setup } from "../record/setup.js";

export type Surroundings = Pick<Setup, "versions" | "machine" | "git">;

export async function describeSurroundings(projectDir: string): Promise<Surroundings> {
  const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
  return {
    versions: { tailmark: version, node: process.versions.node },
    machine: await describeMachine(),
    git: await describeGit(projectDir),
  };
}

/** No host name and no user name: people commit these files. */
async function describeMachine(): Promise<Machine> {
  const memoryLimit = process.constrainedMemory() || Number.POSITIVE_INFINITY;
  return {
    os: platform(),
    kernel: release(),
    arch: arch(),
    cpu: cpus()[0]?.model.trim() ?? "unknown",
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    limits: { cores: await cpuLimit(), memoryBytes: memoryLimit < totalmem() ? memoryLimit : null },
  };
}

/** A container sees its own cgroup at the root, in version 2 or version 1. */
async function cpuLimit(): Promise<number | null> {
  const read = (file: string): Promise<string> => readFile(`/sys/fs/cgroup/${file}`, "utf8").catch(() => "");
  const text =
    (await read("cpu.max")) || `${await read("cpu/cpu.cfs_quota_us")} ${await read("cpu/cpu.cfs_period_us")}`;
  const [quota = 0, period = 0] = text.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : null;
}

async function describeGit(cwd: string): Promise<Setup["git"]> {
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)("git", ["--no-optional-locks", ...args], { cwd, timeout: 10_000 })).stdout.trim();
  try {
    return { commit: await git("rev-parse", "HEAD"), dirty: (await git("status", "--porcelain", "-uno")) !== "" };
  } catch {
    return null;
  }
}
