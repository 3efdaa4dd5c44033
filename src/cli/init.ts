import { type Command, Option } from "commander";

export interface InitFlags {
  from?: string;
  agent: string[];
  out?: string;
  schema?: boolean;
}

export function initCommand(program: Command): void {
  program
    .command("init")
    .summary("write a starter scenario")
    .description("Write a commented scenario for a preset, or around your own Flume config. Nothing is overwritten.")
    .argument("[preset]", "flume (the default), another bundled preset, or a preset file")
    .option("--from <config>", "a Flume config, which may be production's own")
    .addOption(
      new Option("--agent <name>", "the config's agent to run; repeat it for several, upstream first")
        .argParser((name, earlier: string[]) => [...earlier, name])
        .default([], "its only one"),
    )
    .option("--out <file>", "where to write the scenario (default: NAME.yaml)")
    .addOption(new Option("--schema", "only print the JSON Schema of a scenario").conflicts(["from", "agent", "out"]))
    .addHelpText(
      "after",
      `
Examples:
  tailmark init rsyslog
  tailmark init --from /etc/flume/conf/flume.conf --out checkout.yaml
  tailmark init --schema > tailmark.schema.json`,
    )
    .action(async (preset: string | undefined, flags: InitFlags) => {
      const { init } = await import("./init-action.js");
      init(preset, flags);
    });
}
