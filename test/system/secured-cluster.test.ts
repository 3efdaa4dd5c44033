import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { STORE_PASSWORD } from "../support/certificates.js";
import { loginFile, PASSWORD, securedCluster } from "../support/secured-cluster.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { CLIENT_SECRET, tokenFile, tokenIssuer } from "../support/token-issuer.js";
import { ROOT, workspace } from "../support/workspace.js";

let kafka: Awaited<ReturnType<typeof securedCluster>>;
beforeAll(async () => {
  kafka = await securedCluster(3);
  for (const user of ["writer", "rationed", "leaver"]) await kafka.setPassword(user, PASSWORD);
});
afterAll(() => kafka?.[Symbol.asyncDispose]());

const LOADING = /steady/;

/** The shipper has its own way in, as a user's has. */
function shipper() {
  return { command: testShipper().command.map((word) => (word === "{{brokers}}" ? kafka.address("PLAINTEXT") : word)) };
}

function start(properties, topic, load, more = { pipeline: shipper() }) {
  const space = workspace();
  space.write("client.properties", properties);
  const scenario = { load, kafka: { properties: "client.properties", topic }, drain: { quiet: "20s" }, ...more };
  return { ...space, ...space.startRun(scenario) };
}

test("a user with only Read and Describe measures three SASL_SSL nodes, and leaves no trace or secret", async () => {
  const stores = `ssl.truststore.location=${kafka.dir}/trust.jks\nssl.truststore.password=${STORE_PASSWORD}\n`;
  const jaas = `a.ScramLoginModule required username="reader" password=${JSON.stringify(PASSWORD).replaceAll("\\", "\\\\")};`;
  const properties = `bootstrap.servers=${kafka.address("LOGIN")}\nsecurity.protocol=SASL_SSL\n${stores}sasl.mechanism=SCRAM-SHA-512\nsasl.jaas.config=${jaas}\ngroup.id=theirs\n`;
  const topic = await kafka.topic();
  // A pipeline that prints the passwords, with nothing to say what they are.
  const chatty = [
    "sh",
    "-c",
    'printf "I know %s and %s." "$1" "$2"; shift 2; exec "$@"',
    "sh",
    PASSWORD,
    STORE_PASSWORD,
  ];
  const { done, filesIn } = start(properties, topic, steady(1000, "3s", { files: 6 }), {
    pipeline: { command: [...chatty, ...shipper().command] },
  });
  const { record, stdout, stderr } = await done;

  expect(record?.total, stderr).toMatchObject({ written: 3000, delivered: 3000, duplicates: 0 });
  expect(record.setup.kafka).toMatchObject({ started: false, nodes: 3, partitions: 3, replicas: 3 });
  const everything = [stdout, stderr, ...Object.values(filesIn("results"))].join("\n");
  expect(everything).toContain("I know *** and ***");
  expect(everything).not.toMatch(/pa55|s3cret|BEGIN/);
  expect(await kafka.administer((admin) => admin.listGroups())).toEqual({ groups: [] });
  expect(await kafka.administer((admin) => admin.listTopics())).toEqual([topic]);
});

test("a production Flume config gets into the cluster with the scenario's login, not its own, given a client for this JDK", async () => {
  const topic = await kafka.topic(["READ", "DESCRIBE", "WRITE"], "writer");
  const space = workspace();
  space.write("client.properties", loginFile(kafka, { user: "writer" }));
  const theirs =
    "agent.sinks.kafka.kafka.producer.security.protocol = SSL\nagent.sinks.kafka.kafka.producer.ssl.key.password = production-only";
  space.write(
    "agent.conf",
    `${readFileSync(join(ROOT, "docker/flume/agent.conf"), "utf8").replace("/var/log/app", space.dir).replace("kafka:19092", "127.0.0.1:1")}${theirs}\n`,
  );
  const runWith = (jars) =>
    space.run({
      load: steady(500, "1s"),
      pipeline: { use: "flume", config: "agent.conf", jars },
      kafka: { properties: "client.properties", topic },
      ready: { limit: "40s" },
    });
  const refused = await runWith(undefined);
  expect(refused).toMatchObject({ code: 4, stderr: expect.stringContaining("cannot log in with SASL on this JDK") });
  const remedy = /pipeline\.jars: (\S+)/.exec(refused.stderr)[1];
  const { record, stdout, stderr } = await runWith(remedy);
  expect(record?.setup.pipeline[0].jars, stderr).toEqual([remedy]);
  expect(record?.total, stderr).toMatchObject({ written: 500, delivered: 500 });
  expect([refused.stderr, stdout, stderr, ...Object.values(space.filesIn("results"))].join()).not.toMatch(
    /pa55|production-only|BEGIN/,
  );
});

