import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Cluster } from "#dist/kafka/cluster.js";
import { decodeFetch, encodeFetch } from "#dist/kafka/fetch.js";
import { Secrets } from "#dist/record/secrets.js";
import { startRig } from "#dist/run/rig.js";
import { loadPlan } from "#dist/scenario/compile.js";
import { KEY_PASSWORD, STORE_PASSWORD } from "../support/certificates.js";
import { loginFile, PASSWORD, SESSION_MS, securedCluster } from "../support/secured-cluster.js";
import { startup } from "../support/startup.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { CLIENT_SECRET, tokenFile, tokenFor, tokenIssuer } from "../support/token-issuer.js";
import { workspace } from "../support/workspace.js";

let kafka: Awaited<ReturnType<typeof securedCluster>>;
let topic: string;
beforeAll(async () => {
  kafka = await securedCluster(1);
  topic = await kafka.topic();
  copyFileSync(join(kafka.dir, "trust.p12"), join(kafka.dir, "really-pkcs12.jks"));
});
afterAll(() => kafka?.[Symbol.asyncDispose]());

/** The file lies beside the certificates, and names them by relative paths. */
function planFor(properties, name = topic) {
  const path = join(kafka.dir, "client.properties");
  writeFileSync(path, properties);
  const scenario = { load: steady(10, "1s"), pipeline: testShipper(), kafka: { properties: path, topic: name } };
  return loadPlan(workspace().write("scenario.yaml", scenario));
}

async function enter(properties, name = topic) {
  await using rig = await startRig(planFor(properties, name), startup);
  return rig.setup;
}

const at = (listener, protocol) => `bootstrap.servers=${kafka.address(listener)}\nsecurity.protocol=${protocol}\n`;
const trust = (file) => `ssl.truststore.location=${file}\nssl.truststore.password=${STORE_PASSWORD}\n`;
const keys = (file) => `ssl.keystore.location=${file}\nssl.keystore.password=${STORE_PASSWORD}\n`;
const mutual = (rest) => `${at("MUTUAL", "SSL")}ssl.ca.location=ca.pem\n${rest}`;
const keyPassword = `ssl.key.password=${KEY_PASSWORD}\n`;
const continued = (name) => kafka.pem[name].trim().replaceAll(/\r?\n/g, " \\\n  ");
const oneLine = (name) => kafka.pem[name].replaceAll(/\r?\n/g, "\\n");
const jaas = (mechanism, password = JSON.stringify(PASSWORD).replaceAll("\\", "\\\\")) =>
  `sasl.mechanism=${mechanism}\nsasl.jaas.config=a.LoginModule required \\\n  username='reader' \\\n  password=${password};\n`;

