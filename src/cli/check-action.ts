import { checkPlan } from "../experiment/check.js";
import { EXIT } from "../failure/failure.js";
import { checkupDocument } from "../report/checkup-document.js";
import { renderTerminal, terminalOf } from "../report/terminal.js";
import { loadPlan } from "../scenario/compile.js";
import type { CheckFlags } from "./check.js";
import { interruptSignal } from "./interrupt.js";
import { LiveOutput } from "./live-output.js";

export async function check(scenario: string, flags: CheckFlags): Promise<number> {
  const live = new LiveOutput();
  const checkup = await checkPlan(loadPlan(scenario, flags.set), {
    signal: interruptSignal(),
    note: (text) => live.note(text),
  });
  const forPeople = flags.json ? process.stderr : process.stdout;
  forPeople.write(`\n${renderTerminal(checkupDocument(checkup), terminalOf(forPeople))}`);
  if (flags.json) process.stdout.write(`${JSON.stringify(checkup, null, 2)}\n`);
  return checkup.verdict === "pass" ? EXIT.pass : EXIT.broken;
}
