import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Access } from "#dist/kafka/access.js";
import { accessThrough, newClusterId, placeNodes, untilServing } from "#dist/stack/broker.js";
import { fetchKafka, formatNode } from "#dist/stack/broker-java.js";
import { DIRECT, nodeSettings } from "#dist/stack/broker-settings.js";
import { startService } from "#dist/stack/service.js";
import { startup, timed } from "./timed.js";

export interface TlsBroker extends AsyncDisposable {
  plain: Access;
  secure: Access;
  certificate: string;
}

/** One broker that serves the same topics with and without TLS. */
export async function startTlsBroker(dir: string): Promise<TlsBroker> {
  const [key, certificate] = [join(dir, "key.pem"), join(dir, "certificate.pem")];
  const subject = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1"];
  await timed(
    "openssl",
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    key,
    "-out",
    certificate,
    ...subject,
  );
  const pem = readFileSync(certificate, "utf8");
  const config = {
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SSL:SSL,CONTROLLER:PLAINTEXT",
    "ssl.keystore.type": "PEM",
    "ssl.keystore.key": readFileSync(key, "utf8"),
    "ssl.keystore.certificate.chain": pem,
  };
  const places = await placeNodes(1, [DIRECT, "SSL"], dir);
  const settings = nodeSettings(places[0]!, places, { replicas: 1, config });
  const kafka = await fetchKafka("4.4.0", startup);
  const launch = await formatNode(kafka, newClusterId(), settings, dirname(places[0]!.dataDir), startup.signal);
  const service = await startService(launch);
  const plain = accessThrough(DIRECT, places);
  await untilServing([{ id: 1, service }], plain, startup.signal);
  return {
    plain,
    secure: { ...accessThrough("SSL", places), tls: { ca: [pem], verifyChain: true, verifyHost: true } },
    certificate,
    [Symbol.asyncDispose]: () => service[Symbol.asyncDispose](),
  };
}
