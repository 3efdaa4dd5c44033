/** Loaded into the CLI ahead of its own code. It counts every thread of the harness, and none of its children. */
import { writeFileSync } from "node:fs";

export interface Usage {
  peakBytes: number;
  cpu: { atMs: number; seconds: number }[];
}

const cpu: Usage["cpu"] = [];
function sample(): void {
  const { user, system } = process.cpuUsage();
  cpu.push({ atMs: Date.now(), seconds: (user + system) / 1e6 });
}

setInterval(sample, 500).unref();
process.on("exit", () => {
  sample();
  const usage: Usage = { peakBytes: process.resourceUsage().maxRSS * 1024, cpu };
  writeFileSync(process.env.BENCH_USAGE!, JSON.stringify(usage));
});
