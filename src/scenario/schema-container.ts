import type { ContainerLimits } from "../record/setup.js";
import { bytes, matching, number } from "./fields.js";

/** The keys that a containerised pipeline and a containerised broker share. */
export const containerKeys = {
  image: matching(/^\w[\w./:@-]*$/, "is not an image's name.")
    .optional()
    .describe("The container image to run."),
  cpus: number(0.01, 1024).optional().describe("The container's CPU limit, in cores."),
  memory: bytes(6 * 2 ** 20, 2 ** 44)
    .optional()
    .describe("The container's memory limit."),
};

export function limitsOf({ cpus, memory }: { cpus?: number; memory?: number }): ContainerLimits {
  return { cpus, memoryBytes: memory };
}
