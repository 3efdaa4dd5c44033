import { BATCHES, CAPACITIES, type Sizes, TRANSACTIONS } from "../record/flume-sizes.js";
import type { Finding } from "../record/run-record.js";
import type { Agent, Component } from "./agent.js";

interface Size {
  component: Component;
  fullKey: string;
  value: number;
  isDefault: boolean;
}

/** Absent unless it is a plain number: a reference to a variable may stand for any. */
function sizeOf(component: Component, settings: Sizes): Size | undefined {
  const [keys, fallback] = settings[`${component.kind}.${component.type}`] ?? [];
  if (!keys) return undefined;
  const key = keys.find((each) => component.get(each));
  const text = key ? component.get(key)! : String(fallback);
  if (!/^[1-9]\d*$/.test(text)) return undefined;
  return { component, fullKey: component.fullKey(key ?? keys[0]!), value: Number(text), isDefault: !key };
}

/** The largest batch, up to `wanted`, that the channel's transactions hold. */
export function batchThatFits(channel: Component | undefined, wanted: number): number {
  return Math.min(wanted, (channel && sizeOf(channel, TRANSACTIONS)?.value) ?? wanted);
}

/** A batch must fit in a transaction, and a transaction in its channel. */
export function oversizedBatches({ components }: Agent): Finding[] {
  return components.flatMap((component) =>
    component.kind === "channels"
      ? misfit("transaction", sizeOf(component, TRANSACTIONS), sizeOf(component, CAPACITIES))
      : component.channels.flatMap((channel) =>
          misfit("batch", sizeOf(component, BATCHES), sizeOf(channel, TRANSACTIONS), sizeOf(channel, CAPACITIES)),
        ),
  );
}

function misfit(what: "batch" | "transaction", inner?: Size, outer?: Size, outermost?: Size): Finding[] {
  if (!inner || !outer || inner.value <= outer.value) return [];
  const quote = ({ fullKey, value, isDefault }: Size): string =>
    `${fullKey} is ${value}${isDefault ? " by default" : ""}`;
  const raised = [outer, ...(outermost && outermost.value < inner.value ? [outermost] : [])];
  const room = what === "batch" ? "its channel's transaction capacity" : "its capacity";
  return [
    {
      id: `flume-${what}-too-large`,
      summary: `Flume drops ${inner.component.id} when it starts: its ${what} is larger than ${room}.`,
      evidence: `${quote(inner)}, and ${quote(outer)}.`,
      remedy: `Raise ${raised.map(({ fullKey }) => fullKey).join(" and ")} to at least ${inner.value}, or set ${inner.fullKey} = ${outer.value}.`,
    },
  ];
}
