import { dirname } from "node:path";
import { messageOf } from "../failure/failure.js";
import { type Address, parseAddress } from "../kafka/access.js";
import { ClientProperties } from "./client-properties.js";
import { compileSecurity } from "./compile-security.js";
import { asList } from "./fields.js";
import { javaClientProperties } from "./java-client.js";
import type { Plan } from "./plan.js";
import type { ExistingKafka, OwnKafka } from "./plan-kafka.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { limitsOf } from "./schema-container.js";
import { isExistingCluster } from "./schema-kafka.js";
import type { Source } from "./source.js";
import { userPath } from "./user-path.js";

const DEFAULT_VERSION = "4.4.0";
const USUAL_REPLICAS = 3;

/** They say where the brokers listen, how they find each other and what they may delete, so they stay ours. */
const RESERVED_SETTING =
  /^((advertised\.)?listeners|(metadata\.)?log\.dirs?|(node|broker)\.id|process\.roles|controller\.(quorum\.(voters|bootstrap\.servers)|listener\.names)|listener\.security\.protocol\.map|inter\.broker\.listener\.name|security\.inter\.broker\.protocol|zookeeper\.connect)$/;

export function compileKafka({ kafka }: Scenario, source: Source): Plan["kafka"] {
  return isExistingCluster(kafka) ? compileExisting(kafka, source) : compileOwn(kafka, source);
}

function compileOwn(kafka: Scenario["kafka"], source: Source): OwnKafka {
  const { version = DEFAULT_VERSION, nodes = 1, partitions = 1, config = {}, roundTrip, topic, inputTopic } = kafka;
  const { replicas = Math.min(nodes, USUAL_REPLICAS) } = kafka;
  if (Number.parseInt(version, 10) < 3) source.report(["kafka", "version"], "must be 3.0.0 or later.");
  if (replicas > nodes) {
    source.report(["kafka", "replicas"], `needs a node for each copy. Set kafka.nodes to ${replicas} or more.`);
  }
  if (Number(config["min.insync.replicas"]) > replicas) {
    source.report(
      ["kafka", "config", "min.insync.replicas"],
      `is above kafka.replicas, which is ${replicas}. Raise that.`,
    );
  }
  for (const key of Object.keys(config).filter((each) => RESERVED_SETTING.test(each))) {
    source.report(
      ["kafka", "config", key],
      "is set by Tailmark, which keeps its broker on loopback and in scratch.",
      "key",
    );
  }
  const roundTripMs = (roundTrip && parseDurationMs(roundTrip)) || undefined;
  const container = compileContainer(kafka, version, source);
  return { kind: "own", version, container, nodes, partitions, replicas, roundTripMs, config, topic, inputTopic };
}

function compileContainer(kafka: Scenario["kafka"], version: string, source: Source): OwnKafka["container"] {
  if (kafka.runtime !== "docker") {
    for (const key of (["image", "cpus", "memory"] as const).filter((each) => kafka[each] !== undefined)) {
      source.report(["kafka", key], "is for a container. Add runtime: docker.", "key");
    }
    return undefined;
  }
  if (!kafka.image && /^3\.[0-6]\./.test(version)) {
    source.report(
      ["kafka", "version"],
      "has no official image: they begin at 3.7.0. Use runtime: java, or set kafka.image.",
    );
  }
  return { image: kafka.image ?? `apache/kafka:${version}`, ...limitsOf(kafka) };
}

function compileExisting(
  { brokers, properties, topic, inputTopic, ...own }: Scenario["kafka"],
  source: Source,
): ExistingKafka {
  const other = brokers === undefined ? "kafka.properties" : "kafka.brokers";
  for (const key of Object.keys(own)) {
    source.report(["kafka", key], `is for a broker that Tailmark starts. Remove it, or remove ${other}.`, "key");
  }
  if (!topic) source.report(["kafka", "topic"], "is missing. Name the existing topic that the pipeline delivers to.");
  const addresses = source.attempt(["kafka", "brokers"], () => parseAddresses(asList(brokers).join())) ?? [];
  if (brokers !== undefined && /^[\s,]*$/.test(asList(brokers).join())) {
    source.report(["kafka", "brokers"], "is empty. Write it as host:9092.");
  }
  const plain = { access: { brokers: addresses }, secrets: [] };
  const secured =
    properties === undefined
      ? undefined
      : source.attempt(["kafka", "properties"], () =>
          readClient(userPath(dirname(source.path), properties), brokers === undefined ? undefined : addresses),
        );
  return { kind: "existing", ...(secured ?? plain), topic: topic ?? "", inputTopic };
}

function readClient(
  path: string,
  chosen: Address[] | undefined,
): Pick<ExistingKafka, "access" | "clientProperties" | "secrets"> {
  const properties = new ClientProperties(path);
  try {
    const brokers = chosen ?? parseAddresses(properties.get("bootstrap.servers", "metadata.broker.list") ?? "", 9092);
    if (!chosen && brokers.length === 0) throw new Error("bootstrap.servers is missing. Add it, or set kafka.brokers.");
    const access = { brokers, ...compileSecurity(properties) };
    const clientProperties = javaClientProperties(properties, access);
    return { access, clientProperties, secrets: [...properties.secrets] };
  } catch (error) {
    throw new Error(`In ${path}: ${messageOf(error)}`);
  }
}

/** librdkafka lets a file leave out the port. */
function parseAddresses(list: string, defaultPort?: number): Address[] {
  return (list.match(/[^\s,]+/g) ?? []).map((text) => {
    if (text.includes("@"))
      throw new Error("A broker's address takes no user or password. Those go in kafka.properties.");
    const address = parseAddress(text.replace(/^\w+:\/\//, ""), { port: defaultPort });
    if (!address) throw new Error(`"${text}" is not a broker's address. Write it as host:9092.`);
    return address;
  });
}
