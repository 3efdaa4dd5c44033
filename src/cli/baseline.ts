import type { Command } from "commander";
import { type LedgerFlags, RUN_NAMES, withLedger } from "./flags.js";

export interface NoteFlags extends LedgerFlags {
  reason?: string;
  by?: string;
}

const actions = (): Promise<typeof import("./baseline-action.js")> => import("./baseline-action.js");

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  tailmark ${command}`).join("\n")}`;
}

export function baselineCommand(program: Command): void {
  const set = 'baseline set main latest --reason "Flume 1.11 on JDK 17"';
  const baseline = program
    .command("baseline")
    .summary("name the runs to judge others against")
    .description("Name the runs that later ones are judged against.")
    .addHelpText("after", examples(set, "baseline list", "run checkout.yaml --repeat 5 --baseline main"));
  const subcommand = (name: string, description: string): Command =>
    withLedger(baseline.command(name).description(description));
  const noted = (command: Command): Command =>
    command.option("--reason <text>", "why, for the record").option("--by <name>", "who; by default git's user.name");

  noted(subcommand("set", "point a baseline at one or more runs, and keep them for git"))
    .argument("<name>", "the baseline's name")
    .argument("[runs...]", "runs of one scenario; without any, the latest")
    .addHelpText("after", `\n${RUN_NAMES}\n${examples(set, "baseline set main main latest")}`)
    .action(async (name: string, runs: string[], flags: NoteFlags) => (await actions()).set(name, runs, flags));
  subcommand("list", "list the baselines")
    .addHelpText("after", examples("baseline list", "baseline list --json"))
    .action(async (flags: LedgerFlags) => (await actions()).list(flags));
  subcommand("show", "show a baseline's runs, and what it was before")
    .argument("<name>", "the baseline's name")
    .addHelpText("after", examples("baseline show main"))
    .action(async (name: string, flags: LedgerFlags) => (await actions()).show(name, flags));
  noted(subcommand("rm", "remove a baseline; its runs and its past stay"))
    .argument("<name>", "the baseline's name")
    .addHelpText("after", examples('baseline rm jdk-11 --reason "no longer deployed"'))
    .action(async (name: string, flags: NoteFlags) => (await actions()).remove(name, flags));

  withLedger(program.command("keep"))
    .summary("let git see runs")
    .description("Keep runs in the ledger: git ignores a run until then. One that lies elsewhere is copied in.")
    .argument("<runs...>", "the runs to keep")
    .addHelpText("after", `\n${RUN_NAMES}\n${examples("keep latest", "keep downloads/20270131-140000-a1b2c3")}`)
    .action(async (runs: string[], flags: LedgerFlags) => (await actions()).keep(runs, flags));
}
