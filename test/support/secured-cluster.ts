import { createHash, pbkdf2Sync, randomUUID } from "node:crypto";
import { dirname, join } from "node:path";
import getPort from "get-port";
import {
  AclOperationTypes,
  AclPermissionTypes,
  AclResourceTypes,
  Kafka,
  logLevel,
  ResourcePatternTypes,
} from "kafkajs";
import Encoder from "kafkajs/src/protocol/encoder.js";
import { expect, vi } from "vitest";
import { formatAddress } from "#dist/kafka/access.js";
import { Cluster } from "#dist/kafka/cluster.js";
import { REQUEST_HEADER_BYTES, writeRequestHeader } from "#dist/kafka/link.js";
import { accessThrough, newClusterId, placeNodes, untilServing } from "#dist/stack/broker.js";
import { fetchKafka, formatNode } from "#dist/stack/broker-java.js";
import { nodeSettings } from "#dist/stack/broker-settings.js";
import { createScratch } from "#dist/stack/scratch.js";
import { startService } from "#dist/stack/service.js";
import { makeCertificates } from "./certificates.js";
import { startup } from "./startup.js";

/** With all that a properties file or JAAS could trip on. */
export const PASSWORD = 'pa55 w"o\\rd;#=é';
export const SESSION_MS = 1500;

const PROTOCOLS = {
  PLAINTEXT: "PLAINTEXT",
  LOGIN: "SASL_SSL",
  CLEARLOGIN: "SASL_PLAINTEXT",
  MUTUAL: "SSL",
  ELSEWHERE: "PLAINTEXT",
};
const MODULES = "org.apache.kafka.common.security";

function securitySettings(dir) {
  const scram = `${MODULES}.scram.ScramLoginModule required;`;
  const plain = `${MODULES}.plain.PlainLoginModule required user_reader=${JSON.stringify(PASSWORD)};`;
  return {
    "listener.security.protocol.map": Object.entries({ ...PROTOCOLS, CONTROLLER: "PLAINTEXT" })
      .map((pair) => pair.join(":"))
      .join(),
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "super.users": "User:ANONYMOUS",
    "ssl.principal.mapping.rules": "RULE:^CN=.*$/reader/",
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": join(dir, "broker.pem"),
    "ssl.truststore.type": "PEM",
    "ssl.truststore.location": join(dir, "ca.pem"),
    "listener.name.mutual.ssl.client.auth": "required",
    "connections.max.reauth.ms": String(SESSION_MS),
    "listener.name.login.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
    "listener.name.login.plain.sasl.jaas.config": plain,
    "listener.name.login.scram-sha-256.sasl.jaas.config": scram,
    "listener.name.login.scram-sha-512.sasl.jaas.config": scram,
    "listener.name.login.oauthbearer.sasl.jaas.config": `${MODULES}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";`,
    "listener.name.clearlogin.sasl.enabled.mechanisms": "PLAIN",
    "listener.name.clearlogin.plain.sasl.jaas.config": plain,
    "auto.leader.rebalance.enable": "false",
    "quota.window.num": "2",
  };
}

/**
 * Somebody else's cluster. Its PLAINTEXT listener is the administrator's, and ELSEWHERE advertises a closed port. The
 * user "reader" can log in in every way, and may do only what `topic` grants.
 */
