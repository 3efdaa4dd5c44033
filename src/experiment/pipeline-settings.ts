import type { FlumePart, Settings } from "../analysis/findings/settings.js";
import { Agent, type Component, words } from "../flume/agent.js";
import { typeOf } from "../flume/types.js";
import type { ProcessSetup } from "../record/setup.js";
import type { Plan } from "../scenario/plan.js";

export function settingsOf({ input, pipeline }: Plan, processes: ProcessSetup[]): Settings {
  const agents = processes.map(partsIn);
  return {
    // Beside another shipper, there is no telling which of the two a key would mend.
    flume: agents.every((parts) => parts.length > 0) ? agents.flat() : [],
    ...(input.kind === "kafka" && pipeline.length === 0 && { ownProducer: input.producer }),
    handOverMs: (input.kind === "files" && input.spoolEveryMs) || 0,
  };
}

function partsIn({ configs }: ProcessSetup): FlumePart[] {
  return configs.flatMap((config) => {
    try {
      return new Agent(config).components.map(partOf);
    } catch {
      return []; // It is not the config of one Flume agent.
    }
  });
}

function partOf(component: Component): FlumePart {
  const { agent, id, kind, type } = component;
  return {
    prefix: `${agent.name}.${id}`,
    kind,
    type,
    settings: Object.fromEntries(component.keys().map((key) => [key, component.get(key)!])),
    interceptors: words(component.get("interceptors")).map((name) => ({
      name,
      type: typeOf("interceptors", component.get(`interceptors.${name}.type`) ?? ""),
    })),
  };
}
