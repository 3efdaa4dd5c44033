import { seriesName } from "../record/probe.js";
import { MB, type Probe, type Value } from "./probe.js";

/** What a process tree or a container has used. What cannot be known is absent or NaN. */
export interface Usage {
  cpuSeconds: number;
  memoryBytes: number;
  readBytes?: number;
  writtenBytes?: number;
  openFiles?: number;
  /** The scheduler's periods under a CPU limit, and those in which the limit was reached. */
  periods?: number;
  throttledPeriods?: number;
}

type Subject = "pipeline" | "broker" | "harness";

export function usageProbe(
  name: string,
  subject: Subject,
  instance: string | undefined,
  usageOf: () => Usage | Promise<Usage>,
): Probe {
  const series = (kind: string): string =>
    seriesName(subject === "pipeline" ? kind : subject + kind[0]!.toUpperCase() + kind.slice(1), instance);
  return {
    name: `CPU and memory of ${name}`,
    async read() {
      const { cpuSeconds, memoryBytes, ...more } = await usageOf();
      const { readBytes = NaN, writtenBytes = NaN, openFiles = NaN, periods = NaN, throttledPeriods = NaN } = more;
      const values: Record<string, Value> = {
        [series("cpu")]: { total: cpuSeconds },
        [series("memory")]: memoryBytes / MB,
        [series("diskRead")]: { total: readBytes / MB },
        [series("diskWrite")]: { total: writtenBytes / MB },
        [series("throttled")]: { total: 100 * throttledPeriods, per: periods },
        ...(subject === "pipeline" && { [series("openFiles")]: openFiles }),
      };
      return { values };
    },
  };
}

const BLOCK_BYTES = 512;

/** This process, with all its threads. Elsewhere than on Linux, the blocks are counts of operations. */
export function harnessProbe(): Probe {
  return usageProbe("the harness", "harness", undefined, () => {
    const { userCPUTime, systemCPUTime, fsRead, fsWrite } = process.resourceUsage();
    return {
      cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
      memoryBytes: process.memoryUsage.rss(),
      ...(process.platform === "linux" && { readBytes: fsRead * BLOCK_BYTES, writtenBytes: fsWrite * BLOCK_BYTES }),
    };
  });
}