test("a slow login counts as the reader's lag, and loses no line", async () => {
  const issuer = await tokenIssuer(kafka.pem, { lifeSeconds: 2, delayMs: 400 });
  const { done, filesIn } = start(tokenFile(kafka, issuer.url), await kafka.topic(), steady(500, "4s"));
  const { record, stderr } = await done;
  expect(record?.total, stderr).toMatchObject({ delivered: 2000, duplicates: 0 });
  expect(record.repeats[0].phases[0].harness.readerLagMs.max).toBeGreaterThan(300);
  expect(record.verdict).toBe("inconclusive");
  expect(Object.values(filesIn("results")).join()).not.toMatch(new RegExp(`${CLIENT_SECRET}|eyJ`));
});

test("fetches that a quota throttles count as the reader's lag, not as a slow pipeline", async () => {
  await kafka.setQuota("rationed", "consumer_byte_rate", 100_000);
  const topic = await kafka.topic(["READ", "DESCRIBE"], "rationed");
  const { done } = start(loginFile(kafka, { user: "rationed" }), topic, steady(800, "3s"), {
    pipeline: shipper(),
    thresholds: "p99 < 500ms",
  });
  const { code, record, stderr } = await done;
  expect(record?.total, stderr).toMatchObject({ delivered: 2400, duplicates: 0 });
  const { latencyMs, harness } = record.repeats[0].phases[0];
  expect(latencyMs.p99).toBeGreaterThan(1000);
  expect(harness.readerLagMs.p99).toBeGreaterThan(0.7 * latencyMs.p99);
  expect([code, record.verdict]).toEqual([3, "inconclusive"]);
});

test("a quota that throttles our own producer is named, and is not taken for a slow cluster", async () => {
  await kafka.setQuota("rationed", "producer_byte_rate", 50_000);
  const topic = await kafka.topic(["READ", "WRITE", "DESCRIBE"], "rationed");
  const load = steady(50, "1m", { into: "kafka", lineBytes: 4000 });
  const { code, stderr } = await start(loginFile(kafka, { user: "rationed" }), topic, load, {}).done;
  expect([code, stderr]).toEqual([4, expect.stringMatching(/quota throttles\s+Tailmark's\s+producer/)]);
});

test("credentials that stop working end the run with the cause", async () => {
  const issuer = await tokenIssuer(kafka.pem, { lifeSeconds: 2 });
  const topics = [await kafka.topic(["READ", "DESCRIBE"], "leaver"), await kafka.topic(), await kafka.topic()];
  const runs = [loginFile(kafka, { user: "leaver" }), loginFile(kafka), tokenFile(kafka, issuer.url)].map(
    (properties, index) => start(properties, topics[index], steady(50, "2m")),
  );
  await Promise.all(runs.map(({ untilSaid }) => untilSaid(LOADING)));
  issuer.isDown = true;
  await kafka.setPassword("leaver", "another");
  await kafka.revoke(topics[1]);
  const ended = await Promise.all(runs.map(({ done }) => done));
  expect(ended.map(({ code, record }) => [code, record?.repeats[0].ending.cause])).toEqual([
    [4, expect.stringContaining("refused the user name or password")],
    [4, expect.stringContaining("does not allow this user to Read")],
    [4, expect.stringMatching(/Cannot get a token from .*status 503/)],
  ]);
});

test("every line is counted once while leaders move and a node stops and comes back", async () => {
  const topic = await kafka.topic(["READ", "DESCRIBE", "WRITE"], "writer");
  // An idempotent producer, so that any duplicate is the reader's.
  const load = steady(1000, "20s", { into: "kafka", producer: { acks: "all" } });
  const { child, done, untilSaid } = start(loginFile(kafka, { user: "writer" }), topic, load, {});
  await untilSaid(LOADING);
  await kafka.moveLeaders(topic);
  await sleep(500);
  await kafka.moveLeaders(topic);
  expect(child.exitCode).toBeNull();
  await kafka.restartLast();
  await kafka.moveLeaders(topic);
  const { record, stderr } = await done;
  expect(record?.total, stderr).toMatchObject({ written: 20_000, delivered: 20_000, duplicates: 0, reordered: 0 });
  expect(record.repeats[0]).toMatchObject({ unreadOffsets: 0, ending: { kind: "drained" } });
});
