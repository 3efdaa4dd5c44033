import type { Anchor } from "../clock/clock.js";
import type { Assignment } from "../host/host.js";
import { type Access, formatAddress } from "../kafka/access.js";
import { numberedTopic } from "../run/rig.js";
import type { Plan } from "../scenario/plan.js";
import type { Argument } from "./messages.js";

// An assignment is filled into commands and configs, so only numbers travel, and each host puts the words back.

type Packed = Argument<"prepare">;

export function pack(plan: Plan, assignment: Assignment, host: number, musterAnchor: Anchor): Packed {
  const { markerId, anchor, access, topic, input } = assignment;
  const monotonicUs = ({ monotonic: [seconds, nanoseconds] }: Anchor): number => seconds * 1e6 + nanoseconds / 1000;
  const clockShiftUs = anchor.wallUs - musterAnchor.wallUs - (monotonicUs(anchor) - monotonicUs(musterAnchor));
  if (plan.kafka.kind === "existing") return { markerId, clockShiftUs, host };
  const lastNumber = (text: string): number => Number(/\d{0,9}$/.exec(text)![0]);
  const rig = {
    ports: access.brokers.map(({ port }) => port),
    inputPorts: input.access.brokers.map(({ port }) => port),
    topic: lastNumber(topic),
    inputTopic: lastNumber(input.topic),
  };
  return { markerId, clockShiftUs, host, rig };
}

export function unpack({ kafka, pipeline }: Plan, { markerId, host, rig }: Packed, anchor: Anchor): Assignment {
  const accessBy = (ports: number[] = []): Access =>
    kafka.kind === "existing" ? kafka.access : { brokers: ports.map((port) => ({ host: "127.0.0.1", port })) };
  const access = accessBy(rig?.ports);
  const topic = kafka.topic ?? numberedTopic(rig?.topic ?? 0);
  const inputTopic = kafka.inputTopic ?? (pipeline.length > 0 && rig ? numberedTopic(rig.inputTopic) : topic);
  const input = { access: accessBy(rig?.inputPorts), topic: inputTopic };
  return { markerId, anchor, host, access, brokers: access.brokers.map(formatAddress).join(","), topic, input };
}
