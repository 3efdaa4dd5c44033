import type { Anchor } from "../clock/clock.js";
import type { Assignment } from "../host/host.js";
import type { Address } from "../kafka/access.js";
import { formatAddress } from "../kafka/link.js";
import { numberedTopic } from "../run/rig.js";
import type { Plan } from "../scenario/plan.js";
import type { Argument } from "./messages.js";

// An assignment is filled into commands and configs, so only numbers travel, and each host puts the words back.

type Packed = Argument<"prepare">;

export function pack(plan: Plan, assignment: Assignment, host: number, musterAnchor: Anchor): Packed {
  const { markerId, anchor, brokers, topic, input } = assignment;
  const monotonicUs = ({ monotonic: [seconds, nanoseconds] }: Anchor): number => seconds * 1e6 + nanoseconds / 1000;
  const clockShiftUs = anchor.wallUs - musterAnchor.wallUs - (monotonicUs(anchor) - monotonicUs(musterAnchor));
  if (plan.kafka.kind === "existing") return { markerId, clockShiftUs, host };
  const lastNumber = (text: string): number => Number(/\d{0,9}$/.exec(text)![0]);
  const rig = {
    ports: brokers.split(",").map(lastNumber),
    inputPorts: input.access.brokers.map(({ port }) => port),
    topic: lastNumber(topic),
    inputTopic: lastNumber(input.topic),
  };
  return { markerId, clockShiftUs, host, rig };
}

export function unpack({ kafka, pipeline }: Plan, { markerId, host, rig }: Packed, anchor: Anchor): Assignment {
  const onLoopback = (ports: number[] = []): Address[] => ports.map((port) => ({ host: "127.0.0.1", port }));
  const brokers = kafka.kind === "existing" ? kafka.access.brokers : onLoopback(rig?.ports);
  const access = kafka.kind === "existing" ? kafka.access : { brokers: onLoopback(rig?.inputPorts) };
  const topic = kafka.topic ?? numberedTopic(rig?.topic ?? 0);
  const inputTopic = kafka.inputTopic ?? (pipeline.length > 0 && rig ? numberedTopic(rig.inputTopic) : topic);
  return {
    markerId,
    anchor,
    host,
    brokers: brokers.map(formatAddress).join(","),
    topic,
    input: { access, topic: inputTopic },
  };
}