describe("a user with only Read and Describe gets in with", () => {
  test.each([
    ["PLAIN without TLS", () => at("CLEARLOGIN", "SASL_PLAINTEXT") + jaas("PLAIN")],
    ["PLAIN and a JKS trust store", () => at("LOGIN", "SASL_SSL") + trust("trust.jks") + jaas("PLAIN")],
    [
      "SCRAM-SHA-256 and a PKCS12 store named .jks",
      () => at("LOGIN", "SASL_SSL") + trust("really-pkcs12.jks") + jaas("SCRAM-SHA-256"),
    ],
    ["SCRAM-SHA-512 in librdkafka's words", () => loginFile(kafka)],
    ["a folder of authorities", () => loginFile(kafka).replace("/ca.pem", "")],
    [
      "a JKS key store whose key has its own password",
      () => at("MUTUAL", "SSL") + trust("trust.jks") + keys("client.jks") + keyPassword,
    ],
    ["a PKCS12 key store with an EC key", () => mutual(keys("client-ec.p12"))],
    ["a PKCS12 key store from Java 8", () => mutual(keys("client-java8.p12"))],
    [
      "a PEM key store with an encrypted key",
      () => mutual(`ssl.keystore.type=PEM\nssl.keystore.location=client.pem\n${keyPassword}`),
    ],
    ["PEM files", () => mutual("ssl.certificate.location=client.crt\nssl.key.location=client.key")],
    [
      "a key encrypted the old way",
      () => mutual(`ssl.certificate.location=client.crt\nssl.key.location=client-pkcs1.key\n${keyPassword}`),
    ],
    [
      "PEM inline, for Java",
      () =>
        `${at("MUTUAL", "SSL")}ssl.truststore.certificates=${continued("ca.pem")}\nssl.keystore.certificate.chain=${continued("client.crt")}\nssl.keystore.key=${continued("client-pkcs8.key")}\n${keyPassword}`,
    ],
    [
      "PEM inline, for librdkafka",
      () =>
        `${at("MUTUAL", "ssl")}ssl.ca.pem=${oneLine("ca.pem")}\nssl.certificate.pem=${oneLine("client.crt")}\nssl.key.pem=${oneLine("client.key")}`,
    ],
    [
      "the host name check turned off",
      () => `${loginFile(kafka).replace("127.0.0.1", "localhost")}ssl.endpoint.identification.algorithm=none`,
    ],
    [
      "a broker that is down among the first",
      async () => loginFile(kafka).replace("=", `=127.0.0.1:${await getPort()},`),
    ],
    [
      "a password from the environment",
      () => {
        vi.stubEnv("BENCH_LOGIN", PASSWORD);
        return at("CLEARLOGIN", "SASL_PLAINTEXT") + jaas("PLAIN", `"\${env:BENCH_LOGIN}"`);
      },
    ],
    [
      "a token in a file",
      () => {
        writeFileSync(join(kafka.dir, "token"), `${tokenFor(60)}\n`);
        return tokenFile(kafka, `file://${kafka.dir}/token`);
      },
    ],
  ])("%s", async (_, properties) => {
    expect(await enter(await properties())).toMatchObject({ started: false, nodes: 1, partitions: 1 });
  });

  test("OAUTHBEARER, asking once for all its connections", async () => {
    const issuer = await tokenIssuer(kafka.pem);
    await enter(`${at("LOGIN", "SASL_SSL")}${trust("trust.p12")}sasl.mechanism=OAUTHBEARER
sasl.oauthbearer.token.endpoint.url=${issuer.url}
sasl.jaas.config=a.OAuthBearerLoginModule required clientId="bench" clientSecret="${CLIENT_SECRET}" scope="logs read" \\
  extension_cluster="one" ssl.truststore.location="ca.pem";`);
    expect(issuer.requests).toEqual(["grant_type=client_credentials&scope=logs+read"]);
  });
});

