// Hosts as network namespaces, joined by a bridge in one more, the hub, which has the broker. It needs root.
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { vi } from "vitest";
import { newClusterId } from "#dist/stack/broker.js";
import { fetchKafka, formatNode } from "#dist/stack/broker-java.js";
import { nodeSettings } from "#dist/stack/broker-settings.js";
import { createScratch } from "#dist/stack/scratch.js";
import { startService } from "#dist/stack/service.js";
import { startup } from "./startup.js";
import { ROOT } from "./workspace.js";

const HUB = "10.77.0.1";
/** The same broker and control port, straight and by way of the delay. */
export const NEAR = { brokers: `${HUB}:9092`, control: `${HUB}:7117` };
export const FAR = { brokers: `${HUB}:19093`, control: `${HUB}:17117` };

const ip = (words) => execFileSync("ip", words.split(" "));

export async function startNetwork(hostCount, oneWayMs) {
  await using starting = new AsyncDisposableStack();
  const { dir } = starting.use(createScratch());
  const id = `tailmark-${randomBytes(3).toString("hex")}`;
  const [hub, ...hosts] = Array.from({ length: hostCount + 1 }, (_, index) => `${id}-${index}`);
  for (const name of [hub, ...hosts]) {
    ip(`netns add ${name}`);
    starting.defer(() => void ip(`netns delete ${name}`));
    ip(`-n ${name} link set lo up`);
  }
  ip(`-n ${hub} link add name lan up type bridge`);
  ip(`-n ${hub} address add ${HUB}/24 dev lan`);
  for (const [index, name] of hosts.entries()) {
    ip(`-n ${hub} link add name port${index} master lan up type veth peer name eth0 netns ${name}`);
    ip(`-n ${name} address add 10.77.0.${index + 2}/24 dev eth0`);
    ip(`-n ${name} link set eth0 up`);
  }
  const inside = (name) => ["ip", "netns", "exec", name];

  const listener = (port, advertised = port) => ({
    bind: { host: HUB, port },
    advertised: { host: HUB, port: advertised },
  });
  const listeners = { PLAINTEXT: listener(9092), DELAYED: listener(9093, 19093) };
  const place = { id: 1, dataDir: join(dir, "data"), listeners, controller: listener(9094) };
  const config = { "auto.create.topics.enable": "true", "num.partitions": "3" };
  const settings = nodeSettings(place, [place], { replicas: 1, config });
  const broker = await formatNode(await fetchKafka("4.4.0", startup), newClusterId(), settings, dir, startup.signal);
  const link = [process.execPath, join(ROOT, "test/support/slow-link.mjs"), String(oneWayMs), HUB];
  for (const launch of [broker, { command: [...link, "19093:9093", "17117:7117"], logPath: join(dir, "link.log") }]) {
    starting.use(await startService({ ...launch, command: [...inside(hub), ...launch.command] }));
  }

  /** Asking for it creates it. */
  async function topic(name) {
    const [program, ...words] = [...inside(hub), "kcat", "-L", "-m", "1", "-b", NEAR.brokers, "-t", name];
    const isLed = () => /partition 2, leader 1/.test(spawnSync(program, words, { encoding: "utf8" }).stdout);
    await vi.waitUntil(isLed, { timeout: 120_000, interval: 250 });
    return name;
  }
  const owned = starting.move();
  return { hub: inside(hub), hosts: hosts.map(inside), topic, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** The environment of a host whose clock is off, and gains. */
export function skewed(seconds, ppm) {
  const offset = `${seconds < 0 ? "" : "+"}${seconds}`;
  // Faking file times takes a lock that all processes share, and one that is killed can leave it held for good.
  return {
    LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1",
    FAKETIME: `${offset} x${1 + ppm / 1e6}`,
    NO_FAKE_STAT: "1",
  };
}
