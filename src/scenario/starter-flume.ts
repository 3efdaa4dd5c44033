import { adopt } from "../flume/adopt.js";
import { filesWanted } from "../flume/adopt-files.js";
import { Adoption, type Bench } from "../flume/adoption.js";
import { Agent } from "../flume/agent.js";
import { agentsIn } from "../flume/agents.js";
import type { ConfigFile } from "../record/setup.js";
import type { Starter } from "./starter.js";

/** Finds the load that a config's sources can take, and the parts that it must run without, by adopting it. */
export function starterAround(file: ConfigFile, wanted: string[]): Starter {
  const defined = agentsIn(file);
  if (wanted.length === 0 && defined.length > 1) {
    throw new Error(
      `The file ${file.name} defines the agents ${defined.join(", ")}. Choose with --agent, upstream first.`,
    );
  }
  const processes: Starter["processes"] = (wanted.length > 0 ? wanted : [undefined]).map((agent) => ({
    agent,
    drop: [],
  }));
  const open = (): Adoption[] =>
    processes.map(
      ({ agent, drop }) => new Adoption(new Agent(file, agent), { allow: [], drop: drop.map(({ id }) => id) }),
    );
  const has = (...types: string[]): boolean => open().some((each) => each.all("sources", ...types).length > 0);
  const input = has("spooldir") ? "spool" : has("taildir", "exec") ? "files" : "kafka";
  const bench: Bench = { input, ownsKafka: true, ownsLogDir: true, declaresFilter: false, regexOf: () => "" };

  // Leaving one part out can leave another with nothing to do, so this goes on until all that is left can run.
  for (;;) {
    const adoptions = open();
    const files = adoptions.reduce((sum, adoption) => sum + filesWanted(adoption), 0);
    adopt(adoptions, bench);
    const refusals = adoptions.flatMap((adoption, at) => adoption.refusals.map((refusal) => ({ ...refusal, at })));
    for (const { component, reason, at } of refusals) {
      const { drop } = processes[at]!;
      if (component.kind !== "sources" && component.kind !== "sinks") {
        throw new Error(
          `In ${file.name}, ${component.id} ${reason}\nChange that in a copy, and pass the copy to --from.`,
        );
      }
      // The first sentence says why; any other is a remedy.
      if (!drop.some(({ id }) => id === component.id))
        drop.push({ id: component.id, reason: reason.split(/(?<=\.) /)[0]! });
    }
    if (refusals.length > 0) continue;

    const text = adoptions.map(({ agent }) => agent.text().replace(/^\s*[#!].*/gm, "")).join("\n");
    const lacks = /\{\{(log(Dir|File)|inputTopic)\}\}/.test(text) ? !text.includes("{{topic}}") && "sink" : "source";
    if (!lacks) return { input, files: has("exec") ? 1 : Math.max(2, files), processes };
    const dropped = processes.flatMap(({ drop }) => drop.map(({ id, reason }) => `\n  ${id} ${reason}`)).join("");
    const remedy =
      lacks === "sink"
        ? "It needs a Kafka sink or a Kafka channel."
        : "It needs a Taildir, spooling directory or Kafka source, or an exec source that runs: tail -F {{logFile}}";
    throw new Error(`The file ${file.name} has no ${lacks} that Tailmark can measure through.${dropped}\n${remedy}`);
  }
}
