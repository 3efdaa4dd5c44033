import { randomBytes } from "node:crypto";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { Failure } from "../failure/failure.js";
import type { Access } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import type { Probe } from "../probes/probe.js";
import { usageProbe } from "../probes/usage.js";
import type { KafkaSetup } from "../record/setup.js";
import type { OwnKafka } from "../scenario/plan-kafka.js";
import type { ProbePlan } from "../scenario/plan-probes.js";
import { containerNode } from "./broker-container.js";
import { startDelay } from "./broker-delay.js";
import { fetchKafka, formatNode, START_REMEDY } from "./broker-java.js";
import { instrumentNode } from "./broker-probes.js";
import { controllersAmong, DELAYED, DIRECT, type Listener, type NodePlace, nodeSettings } from "./broker-settings.js";
import { fetchImage, javaIn } from "./image.js";
import type { Startup } from "./jars.js";
import type { Launch } from "./launch.js";
import { type Service, startService } from "./service.js";

const LOOPBACK = "127.0.0.1";
const START_LIMIT_MS = 120_000;

export interface BrokerNode {
  /** Kafka's `node.id`, from 1. */
  id: number;
  service: Service;
  /** New ones for each repeat. */
  probes?(): Probe[];
}

export interface Broker extends AsyncDisposable {
  /** Straight to the nodes. */
  access: Access;
  /** Through the added round trip, if there is one. */
  pipelineAccess: Access;
  /** What really runs. */
  runtime: Pick<KafkaSetup, "version" | "java" | "container">;
  nodes: BrokerNode[];
  /** Aborts if a node dies. */
  broken: AbortSignal;
}

export type BrokerSpec = Pick<OwnKafka, "version" | "config"> & Partial<OwnKafka>;

/** A KRaft cluster on free loopback ports, with its data in `dir`. */
export async function startBroker(
  spec: BrokerSpec,
  dir: string,
  startup: Startup,
  probed?: Pick<ProbePlan, "builtIn" | "jvm">,
): Promise<Broker> {
  const { config, nodes: count = 1, replicas = 1, roundTripMs } = spec;
  const { runtime, prepareNode } = await fetchRuntime(spec, dir, startup);
  startup.note(
    `Starting Kafka ${runtime.version ?? runtime.container?.image}${count > 1 ? ` on ${count} nodes` : ""}.`,
  );
  await using starting = new AsyncDisposableStack();
  const broken = new AbortController();

  const delay = roundTripMs ? starting.use(startDelay(roundTripMs, (failure) => broken.abort(failure))) : undefined;
  const places = await placeNodes(count, delay ? [DIRECT, DELAYED] : [DIRECT], dir);
  for (const { listeners } of places) {
    const delayed = listeners[DELAYED];
    if (delay && delayed) delayed.advertised = await delay.api.frontFor(delayed.bind);
  }

  const clusterId = newClusterId();
  const formatting = places.map((place) =>
    prepareNode(clusterId, nodeSettings(place, places, { replicas, config }), dirname(place.dataDir)),
  );
  // All must have ended before a failure takes their folder away.
  await Promise.allSettled(formatting);
  const nodes: BrokerNode[] = [];
  for (const [index, launch] of (await Promise.all(formatting)).entries()) {
    const place = places[index]!;
    const jvm = probed?.jvm ? await instrumentNode(launch, place, startup) : undefined;
    const service = starting.use(await startService(jvm?.launch ?? launch));
    const usage = usageProbe(`broker ${place.id}`, "broker", count > 1 ? `${place.id}` : undefined, () =>
      service.usage(),
    );
    nodes.push({
      id: place.id,
      service,
      probes: () => [...(probed?.builtIn ? [usage] : []), ...(jvm?.probes() ?? [])],
    });
  }
  const access = accessThrough(DIRECT, places);
  await untilServing(nodes, access, startup.signal);

  for (const { id, service } of nodes) {
    service.onCrash(({ description }) => {
      const what = `The Kafka broker${count > 1 ? ` on node ${id}` : ""} ${description}.${service.log.quote()}`;
      broken.abort(new Failure("broken", `${what}\nCheck that the disk is not full, and run again.`));
    });
  }
  const owned = starting.move();
  return {
    access,
    pipelineAccess: delay ? accessThrough(DELAYED, places) : access,
    runtime,
    nodes,
    broken: broken.signal,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

interface Runtime {
  runtime: Broker["runtime"];
  prepareNode(clusterId: string, settings: Record<string, string>, dir: string): Promise<Launch>;
}

async function fetchRuntime({ version, container }: BrokerSpec, dir: string, startup: Startup): Promise<Runtime> {
  if (!container) {
    const kafka = await fetchKafka(version, startup);
    return {
      runtime: { version, java: kafka.java.runtime },
      prepareNode: (...node) => formatNode(kafka, ...node, startup.signal),
    };
  }
  return {
    runtime: {
      // Of an image that the user chose, only its name says the version.
      version: container.image.endsWith(`:${version}`) ? version : undefined,
      container: await fetchImage(container, startup),
      java: await javaIn(container.image, dir, startup).catch(() => undefined),
    },
    prepareNode: async (...node) => containerNode(container, ...node),
  };
}

/** It starts with a letter, or Kafka's tools could take it for a flag. */
export function newClusterId(): string {
  return `c${randomBytes(15).toString("base64url")}A`;
}

export async function placeNodes(count: number, listenerNames: readonly string[], dir: string): Promise<NodePlace[]> {
  const freeListener = async (): Promise<Listener> => {
    const address = { host: LOOPBACK, port: await getPort({ host: LOOPBACK }) };
    return { bind: address, advertised: address };
  };
  const places: NodePlace[] = [];
  for (let id = 1; id <= count; id++) {
    const listeners: NodePlace["listeners"] = {};
    for (const name of listenerNames) listeners[name] = await freeListener();
    const controller = id <= controllersAmong(count) ? await freeListener() : undefined;
    places.push({ id, dataDir: join(dir, `node-${id}`, "data"), listeners, controller });
  }
  return places;
}

export function accessThrough(listenerName: string, places: readonly NodePlace[]): Access {
  return { brokers: places.map(({ listeners }) => listeners[listenerName]!.advertised) };
}

/** Until every node knows of all the others, so that a topic is spread over all, whichever of them is asked. */
export async function untilServing(nodes: readonly BrokerNode[], access: Access, signal: AbortSignal): Promise<void> {
  let failed: { node: BrokerNode; outcome: string } | undefined;
  for (const node of nodes) {
    node.service.onCrash(({ description }) => {
      failed ??= { node, outcome: description };
    });
  }
  const deadline = performance.now() + START_LIMIT_MS;
  for (const [index, node] of nodes.entries()) {
    using cluster = new Cluster({ brokers: [access.brokers[index]!] });
    while (!failed && (await cluster.brokers().catch(() => [])).length < nodes.length) {
      await sleep(50);
      signal.throwIfAborted();
      if (performance.now() > deadline) failed = { node, outcome: `was not serving after ${START_LIMIT_MS / 1000} s` };
    }
  }
  if (!failed) return;
  const { node, outcome } = failed;
  const who = nodes.length > 1 ? `node ${node.id}` : "it";
  throw new Failure("broken", `Kafka would not start: ${who} ${outcome}.${node.service.log.quote()}\n${START_REMEDY}`);
}
