import { setFlagsFromString } from "node:v8";
import type * as z from "zod";
import type { RunOptions } from "../experiment/run.js";
import { Failure } from "../failure/failure.js";
import type { Subject } from "../report/subject.js";
import type { LedgerFlags, ScenarioFlags } from "./flags.js";
import { interruptSignal } from "./interrupt.js";
import type { LiveOutput } from "./live-output.js";
import { type Outputs, print, writeFiles } from "./output.js";

// What the commands that measure have in common.

export function overridesOf({ set, label }: ScenarioFlags): string[] {
  return [...set, ...label.map((each) => `labels.${each}`)];
}

/** Reads a flag's value as a scenario's field of that kind is read. */
export function fieldOf<T>(flag: string, text: string | undefined, field: z.ZodType<T>): T | undefined {
  if (text === undefined) return undefined;
  const { data, error } = field.safeParse(text);
  if (error) throw new Failure("usage", `${flag}: ${error.issues[0]!.message.replace(/^(?=[a-z])/, "It ")}`);
  return data;
}

export function runOptionsOf({ results }: LedgerFlags, live: LiveOutput): RunOptions {
  // Left to itself, the nursery grows and shrinks by 35 MB over many minutes, which in a soak looks like a leak.
  setFlagsFromString("--semi-space-growth-factor=1");
  return {
    resultsDir: results,
    signal: interruptSignal(),
    note: (text) => live.note(text),
    progress: (progress) => live.progress(progress),
  };
}

/** When stdout holds a format for machines, or the load, the table goes where the progress went. */
export async function present(
  subject: Subject,
  outputs: Outputs,
  storedIn: string,
  isStdoutLoaded = false,
): Promise<void> {
  const forPeople = outputs.stdout === "terminal" && !isStdoutLoaded ? process.stdout : process.stderr;
  forPeople.write("\n");
  await print(subject, "terminal", forPeople);
  forPeople.write(`\nStored in ${storedIn}\n`);
  if (outputs.stdout !== "terminal") await print(subject, outputs.stdout, process.stdout);
  await writeFiles(subject, outputs);
}
