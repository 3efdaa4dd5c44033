import { seriesName } from "../record/probe.js";
import { BEAN_REQUESTS, beanValues } from "./beans.js";
import type { HttpEndpoint } from "./http.js";
import { askJolokia, type JmxRequest, numberIn } from "./jolokia.js";
import type { Probe, Value } from "./probe.js";

export function pipelineJmxProbe(name: string, agent: HttpEndpoint, instance?: string): Probe {
  return {
    name,
    read: async (signal) => ({ values: beanValues(await askJolokia(agent, BEAN_REQUESTS, signal), instance) }),
    close: () => agent.close(),
  };
}

const TIMES = ["RequestQueue", "Local", "Remote", "ResponseQueue", "ResponseSend"];
/** Before 4.2 there is only the second, which on a node that is a controller too adds up both pools. */
const IDLE = ["BrokerRequestHandlerAvgIdlePercent", "RequestHandlerAvgIdlePercent"];

/** By their whole names, since a pattern is matched against each of a broker's thousands of MBeans. */
const BROKER_REQUESTS: JmxRequest[] = [
  ...TIMES.map((time) => ({
    mbean: `kafka.network:type=RequestMetrics,name=${time}TimeMs,request=Produce`,
    attribute: ["Count", "Mean"],
  })),
  ...IDLE.map((name) => ({ mbean: `kafka.server:type=KafkaRequestHandlerPool,name=${name}`, attribute: "Count" })),
].map((request) => ({ type: "read", ...request }));

/** `pools` is 2 for a node that is a controller too. */
export function brokerJmxProbe(name: string, agent: HttpEndpoint, id: number, pools: number): Probe {
  return {
    name,
    everySeconds: 2,
    async read(signal) {
      const answers = await askJolokia(agent, BROKER_REQUESTS, signal);
      if (answers.every((answer) => answer === undefined)) throw new Error("it has none of Kafka's request metrics");
      // The mean is of every request since the start, so with the count it gives a running total.
      const [queue, local, remote, waiting, sending] = TIMES.map((_, index) => {
        const { Count, Mean } = (answers[index] ?? {}) as Record<string, unknown>;
        return { total: Math.round(numberIn(Count) * numberIn(Mean)), per: numberIn(Count) };
      });
      const [own, shared] = answers.slice(TIMES.length).map(numberIn);
      const values: Record<string, Value> = {
        brokerQueue: queue!,
        brokerLocal: local!,
        brokerRemote: remote!,
        brokerResponse: { total: waiting!.total + sending!.total, per: sending!.per },
        // Idle nanoseconds for each handler.
        brokerIdle: { total: (own || shared! / pools) / 1e7 },
      };
      return {
        values: Object.fromEntries(Object.entries(values).map(([kind, value]) => [seriesName(kind, `${id}`), value])),
      };
    },
    close: () => agent.close(),
  };
}
