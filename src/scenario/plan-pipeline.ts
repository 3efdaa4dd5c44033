import type { ConfigFile } from "../record/setup.js";

/** One process of the pipeline. Its strings still hold the placeholders whose values differ in every repeat. */
export interface ProcessSpec {
  name: string;
  version?: string;
  /** Empty for a process that is already running, of which only the configs are recorded. */
  command: string[];
  /** Absent for the process's own scratch folder. */
  cwd?: string;
  env: Record<string, string>;
  configs: ConfigFile[];
  /** Present when the process is, or starts, a JVM of our choosing. */
  jvm?: { home?: string; options: string[]; jars: string[] };
  refusals: string[];
  stopGraceMs: number;
  /** How long after a rotation it may still deliver the old file's last lines. */
  lateAfterRotationMs?: number;
}
