import { PROC, readOrEmpty } from "./proc.js";
import { openFilesOf } from "./process-tree.js";
import type { Usage } from "./usage.js";

/** What we read of the engine's answer. Which parts it has depends on the version of the control groups. */
interface Stats {
  cpu_stats: { cpu_usage: { total_usage: number }; throttling_data: { periods: number; throttled_periods: number } };
  memory_stats: { usage?: number; stats?: { anon?: number; total_rss?: number } };
  blkio_stats?: { io_service_bytes_recursive?: { op: string; value: number }[] | null };
}

/** From the engine, which works where it runs in a virtual machine too. `pid` is that of the container's first process. */
export function containerUsage(
  { cpu_stats: cpu, memory_stats: memory, blkio_stats: io }: Stats,
  id: string,
  pid: number,
): Usage {
  if (!cpu.cpu_usage.total_usage) throw new Error("the container engine has no figures for it");
  const bytes = (direction: string): number | undefined =>
    io?.io_service_bytes_recursive
      ?.filter(({ op }) => op.toLowerCase() === direction)
      .reduce((total, { value }) => total + value, 0);
  // The engine's process ids may not be those that we see.
  const isVisible = readOrEmpty(`${PROC}/${pid}/cgroup`).includes(id);
  return {
    cpuSeconds: cpu.cpu_usage.total_usage / 1e9,
    // The whole usage includes the page cache of every log file that it has read.
    memoryBytes: memory.stats?.anon ?? memory.stats?.total_rss ?? memory.usage ?? Number.NaN,
    readBytes: bytes("read"),
    writtenBytes: bytes("write"),
    openFiles: isVisible ? openFilesOf(pid) : undefined,
    periods: cpu.throttling_data.periods,
    throttledPeriods: cpu.throttling_data.throttled_periods,
  };
}
