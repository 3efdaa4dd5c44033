import { dirname } from "node:path";
import type { Probe } from "./probe.js";
import { fieldOf, PROC, readOrEmpty, requireProc } from "./proc.js";

export function machineProbe(proc: string = PROC, cgroups = "/sys/fs/cgroup"): Probe {
  const limited = limitedGroup(proc, cgroups);
  return {
    name: "CPU steal and throttling",
    read() {
      requireProc(proc);
      const ticks = readOrEmpty(`${proc}/stat`).split("\n", 1)[0]!.split(/ +/).slice(1, 9).map(Number);
      const [, , , idle = NaN, waiting = NaN, , , steal = NaN] = ticks;
      const per = ticks.reduce((total, each) => total + each, 0);
      const stat = limited ? readOrEmpty(limited) : "";
      return {
        values: {
          machineBusy: { total: 100 * (per - idle - waiting - steal), per },
          steal: { total: 100 * steal, per },
          machineThrottled: { total: 100 * fieldOf(stat, "nr_throttled"), per: fieldOf(stat, "nr_periods") },
        },
      };
    },
  };
}

/** The statistics of the nearest control group, from ours upwards, that has a CPU limit. In version 1 or 2. */
function limitedGroup(proc: string, cgroups: string): string | undefined {
  const own = readOrEmpty(`${proc}/self/cgroup`);
  const version1 = /^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)$/m.exec(own)?.[1];
  const mount = version1 ? `${cgroups}/cpu` : cgroups;
  for (let group = version1 ?? /^0::(.*)$/m.exec(own)?.[1] ?? "/"; ; group = dirname(group)) {
    const path = `${mount}${group}/cpu.stat`;
    if (fieldOf(readOrEmpty(path), "nr_periods") > 0) return path;
    if (group === dirname(group)) return undefined;
  }
}
