import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure/failure.js";
import { type Access, type Address, formatAddress, type Security } from "./access.js";
import { Cluster, type TopicLayout } from "./cluster.js";
import {
  BrokerError,
  notAllowed,
  reasonOf,
  TOPIC_AUTHORIZATION_FAILED,
  UNKNOWN_TOPIC,
  UNSUPPORTED_SASL_MECHANISM,
  UnreachableError,
} from "./errors.js";
import { explain } from "./explain.js";
import { decodeFetch, encodeFetch, speaksOurFetch } from "./fetch.js";
import { NotKafkaError } from "./frames.js";
import { Link } from "./link.js";
import { clientCertificateFailure } from "./socket.js";

/** Long enough for a leader to move. */
const PATIENCE_MS = 3000;
const RETRY_MS = 200;

/** Reaches every leader of the topic, and reads from it too if need be. What fails is named, with its remedy. */
export async function preflight(access: Access, topic: string, need: "read" | "reach"): Promise<TopicLayout> {
  using cluster = new Cluster(access);
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
    let layout: TopicLayout | undefined;
    try {
      layout = await cluster.describe(topic);
      const ends = await cluster.offsets(topic, "end");
      if (need === "read") await fetchFromLeaders(cluster, topic, layout, ends);
      return layout;
    } catch (error) {
      if (error instanceof UnreachableError) throw layout ? advertisedFailure(error) : await diagnose(error, access);
      const isFinal = error instanceof Failure || (error instanceof BrokerError && error.code === UNKNOWN_TOPIC);
      if (isFinal || performance.now() > deadline) throw explain(error, topic);
    }
  }
}

/** Only a fetch shows whether Read is granted. It asks at the end of each partition, and looks at no record. */
async function fetchFromLeaders(
  cluster: Cluster,
  topic: string,
  { partitions }: TopicLayout,
  ends: Map<number, number>,
): Promise<void> {
  const fetchFrom = async (leader: Address): Promise<void> => {
    const positions = partitions
      .filter((each) => each.leader === leader)
      .map(({ partition }) => ({ partition, offset: ends.get(partition)! }));
    using link = await cluster.connect(leader);
    const { apiVersions } = await link.call("apiVersions", {});
    if (!apiVersions.some(speaksOurFetch)) {
      throw new Failure("broken", `${formatAddress(leader)} is too old a broker.\nTailmark reads Kafka 2.2 and later.`);
    }
    for (const { errorCode } of (await link.exchange(encodeFetch(topic, positions, 0), decodeFetch)).partitions) {
      if (errorCode === TOPIC_AUTHORIZATION_FAILED) throw notAllowed(topic, "Read");
      if (errorCode !== 0) throw new BrokerError(errorCode);
    }
  };
  await Promise.all([...new Set(partitions.flatMap(({ leader }) => leader ?? []))].map(fetchFrom));
}

function advertisedFailure({ address, cause }: UnreachableError): Failure {
  return new Failure(
    "broken",
    `The cluster answers, but it advertises a leader of the topic at ${formatAddress(address)}, which cannot be ` +
      `reached: ${reasonOf(cause)}.\nRun Tailmark where that address works, use a listener that is meant for this ` +
      "network, or correct the broker's advertised.listeners.",
  );
}

/** A broker hangs up on the wrong protocol without a word, so the port is asked what it speaks. No secret is sent. */
async function diagnose({ address, stage, cause }: UnreachableError, { tls, sasl }: Security): Promise<Failure> {
  const at = formatAddress(address);
  const mend = (protocol: string): string =>
    `Set security.protocol=${protocol} in the file that kafka.properties names, or use another port.`;
  const prefix = sasl ? "SASL_" : "";
  const reason = reasonOf(cause);
  // A port that hangs would only hang again.
  const hungUp = stage !== "connecting" && !reason.startsWith("no answer");

  if (hungUp && stage === "talking" && !sasl) {
    const offered = await mechanismsOf(address, { tls });
    if (offered) {
      const remedy = `${mend(tls ? "SASL_SSL" : "SASL_PLAINTEXT")} The file also needs sasl.mechanism and credentials.`;
      return new Failure("broken", `${at} wants a SASL login, with ${offered.join(" or ")}.\n${remedy}`);
    }
  }
  if (hungUp && stage !== "talking") {
    if (tls && stage === "greeting" && !(cause instanceof NotKafkaError)) {
      // The alert that would say so can be lost as the connection closes.
      const likeliest = clientCertificateFailure(address, tls).message;
      return new Failure("broken", `${likeliest} If that is in order, check that a broker is behind this port.`);
    }
    if (tls && (await speaks(address, {}))) {
      return new Failure("broken", `${at} does not speak TLS: it is a plaintext port.\n${mend(`${prefix}PLAINTEXT`)}`);
    }
    if (!tls && (await speaks(address, { tls: { verifyChain: false, verifyHost: false } }))) {
      return new Failure("broken", `${at} speaks TLS, and Tailmark spoke plaintext.\n${mend(`${prefix}SSL`)}`);
    }
  }
  return new Failure(
    "broken",
    `Cannot reach Kafka at ${at}: ${reason}.\n` +
      "Check the address in kafka.brokers or bootstrap.servers, that a broker runs there, and any firewall on the way.",
  );
}

async function speaks(address: Address, security: Security): Promise<boolean> {
  using link = new Link(address, security);
  return await link.open().then(
    () => true,
    // A port that asks for a client certificate has spoken TLS too.
    (error) => security.tls !== undefined && (error instanceof Failure || error.stage === "greeting"),
  );
}

/** A port that wants a login lists its mechanisms to whoever names none of them. */
async function mechanismsOf(address: Address, security: Security): Promise<string[] | undefined> {
  using link = new Link(address, security);
  const asked = link.open().then(() => link.call("saslHandshake", { mechanism: "" }));
  const answer = await asked.catch(() => undefined);
  return answer?.errorCode === UNSUPPORTED_SASL_MECHANISM ? answer.enabledMechanisms : undefined;
}
