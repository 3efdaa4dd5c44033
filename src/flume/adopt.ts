import { adoptInputs, adoptState } from "./adopt-files.js";
import { adoptKafka } from "./adopt-kafka.js";
import { adoptNetwork } from "./adopt-network.js";
import type { Adoption, Bench } from "./adoption.js";
import type { Change } from "./agent.js";
import { remarkOnSteps } from "./events.js";

const ENDLESS = "makes up events of its own, as fast as it can.";
const ALWAYS_OPEN = "listens on every interface, where real senders could reach it.";
const HBASE = "writes to HBase.";

/** Shipped types that no setting makes safe. Each completes "sinks.NAME ...". */
const OUT_OF_REACH: Record<string, string> = {
  "sources.jms": "takes messages from a JMS server.",
  "sources.twitter": "reads from Twitter.",
  "sources.seq": ENDLESS,
  "sources.stress": ENDLESS,
  "sources.scribe": ALWAYS_OPEN,
  "sources.avrolegacy": ALWAYS_OPEN,
  "sources.thriftlegacy": "listens for Flume 0.9 agents.",
  "sinks.hdfs": "writes to HDFS.",
  "sinks.hive": "writes to Hive.",
  "sinks.hbase": HBASE,
  "sinks.hbase2": HBASE,
  "sinks.asynchbase": HBASE,
  "sinks.elasticsearch": "writes to Elasticsearch.",
  "sinks.morphline_solr": "writes to Solr.",
  "sinks.kudu": "writes to Kudu.",
  "sinks.kite": "writes to a Kite dataset.",
  "sinks.irc": "posts to an IRC server.",
  "configfilters.external": "runs a command to fill in a setting.",
  "configfilters.hadoop": "reads a Hadoop credential store.",
};

/** Points the agents of one pipeline, upstream first, at the benchmark's own files, folders, ports and topics. */
export function adopt(adoptions: Adoption[], bench: Bench): void {
  for (const adoption of adoptions) {
    adoptInputs(adoption, bench);
    adoptState(adoption);
    remarkOnSteps(adoption, bench);
  }
  adoptNetwork(adoptions);
  adoptKafka(adoptions, bench);
  for (const adoption of adoptions) {
    unlistIdleFilters(adoption);
    for (const component of adoption.agent.components.filter(({ isListed }) => isListed)) {
      const reason = component.type
        ? OUT_OF_REACH[`${component.kind}.${component.type}`]
        : `has the type ${component.get("type")}, which Flume does not ship, so Tailmark cannot tell what it touches.`;
      if (reason) adoption.refuse(component, reason);
    }
  }
}

/** Most config filters supply only passwords, which have gone by now. */
function unlistIdleFilters(adoption: Adoption): void {
  const text = adoption.agent.text().replace(/^\s*[#!].*/gm, "");
  for (const filter of adoption.all("configfilters")) {
    if (filter.type !== "env" && !text.includes(`\${${filter.name}[`)) filter.unlist();
  }
}

/** What was done to an agent, for the user to read before the load starts; nothing if it needed nothing. */
export function describeAdoption({ agent, remarks }: Adoption): string[] {
  const describe = ({ key, from, to }: Change): string =>
    to === undefined ? `${key} is removed` : `${key} = ${to}${from === undefined ? "" : `  (was ${from})`}`;
  const lines = [...agent.changes().map(describe), ...remarks];
  if (lines.length === 0) return [];
  return [[`Running a copy of ${agent.file.name}, agent "${agent.name}":`, ...lines].join("\n  ")];
}
