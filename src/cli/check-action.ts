import { checkFlumeConfig, isFlumeConfig } from "../experiment/check-config.js";
import { EXIT, Failure } from "../failure/failure.js";
import type { Checkup } from "../record/checkup.js";
import { checkupDocument } from "../report/checkup-document.js";
import { renderTerminal, terminalOf } from "../report/terminal.js";
import type { CheckFlags } from "./check.js";
import { interruptSignal } from "./interrupt.js";
import { LiveOutput } from "./live-output.js";

export async function check(target: string, flags: CheckFlags): Promise<number> {
  const checkup = isFlumeConfig(target) ? checkConfig(target, flags) : await checkScenario(target, flags);
  const forPeople = flags.json ? process.stderr : process.stdout;
  forPeople.write(`\n${renderTerminal(checkupDocument(checkup), terminalOf(forPeople))}`);
  if (flags.json) process.stdout.write(`${JSON.stringify(checkup, null, 2)}\n`);
  return checkup.steps.some(({ status }) => status === "failed") ? EXIT.broken : EXIT[checkup.verdict];
}

function checkConfig(path: string, { set, flume }: CheckFlags): Checkup {
  if (set)
    throw new Failure(
      "usage",
      `--set changes a scenario, and ${path} is a Flume config. For its version, use --flume.`,
    );
  return checkFlumeConfig(path, flume);
}

async function checkScenario(scenario: string, { set, flume }: CheckFlags): Promise<Checkup> {
  if (flume)
    throw new Failure("usage", `--flume is for a Flume config. For a scenario, use --set pipeline.version=${flume}.`);
  const [{ checkPlan }, { loadPlan }] = await Promise.all([
    import("../experiment/check.js"),
    import("../scenario/compile.js"),
  ]);
  const live = new LiveOutput();
  return checkPlan(loadPlan(scenario, set), { signal: interruptSignal(), note: (text) => live.note(text) });
}
