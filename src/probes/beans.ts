import { type SeriesKind, seriesName } from "../record/probe.js";
import { type JmxRequest, numberIn } from "./jolokia.js";
import type { Value } from "./probe.js";

type Attributes = Record<string, unknown>;

/** MBeans that any pipeline may have. The pattern's `*` is the instance. */
interface BeanKind {
  pattern: string;
  /** What Flume's own `/metrics` puts before such a component's name. */
  flumeType?: string;
  levels?: Partial<Record<SeriesKind, string>>;
  totals: Partial<Record<SeriesKind, string>>;
}

const BEANS: BeanKind[] = [
  {
    pattern: "org.apache.flume.channel:type=*",
    flumeType: "CHANNEL",
    levels: { channelFill: "ChannelFillPercentage", channelCapacity: "ChannelCapacity" },
    totals: { channelPuts: "EventPutSuccessCount", channelTakes: "EventTakeSuccessCount" },
  },
  {
    pattern: "org.apache.flume.source:type=*",
    flumeType: "SOURCE",
    totals: { sourceAccepted: "EventAcceptedCount", sourceRefused: "ChannelWriteFail" },
  },
  {
    pattern: "org.apache.flume.sink:type=*",
    flumeType: "SINK",
    totals: { sinkDrained: "EventDrainSuccessCount", sinkEmpty: "BatchEmptyCount", sinkRollbacks: "RollbackCount" },
  },
  {
    pattern: "kafka.producer:type=producer-metrics,client-id=*",
    levels: {
      producerQueue: "record-queue-time-avg",
      producerLatency: "request-latency-avg",
      producerBatch: "batch-size-avg",
      producerInFlight: "requests-in-flight",
    },
    totals: { producerRequests: "request-total", producerRetries: "record-retry-total" },
  },
];

/** Not every sink has every attribute, and one that is lacking must not cost the others. */
export const BEAN_REQUESTS: JmxRequest[] = BEANS.map(({ pattern, levels, totals }) => ({
  type: "read",
  mbean: pattern,
  attribute: Object.values({ ...levels, ...totals }),
  config: { ignoreErrors: "true" },
}));

/** From the answers to `BEAN_REQUESTS`. `process` is given in a pipeline of several. */
export function beanValues(answers: unknown[], process?: string): Record<string, Value> {
  const values = BEANS.flatMap((kind, index) => {
    const key = /[:,]([\w-]+)=\*/.exec(kind.pattern)![1]!;
    return Object.entries(answers[index] ?? {}).flatMap(([bean, attributes]) => {
      const name = bean.split(/[:,]/).find((part) => part.startsWith(`${key}=`)) ?? "";
      return valuesOf(kind, [process, name.slice(key.length + 1)].filter(Boolean).join("/"), attributes);
    });
  });
  return Object.fromEntries(values);
}

/** From the answer of Flume's own HTTP monitoring. Any other document gives none. */
export function flumeValues(document: unknown): Record<string, Value> {
  const values = Object.entries(document ?? {}).flatMap(([key, attributes]) => {
    const kind = BEANS.find(({ flumeType }) => flumeType && key.startsWith(`${flumeType}.`));
    return kind ? valuesOf(kind, key.slice(key.indexOf(".") + 1), attributes) : [];
  });
  return Object.fromEntries(values);
}

function valuesOf({ levels = {}, totals }: BeanKind, instance: string, given: unknown): [string, Value][] {
  const read = (attribute: string): number => numberIn((given as Attributes | null)?.[attribute]);
  // A Kafka channel has no capacity, and gives the largest double as its fill.
  const hasLevels = read("ChannelCapacity") !== 0;
  return [
    ...Object.entries(hasLevels ? levels : {}).map(([kind, attribute]): [string, Value] => [kind, read(attribute)]),
    ...Object.entries(totals).map(([kind, attribute]): [string, Value] => [kind, { total: read(attribute) }]),
  ].map(([kind, value]) => [seriesName(kind, instance), value]);
}
