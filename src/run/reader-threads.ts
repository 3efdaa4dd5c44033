import { availableParallelism } from "node:os";
import { peakRate } from "../record/load-shape.js";
import type { Plan } from "../scenario/plan.js";

/** About a third of what one thread has been measured to read, in the shape of load that costs it most. */
const LINES_A_THREAD = 1_000_000;
const BYTES_A_THREAD = 250e6;

/** No more than the load needs, since each one wakes for every fetch, and a core is left for the accountant. */
export function readerThreads({ readers, workload }: Plan, partitions: number): number {
  const rate = peakRate(workload.phases) * (workload.hosts ?? 1);
  const needed = Math.ceil(Math.max(rate / LINES_A_THREAD, (rate * workload.lineBytes) / BYTES_A_THREAD));
  return Math.max(1, Math.min(partitions, readers ?? Math.min(needed, availableParallelism() - 1)));
}