describe("a mistake is named with its remedy, and without a secret", () => {
  const wrong = { password: "wr0ng-s3cret" };
  const plain = (listener) => at(listener, "PLAINTEXT");
  test.each([
    ["a wrong SCRAM password", () => loginFile(kafka, wrong), /refused the user name or password.*\nCheck both/],
    [
      "a wrong PLAIN password",
      () => loginFile(kafka, { ...wrong, mechanism: "PLAIN" }),
      /refused the user name or password/,
    ],
    [
      "a wrong mechanism",
      () => at("CLEARLOGIN", "SASL_PLAINTEXT") + jaas("SCRAM-SHA-256"),
      /does not offer .* SCRAM-SHA-256.\n.*offers: PLAIN/,
    ],
    ["no login", () => plain("CLEARLOGIN"), /wants a SASL login, with PLAIN.\n.*=SASL_PLAINTEXT/],
    [
      "no login over TLS",
      () => at("LOGIN", "SSL") + trust("ca.pem"),
      /wants a SASL login, with .*SCRAM.*\n.*=SASL_SSL/,
    ],
    ["a login that nobody wants", () => at("PLAINTEXT", "SASL_PLAINTEXT") + jaas("PLAIN"), /takes no SASL login/],
    ["TLS to a plaintext port", () => at("PLAINTEXT", "SSL"), /does not speak TLS.*\n.*=PLAINTEXT/],
    ["plaintext to a TLS port", () => at("LOGIN", "SASL_PLAINTEXT") + jaas("PLAIN"), /speaks TLS.*\n.*=SASL_SSL/],
    ["plaintext to a mutual TLS port", () => plain("MUTUAL"), /speaks TLS.*\n.*=SSL/],
    ["an untrusted certificate", () => at("MUTUAL", "SSL"), /is not trusted.*\n.*ssl.truststore.location/],
    [
      "an untrusted certificate with no host check",
      () => `${at("MUTUAL", "SSL")}ssl.endpoint.identification.algorithm=`,
      /is not trusted/,
    ],
    [
      "another host's certificate",
      () => loginFile(kafka).replace("127.0.0.1", "localhost"),
      /is for IP Address:127.0.0.1, not for localhost/,
    ],
    ["no client certificate", () => mutual(""), /wants a client certificate.\n.*ssl.keystore.location/],
    ["an unknown client certificate", () => mutual(keys("stranger.p12")), /refused the client certificate/],
    [
      "a wrong JKS password",
      () => at("MUTUAL", "SSL") + trust("trust.jks").replace("st0re", "wr0ng"),
      /ssl.truststore.location cannot be used: its password is wrong/,
    ],
    [
      "a wrong PKCS12 password",
      () => mutual(keys("client-ec.p12").replace("st0re", "wr0ng")),
      /ssl.keystore.location cannot be used: its password is wrong/,
    ],
    ["a missing key password", () => mutual(keys("client.jks")), /Check ssl.key.password/],
    [
      "another key's certificate",
      () => mutual("ssl.certificate.location=ca.pem\nssl.key.location=client.key"),
      /belongs to none of the certificates/,
    ],
    [
      "an address that is advertised but closed",
      () => plain("ELSEWHERE"),
      /advertises a leader .*nothing listens there.\n.*advertised.listeners/,
    ],
    [
      "a closed port",
      async () => `bootstrap.servers=127.0.0.1:${await getPort()}`,
      /Cannot reach Kafka at .*nothing listens there/,
    ],
    [
      "a wrong client secret",
      async () => tokenFile(kafka, (await tokenIssuer(kafka.pem)).url, wrong.password),
      /gave no token, but status 401, invalid_client/,
    ],
    [
      "an expired token",
      async () => tokenFile(kafka, (await tokenIssuer(kafka.pem, { lifeSeconds: -60 })).url),
      /refused the OAuth token.*invalid_token/,
    ],
  ])("%s", async (_, properties, expected) => {
    const { message } = await enter(await properties()).catch((error) => error);
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/s3cret|pa55|MII/);
    expect(new Secrets().mask(message)).toBe(message);
  });

  test("a missing permission, and a missing topic", async () => {
    await kafka.grant("absent", ["DESCRIBE"]);
    await expect(enter(loginFile(kafka), await kafka.topic([]))).rejects.toThrow(/to Describe the topic/);
    await expect(enter(loginFile(kafka), "absent")).rejects.toThrow(/has no topic "absent"/);
  });

  test("a missing Read ends tailmark run before the pipeline starts", async () => {
    const { write, run, dir, filesIn } = workspace();
    write("client.properties", loginFile(kafka));
    const { code, stderr } = await run({
      load: steady(10, "1s"),
      pipeline: testShipper({ pidFile: join(dir, "started") }),
      kafka: { properties: "client.properties", topic: await kafka.topic(["DESCRIBE"]) },
    });
    expect([code, stderr]).toEqual([4, expect.stringMatching(/^Kafka does not allow this user to Read the topic/)]);
    expect(Object.keys(filesIn(".")).sort()).toEqual(["client.properties", "scenario.yaml"]);
  });
});

test("exchanges under way keep their order, on one connection, while its session is renewed", async () => {
  const { access } = planFor(loginFile(kafka)).kafka;
  using cluster = new Cluster(access);
  using link = await cluster.connect(access.brokers[0]);
  const [asked, answered] = [[], []];
  const untilMs = performance.now() + 1.7 * SESSION_MS;
  // No such partition, so the broker answers at once, and names it.
  const keepAsking = async () => {
    while (performance.now() < untilMs) {
      const partition = asked.push(asked.length + 1);
      await link.exchange(encodeFetch(topic, [{ partition, offset: 0 }], 0), (frame) =>
        answered.push(decodeFetch(frame).partitions[0].partition),
      );
      if (partition % 7 === 0) await link.call("metadata", { topics: [], allowAutoTopicCreation: false });
      await sleep(partition % 3);
    }
  };
  await Promise.all(Array.from({ length: 5 }, keepAsking));
  expect(answered).toEqual(asked);
  expect(link.heldUs).toBeGreaterThan(0);
});
