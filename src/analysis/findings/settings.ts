import type { Sizes } from "../../record/flume-sizes.js";

/** A source, channel or sink of a Flume agent that ran. */
export interface FlumePart {
  /** What its keys begin with: `agent.sinks.k1`. */
  prefix: string;
  kind: string;
  /** In lower case. Absent for a plugin. */
  type?: string;
  settings: Record<string, string>;
  /** A source's, in order. */
  interceptors: { name: string; type?: string }[];
}

/** What is known of the pipeline's settings, so that a remedy can name the very key. */
export interface Settings {
  /** Upstream first. Empty for other shippers. */
  flume: FlumePart[];
  /** Present when there is no pipeline, and our own producer is what is measured. */
  ownProducer?: { lingerMs: number; inFlight: number };
  /** How long a spooled line may wait for us to hand its file over. */
  handOverMs: number;
}

/** Each producer setting, as `load.producer` spells it and as the Java client does. */
const PRODUCER_KEYS = {
  linger: "linger.ms",
  inFlight: "max.in.flight.requests.per.connection",
  batchSize: "batch.size",
  compression: "compression.type",
  acks: "acks",
};

export function partsOf({ flume }: Settings, kind: string, ...types: string[]): FlumePart[] {
  return flume.filter((part) => part.kind === kind && (types.length === 0 || types.includes(part.type ?? "")));
}

/** The first of `keys` that is set, or else Flume's default. */
export function numberIn({ settings }: FlumePart, fallback: number, ...keys: string[]): number {
  const value = Number(keys.map((key) => settings[key]).find(Boolean));
  return Number.isFinite(value) ? value : fallback;
}

/** A batch's, a transaction's or a channel's size, for a part of a type that has one. */
export function sizeIn(part: FlumePart, sizes: Sizes): number {
  const [keys, fallback] = sizes[`${part.kind}.${part.type}`]!;
  return numberIn(part, fallback, ...keys);
}

/** Config lines, one to a row, to follow a colon. */
export function assignments(parts: FlumePart[], values: Record<string, string | number>): string {
  return parts
    .flatMap(({ prefix }) => Object.entries(values).map(([key, value]) => `\n${prefix}.${key} = ${value}`))
    .join("");
}

/** The parts that write the measured topic, or all that write to Kafka in a config that kept its own topics. */
export function producersOf(settings: Settings): FlumePart[] {
  const all = [...partsOf(settings, "sinks", "kafka"), ...partsOf(settings, "channels", "kafka")];
  const measured = all.filter(({ settings: own }) => (own["kafka.topic"] ?? own.topic) === "{{topic}}");
  return measured.length > 0 ? measured : all;
}

/** The values in force of one producer setting. Empty when the shipper's settings are not known. */
export function producerValues(settings: Settings, name: "linger" | "inFlight"): number[] {
  const { ownProducer } = settings;
  if (ownProducer) return [name === "linger" ? ownProducer.lingerMs : ownProducer.inFlight];
  const fallback = name === "linger" ? 0 : 5;
  return producersOf(settings).map((part) => numberIn(part, fallback, `kafka.producer.${PRODUCER_KEYS[name]}`));
}

/** Where to set these, as exactly as is known, to follow "Try". */
export function producerAdvice(
  settings: Settings,
  values: Partial<Record<keyof typeof PRODUCER_KEYS, string | number>>,
): string {
  const entries = Object.entries(values) as [keyof typeof PRODUCER_KEYS, string | number][];
  if (settings.ownProducer) {
    const flag = ([name, value]: (typeof entries)[number]): string =>
      `\n--set load.producer.${name}=${value}${name === "linger" ? "ms" : ""}`;
    return `:${entries.map(flag).join("")}`;
  }
  const producers = producersOf(settings);
  if (producers.length > 0) {
    const keyed = entries.map(([name, value]) => [`kafka.producer.${PRODUCER_KEYS[name]}`, value]);
    return `:${assignments(producers, Object.fromEntries(keyed))}`;
  }
  const lines = entries.map(([name, value]) => `\n${PRODUCER_KEYS[name]} = ${value}`);
  return ` what the Java client and librdkafka call:${lines.join("")}`;
}
