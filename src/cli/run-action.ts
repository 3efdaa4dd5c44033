import { runPlan } from "../experiment/run.js";
import { EXIT } from "../failure/failure.js";
import { runDocument } from "../report/run-document.js";
import { renderTerminal, terminalOf } from "../report/terminal.js";
import { loadPlan } from "../scenario/compile.js";
import { interruptSignal } from "./interrupt.js";
import { LiveOutput } from "./live-output.js";
import type { RunFlags } from "./run.js";

export async function run(scenario: string, flags: RunFlags): Promise<number> {
  const plan = loadPlan(scenario, [
    ...flags.set,
    ...flags.label.map((label) => `labels.${label}`),
    ...(flags.repeat === undefined ? [] : [`repeat=${flags.repeat}`]),
  ]);
  const live = new LiveOutput();
  const { record, folder, cutShort } = await runPlan(plan, {
    resultsDir: flags.results,
    signal: interruptSignal(),
    note: (text) => live.note(text),
    progress: (progress) => live.progress(progress),
  }).finally(() => live.clear());

  // With --json, stdout holds the record alone, and the table goes where the progress went.
  const forPeople = flags.json ? process.stderr : process.stdout;
  forPeople.write(`\n${renderTerminal(runDocument(record), terminalOf(forPeople))}\nStored in ${folder}\n`);
  if (flags.json) process.stdout.write(`${JSON.stringify(record, null, 2)}\n`);
  return cutShort?.kind === "interrupted" || cutShort?.kind === "broken" ? EXIT[cutShort.kind] : EXIT[record.verdict];
}
