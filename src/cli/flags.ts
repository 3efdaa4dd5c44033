import { type Command, Option } from "commander";
import { DEFAULT_RULES } from "../analysis/rules.js";
import { FORMAT_NAMES, type FormatName } from "../report/formats.js";

export interface LedgerFlags {
  results: string;
  json?: boolean;
}

export interface OutputFlags extends LedgerFlags {
  format?: FormatName;
  out?: string[];
}

export interface ScenarioFlags {
  set: string[];
  label: string[];
}

export interface RuleFlags {
  gate: string;
  minEffect: string;
  tolerance: string;
  floor: string;
  falseAlarms: string;
  acceptHardware?: boolean;
}

export const RUN_NAMES = `A run is named by its id, the id's start or last part, its folder, "latest",
"latest~1" or "SCENARIO/latest". A baseline's name stands for its runs, and
commas join several runs into one.`;

export const RULES_HEADING = "What counts as a change:";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The first flag of a group that the user gave. One that is silently unused would look as if it had worked. */
export function givenUnder(command: Command, heading: string): string | undefined {
  return command.options.find(
    (option) => option.helpGroupHeading === heading && command.getOptionValueSource(option.attributeName()) === "cli",
  )?.long;
}

export function withScenario(command: Command): Command {
  return command
    .option("--set <key=value>", "change a key of the scenario; may be repeated", collect, [])
    .option("--label <name=value>", "add a note for the ledger; may be repeated", collect, []);
}

export function withLedger(command: Command): Command {
  return command
    .option("--results <dir>", "the ledger's folder", "results")
    .option("--json", "print one JSON document");
}

export function withOutput(command: Command): Command {
  return withLedger(command)
    .addOption(new Option("--format <format>", "the report's format").choices(FORMAT_NAMES))
    .option("--out <file>", "write the report here, by default in the format of its ending; may be repeated", collect);
}

/** What counts as a change, in a trend as in a comparison. */
export function withEffect(command: Command): Command {
  return command
    .optionsGroup(RULES_HEADING)
    .option("--min-effect <percent>", "a change is larger than this", `${DEFAULT_RULES.minEffect * 100}%`)
    .option("--floor <time>", "and, for a latency, than this", `${DEFAULT_RULES.floorMs}ms`)
    .option("--tolerance <percent>", "no-change rules out getting this much worse", `${DEFAULT_RULES.tolerance * 100}%`)
    .option("--false-alarms <percent>", "the error budget of the whole answer", `${DEFAULT_RULES.falseAlarms * 100}%`);
}

export function withRules(command: Command): Command {
  return withEffect(command)
    .option("--gate <metrics>", "the figures that decide; loss always does", DEFAULT_RULES.gate.join(","))
    .option("--accept-hardware", "judge runs from different hardware");
}
