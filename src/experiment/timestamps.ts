import { type FlumePart, partsOf, producersOf, type Settings } from "../analysis/findings/settings.js";
import type { Witnesses } from "../measure/stages.js";
import type { Plan } from "../scenario/plan.js";
import { isExternal } from "../scenario/plan-pipeline.js";

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|::1)$/i;

/** What the timestamps in this pipeline's records mean, and whose clocks they are from. */
export function witnessesOf({ pipeline, kafka, workload }: Plan, settings: Settings): Witnesses {
  const producers = producersOf(settings);
  const stampsOnSend = producers.length > 0 && producers.every((part) => !part.settings.timestampHeader);
  return {
    stamp: settings.ownProducer ? "creation" : stampsOnSend ? "send" : "unknown",
    header: settings.flume.length === 0 ? undefined : headerOf(settings),
    sharesClock: {
      shipper: !workload.hosts && !pipeline.some(isExternal),
      broker: kafka.kind === "own" || kafka.access.brokers.every(({ host }) => THIS_MACHINE.test(host)),
    },
  };
}

function headerOf(settings: Settings): Witnesses["header"] {
  const sinks = producersOf(settings).filter(({ kind }) => kind === "sinks");
  if (sinks.length === 0) return undefined;
  const sources = partsOf(settings, "sources");
  const isRelay = ({ type }: FlumePart): boolean => type === "avro" || type === "thrift";
  const copied = (header: string): boolean => sinks.every((sink) => sink.settings[`header.${header}`]);
  const stamping = sources.filter((source) => stampedHeaders(source).some(copied));
  if (stamping.length > 0 && !stamping.some(isRelay)) return { isReadTime: true };
  const [source] = sources;
  if (!source || stamping.length > 0) {
    return { isReadTime: false, cause: "A later tier sets the timestamp header, so it is not the time of reading." };
  }
  const key = `${sinks[0]!.prefix}.header.timestamp = timestamp`;
  return {
    isReadTime: false,
    cause: `It needs a timestamp interceptor on ${source.prefix}, and ${key} (Flume 1.11).`,
  };
}

/** One that keeps an existing header may pass on a time from upstream. */
function stampedHeaders({ interceptors, settings }: FlumePart): string[] {
  return interceptors
    .filter(
      ({ name, type }) =>
        type === "timestamp" && !/^true$/i.test(settings[`interceptors.${name}.preserveExisting`] ?? ""),
    )
    .map(({ name }) => settings[`interceptors.${name}.headerName`] ?? "timestamp");
}