export async function securedCluster(count) {
  await using starting = new AsyncDisposableStack();
  const { dir } = starting.use(createScratch());
  const kafka = await fetchKafka("4.4.0", startup);
  const places = await placeNodes(count, Object.keys(PROTOCOLS), dir);
  for (const { listeners } of places) {
    listeners.ELSEWHERE.advertised = { host: "127.0.0.1", port: await getPort({ host: "127.0.0.1" }) };
  }
  const [clusterId, spec] = [newClusterId(), { replicas: count, config: securitySettings(dir) }];
  const [pem, ...launches] = await Promise.all([
    makeCertificates(dir),
    ...places.map((place) =>
      formatNode(kafka, clusterId, nodeSettings(place, places, spec), dirname(place.dataDir), startup.signal),
    ),
  ]);
  const nodes = [];
  const start = async (id, stopGraceMs = 0) => {
    nodes[id - 1] = { id, service: await startService({ ...launches[id - 1], stopGraceMs }) };
  };
  starting.defer(() => Promise.all(nodes.map(({ service }) => service[Symbol.asyncDispose]())));
  // Only the last node is ever stopped in good order, which takes time.
  for (const { id } of places) await start(id, id === count && count > 1 ? 30_000 : 0);
  const open = accessThrough("PLAINTEXT", places);
  await untilServing(nodes, open, startup.signal);

  const cluster = starting.use(new Cluster(open));
  const client = new Kafka({ brokers: open.brokers.map(formatAddress), logLevel: logLevel.NOTHING });
  const admin = client.admin();
  starting.defer(() => admin.disconnect());

  /** For the requests that kafkajs lacks. Returns the response's body. */
  async function request(apiKey, body) {
    const frame = Buffer.concat([Buffer.alloc(REQUEST_HEADER_BYTES), body.buffer]);
    writeRequestHeader(frame, apiKey, 0);
    using link = await cluster.connect(open.brokers[0]);
    return await link.exchange(frame, (response) => Buffer.from(response.subarray(8)));
  }

  async function setPassword(user, password, bits = 512) {
    const salt = Buffer.from(randomUUID());
    const salted = pbkdf2Sync(password, salt, 4096, createHash(`sha${bits}`).digest().length, `sha${bits}`);
    // AlterUserScramCredentials: no tags, no deletions, one upsertion.
    const body = new Encoder().writeBuffer(Buffer.from([0, 1, 2])).writeUVarIntString(user);
    body
      .writeInt8(bits / 256)
      .writeInt32(4096)
      .writeUVarIntBytes(salt)
      .writeUVarIntBytes(salted)
      .writeInt16(0);
    expect((await request(51, body)).readInt16BE(7 + user.length)).toBe(0);
  }

  async function setQuota(user, key, value) {
    // AlterClientQuotas: one entity with one setting.
    const body = new Encoder().writeInt32(1).writeInt32(1).writeString("user").writeString(user).writeInt32(1);
    body.writeString(key).writeDouble(value).writeInt16(0);
    expect((await request(49, body)).readInt16BE(8)).toBe(0);
  }

  const aclsFor = (name, grants, user) =>
    grants.map((grant) => ({
      resourceType: AclResourceTypes.TOPIC,
      resourceName: name,
      resourcePatternType: ResourcePatternTypes.LITERAL,
      principal: `User:${user}`,
      host: "*",
      operation: AclOperationTypes[grant],
      permissionType: AclPermissionTypes.ALLOW,
    }));
  /** kafkajs sends administration to the node that metadata calls the controller, which under KRaft is any. */
  const administer = (work) => vi.waitFor(() => work(admin), { timeout: 30_000, interval: 200 });
  const grant = (name, grants, user = "reader") =>
    administer(() => admin.createAcls({ acl: aclsFor(name, grants, user) }));

  /** Grants come first, so that every node that serves the topic knows of them. */
  async function topic(grants = ["READ", "DESCRIBE"], user = "reader") {
    const name = `logs-${randomUUID()}`;
    if (grants.length > 0) await grant(name, grants, user);
    await cluster.createTopic({ name, partitions: count, replicas: count, config: {} });
    return name;
  }

  await setPassword("reader", PASSWORD, 256);
  await setPassword("reader", PASSWORD, 512);
  const owned = starting.move();
  return {
    dir,
    pem,
    cluster,
    administer,
    topic,
    grant,
    revoke: (name) => administer(() => admin.deleteAcls({ filters: aclsFor(name, ["READ"], "reader") })),
    setPassword,
    setQuota,
    address: (listener) => places.map(({ listeners }) => formatAddress(listeners[listener].bind)).join(),
    /** Hands each partition to its next replica, and returns once all have moved. */
    async moveLeaders(name) {
      const leaders = async () => (await cluster.describe(name)).partitions.map(({ leader }) => leader?.port);
      const before = await leaders();
      const partitionAssignment = before.map((port, partition) => {
        const at = open.brokers.findIndex((broker) => broker.port === port);
        return { partition, replicas: places.map((_, step) => ((at + 1 + step) % count) + 1) };
      });
      await administer(() => admin.alterPartitionReassignments({ topics: [{ topic: name, partitionAssignment }] }));
      await administer(async () => {
        // ElectLeaders: the preferred one, for every partition.
        await request(43, new Encoder().writeInt32(-1).writeInt32(10_000));
        expect((await leaders()).filter((port, partition) => port === before[partition])).toEqual([]);
      });
    },
    async restartLast() {
      await nodes[count - 1].service[Symbol.asyncDispose]();
      await start(count);
      await untilServing(nodes, open, startup.signal);
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

/** A login as librdkafka's users write it. */
export function loginFile(
  { dir, address },
  { user = "reader", password = PASSWORD, mechanism = "SCRAM-SHA-512" } = {},
) {
  return `bootstrap.servers=${address("LOGIN")}
security.protocol=sasl_ssl
ssl.ca.location=${dir}/ca.pem
sasl.mechanisms=${mechanism}
sasl.username=${user}
sasl.password=${password}
`;
}
