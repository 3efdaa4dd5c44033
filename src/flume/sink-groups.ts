import type { Finding } from "../record/run-record.js";
import { type Agent, type Component, words } from "./agent.js";
import { shareCluster } from "./kafka-ends.js";
import { processorOf } from "./vocabulary.js";

const ADDRESS_KEYS = ["hostname", "port", "endpoint"];

function shareServer(one: Component, other: Component): boolean {
  if (!one.type || one.type !== other.type) return false;
  return one.type === "kafka" ? shareCluster(one, other) : ADDRESS_KEYS.every((key) => one.get(key) === other.get(key));
}

/** Balancing over several servers is what a group is for. Over one, it can only have been meant to add threads. */
export function serialGroups(agent: Agent): Finding[] {
  const groups = words(agent.get("sinkgroups"));
  return groups.flatMap((group) => {
    const names = words(agent.get(`sinkgroups.${group}.sinks`));
    const sinks = agent.components.filter(({ kind, name }) => kind === "sinks" && names.includes(name));
    const isOneServer = sinks.length > 1 && sinks.every((sink) => shareServer(sink, sinks[0]!));
    if (processorOf(agent, group) !== "load_balance" || !isOneServer) return [];
    const key = `${agent.name}.sinkgroups`;
    return {
      id: "flume-serial-sink-group",
      summary: `The ${sinks.length} sinks of the sink group ${group} take turns on one thread, and never run in parallel.`,
      evidence: `${key}.${group}.processor.type balances ${key}.${group}.sinks (${names.join(", ")}), which all write to the same place.`,
      remedy: `Remove ${groups.length > 1 ? `${group} from ` : ""}${key}. A sink that is in no group has a thread of its own.`,
    };
  });
}
