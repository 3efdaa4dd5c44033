import type { Address } from "../kafka/link.js";
import { asList } from "./fields.js";
import type { Plan } from "./plan.js";
import type { Scenario } from "./schema.js";
import type { Source } from "./source.js";

const DEFAULT_VERSION = "4.4.0";

/** They say where the broker listens and what it may delete, so they stay ours. */
const RESERVED_SETTING =
  /^((advertised\.)?listeners|(metadata\.)?log\.dirs?|(node|broker)\.id|process\.roles|controller\.quorum\.voters)$/;

export function compileKafka({ kafka }: Scenario, source: Source): Plan["kafka"] {
  const { brokers, topic, inputTopic, ...own } = kafka;
  if (brokers === undefined) {
    const { version = DEFAULT_VERSION, partitions = 1, config = {} } = own;
    if (Number.parseInt(version, 10) < 3) source.report(["kafka", "version"], "must be 3.0.0 or later.");
    for (const key of Object.keys(config).filter((each) => RESERVED_SETTING.test(each))) {
      source.report(
        ["kafka", "config", key],
        "is set by Tailmark, which keeps its broker on loopback and in scratch.",
        "key",
      );
    }
    return { kind: "own", version, partitions, config, topic, inputTopic };
  }
  for (const key of Object.keys(own)) {
    source.report(["kafka", key], "is for a broker that Tailmark starts. Remove it, or remove kafka.brokers.", "key");
  }
  if (!topic) source.report(["kafka", "topic"], "is missing. Name the existing topic that the pipeline delivers to.");
  const addresses = asList(brokers).flatMap((entry) => entry.split(","));
  const parsed = source.attempt(["kafka", "brokers"], () => addresses.map(parseAddress)) ?? [];
  return { kind: "existing", access: { brokers: parsed }, topic: topic ?? "", inputTopic };
}

function parseAddress(text: string): Address {
  const [, ipv6, name, port] = /^(?:\w+:\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i.exec(text.trim()) ?? [];
  if (!port || Number(port) > 65_535) throw new Error(`"${text}" is not a broker's address. Write it as host:9092.`);
  return { host: (ipv6 ?? name)!, port: Number(port) };
}
