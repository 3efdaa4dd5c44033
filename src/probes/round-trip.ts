import { setTimeout as sleep } from "node:timers/promises";
import type { Access } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { REQUEST_HEADER_BYTES, writeRequestHeader } from "../kafka/link.js";
import { Links } from "../kafka/links.js";
import { seriesName } from "../record/probe.js";
import type { Probe, Value } from "./probe.js";

const API_VERSIONS = 18;
/** The quicker of two leaves out most of what was not the network: a busy broker, or a busy harness. */
const TRIES = 2;
/** On the second itself the harness and the broker are busy with the other probes. */
const OFFSET_MS = 300;
const PATIENCE_MS = 1500;
/** How many readings pass before the cluster is asked again who its brokers are. */
const READINGS_PER_LOOK = 30;

/** Times the lightest request that there is, which needs no permission, to each broker. */
export function roundTripProbe(access: Access): Probe {
  const request = Buffer.alloc(REQUEST_HEADER_BYTES);
  writeRequestHeader(request, API_VERSIONS, 0);
  const cluster = new Cluster(access);
  const links = new Links(access);
  let brokers: Awaited<ReturnType<Cluster["brokers"]>> = [];
  let readings = 0;
  // A broker that hangs is left to itself, so that the others are still read.
  const pending = new Set<number>();
  let values: Record<string, Value> = {};
  let trouble: unknown;

  const time = async ({ nodeId, ...address }: (typeof brokers)[number]): Promise<void> => {
    pending.add(nodeId);
    try {
      const times: number[] = [];
      while (times.length < TRIES) {
        await links.use(address, async (link) => {
          const sentMs = performance.now();
          times.push(await link.exchange(request, () => performance.now() - sentMs));
        });
      }
      values[seriesName("roundTrip", `${nodeId}`)] = Math.min(...times);
    } catch (error) {
      trouble = error;
    }
    pending.delete(nodeId);
  };

  return {
    name: "round trip to the brokers",
    everySeconds: 2,
    async read() {
      if (brokers.length === 0) brokers = await cluster.brokers();
      else if (++readings % READINGS_PER_LOOK === 0) brokers = await cluster.brokers().catch(() => brokers);
      await sleep(OFFSET_MS, undefined, { ref: false });
      const timing = brokers.filter(({ nodeId }) => !pending.has(nodeId)).map(time);
      await Promise.race([Promise.all(timing), sleep(PATIENCE_MS, undefined, { ref: false })]);
      const [found, cause] = [values, trouble];
      [values, trouble] = [{}, undefined];
      if (Object.keys(found).length === 0) throw cause ?? new Error("no broker answered in time");
      return { values: found };
    },
    close() {
      cluster[Symbol.dispose]();
      links[Symbol.dispose]();
    },
  };
}
