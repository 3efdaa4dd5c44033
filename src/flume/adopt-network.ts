import type { Adoption } from "./adoption.js";
import { type Component, words } from "./agent.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;
const OUR_PORT = /^\{\{port-[\w-]+\}\}$/;
const OUR_ENDPOINT = /^https?:\/\/(localhost|127\.0\.0\.1):\{\{port-[\w-]+\}\}(\/|$)/;

/** Certificates, tickets and address rules, none of which hold between two private processes on loopback. */
const SECURITY = /^(ssl|enableSSL|keystore.*|trust.*|kerberos|.*-(principal|keytab)|ipFilter.*)$/;

/** Each source that listens, with the keys of its address and its port. */
const LISTENERS: Record<string, [host: string, port: string]> = {
  avro: ["bind", "port"],
  thrift: ["bind", "port"],
  netcat: ["bind", "port"],
  netcatudp: ["bind", "port"],
  http: ["bind", "port"],
  syslogtcp: ["host", "port"],
  syslogudp: ["host", "port"],
  multiport_syslogtcp: ["host", "ports"],
};

/** Joins each Avro or Thrift sink to its source in a later agent, on a free loopback port, and moves other listeners. */
export function adoptNetwork(adoptions: Adoption[]): void {
  const portOf = (source: Component): string =>
    `port-${adoptions.findIndex(({ agent }) => agent === source.agent) + 1}-${source.slug}`;
  const joined = new Set<Component>();
  for (const [index, adoption] of adoptions.entries()) {
    const sinks = adoption.all("sinks", "avro", "thrift");
    const addresses = sinks.map((sink) => ({ sink, host: sink.get("hostname") ?? "", port: sink.get("port") ?? "" }));
    for (const { sink, host, port } of addresses) {
      // These reach the client as they are, and win over hostname and port. A balancing client needs two hosts.
      sink.remove(/^(hosts(\.|$)|client\.type$)/);
      if (OUR_PORT.test(port)) {
        if (!LOOPBACK.test(host)) sink.set("hostname", "127.0.0.1");
        continue;
      }
      // Tiers often use one port, so a sink's own agent is its peer only when the sink says so.
      const peers = adoptions
        .slice(LOOPBACK.test(host) ? index : index + 1)
        .flatMap((later) => later.all("sources", sink.type!))
        .filter((source) => source.get("port") === port);
      const hosts = [...new Set(addresses.filter((other) => other.port === port).map((other) => other.host))];
      const peer = peers[hosts.indexOf(host) % peers.length];
      if (!peer) {
        adoption.refuse(sink, `sends to ${host}:${port}. To measure that hop, list its agent after this one.`);
        continue;
      }
      joined.add(peer);
      sink.set("hostname", "127.0.0.1");
      sink.set("port", `{{${portOf(peer)}}}`);
      sink.remove(SECURITY);
    }
    for (const sink of adoption.all("sinks", "http").filter((each) => !OUR_ENDPOINT.test(each.get("endpoint") ?? ""))) {
      adoption.refuse(sink, "posts its events to a server.");
    }
  }
  for (const adoption of adoptions) {
    for (const source of adoption.all("sources", ...Object.keys(LISTENERS))) {
      const [hostKey, portKey] = LISTENERS[source.type!]!;
      const host = source.get(hostKey) ?? "0.0.0.0";
      const ports = words(source.get(portKey));
      const hasOurPorts = ports.length > 0 && ports.every((port) => OUR_PORT.test(port));
      if (!LOOPBACK.test(host) && !hasOurPorts && !joined.has(source)) {
        const where = /^(0\.0\.0\.0|::)$/.test(host) ? "every interface" : host;
        adoption.refuse(source, `listens on ${where}, port ${ports.join(" ")}, where real senders could reach it.`);
        continue;
      }
      if (!LOOPBACK.test(host) || joined.has(source)) source.set(hostKey, "127.0.0.1");
      if (hasOurPorts) continue;
      source.set(portKey, ports.map((_, at) => `{{${portOf(source)}${at > 0 ? `-${at + 1}` : ""}}}`).join(" "));
      source.remove(SECURITY);
    }
  }
}
