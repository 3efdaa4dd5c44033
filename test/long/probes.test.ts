import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { Kafka, logLevel } from "kafkajs";
import { expect, onTestFinished, test, vi } from "vitest";
import { findJava } from "#dist/stack/java.js";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const timelineOf = (space) =>
  Object.entries(space.filesIn("results"))
    .find(([name]) => name.endsWith("timeline.jsonl"))[1]
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function script(space, name, text) {
  const path = space.write(name, `#!/bin/sh\n${text}\n`);
  chmodSync(path, 0o755);
  return path;
}

test("Flume and our broker are probed unasked, through a restart, by agents that only their owner can read", async () => {
  const space = workspace();
  const run = space.startRun({
    load: {
      phases: [
        { name: "before", rate: 2000, duration: "4s" },
        { name: "after", rate: 2000, duration: "1s" },
      ],
    },
    pipeline: { use: "flume", javaOptions: ["-XX:+UseSerialGC", "-Xmn4m"] },
    kafka: { roundTrip: "20ms" },
    faults: [{ at: "4s", target: "pipeline", do: "kill", for: "100ms" }],
    thresholds: ["lost <= 100%"],
    drain: { quiet: "1s" },
  });
  await run.untilSaid(/before/);
  const config = readdirSync(space.scratch, { recursive: true }).find((path) =>
    /flume.*jolokia\.properties/.test(path),
  );
  const { host, port, user, password } = Object.fromEntries(
    readFileSync(join(space.scratch, config), "utf8")
      .split("\n")
      .map((line) => line.split("=")),
  );
  const ask = async (login, request) => {
    const headers = { authorization: `Basic ${btoa(login)}` };
    const response = await fetch(`http://127.0.0.1:${port}/jolokia/`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
    });
    return response.ok ? (await response.json()).status : response.status;
  };
  const [mbean, login] = ["java.lang:type=Memory", `${user}:${password}`];
  const statuses = await Promise.all([
    ask(login, { type: "read", mbean, attribute: "Verbose" }),
    ask(`${user}:`, { type: "read", mbean, attribute: "Verbose" }),
    ask(login, { type: "write", mbean, attribute: "Verbose", value: true }),
    ask(login, { type: "exec", mbean, operation: "gc" }),
  ]);
  expect([host, ...statuses]).toEqual(["127.0.0.1", 200, 401, 403, 403]);

  const { record, stderr } = await run.done;
  const { probes } = record.phases[0];
  expect(probes, stderr).toMatchObject({ channelCapacity: 100_000, fullGcPerMinute: expect.any(Number) });
  const positive = [
    "gcPause",
    "gcPerMinute",
    "heapAfterGc",
    "harnessCpu",
    "sourceAccepted",
    "producerLatency",
    "brokerIdle",
  ];
  const ofLinux = process.platform === "linux" ? ["cpuPerMillion", "memory", "openFiles", "brokerCpu"] : [];
  expect([...positive, ...ofLinux].filter((name) => !(probes[name] > 0))).toEqual([]);
  expect(probes.brokerLocal).toBeGreaterThanOrEqual(0);
  expect(probes.roundTrip).toBeGreaterThan(19);
  expect(record.total.probes).toEqual(record.repeats[0].total.probes);

  const timeline = timelineOf(space);
  const { atUs: restartUs } = timeline.find(({ name }) => name?.startsWith("end of"));
  const pauses = timeline.filter(({ kind, broker }) => kind === "pause" && !broker);
  expect([pauses.some(({ atUs }) => atUs < restartUs), pauses.some(({ atUs }) => atUs > restartUs)]).toEqual([
    true,
    true,
  ]);
  expect(JSON.stringify(record.setup)).not.toMatch(/jolokia|Xlog/);
  expect(JSON.stringify(space.filesIn("results")) + stderr).not.toContain(password);
});

test("a group and an endpoint are judged, and probes that hang or lack their agent are only missing", async () => {
  const space = workspace();
  const kafka = await sharedKafka();
  const group = `stuck.${kafka.topic}`;
  const client = new Kafka({
    brokers: [kafka.brokers],
    logLevel: logLevel.NOTHING,
    retry: { initialRetryTime: 50, retries: 12 },
  });
  const consumer = client.consumer({ groupId: group, maxWaitTimeInMs: 50 });
  await consumer.subscribe({ topics: [kafka.topic] });
  await consumer.run({ autoCommit: false, eachMessage: async () => {} });
  // On a new broker it joins only at a later try, once there is a coordinator.
  const admin = client.admin();
  await vi.waitFor(async () => {
    await consumer.commitOffsets([{ topic: kafka.topic, partition: 0, offset: "0" }]);
    const [{ partitions }] = await admin.fetchOffsets({ groupId: group, topics: [kafka.topic] });
    expect(partitions[0].offset).toBe("0");
  }, 60_000);
  await Promise.all([consumer.disconnect(), admin.disconnect()]);
  const server = createServer((request, response) => request.url === "/metrics" && response.end("queue_size 42\n"));
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  script(space, "bin/mvn", "exit 1");

  const { record, stderr } = await space.run(
    {
      load: steady(200, "3s"),
      pipeline: { ...testShipper(), javaOptions: "-Xmx64m" },
      kafka,
      probes: {
        groups: [group, "nobody"],
        endpoints: [
          { prometheus: `${url}/metrics`, read: { queue: "queue_size" } },
          { json: `${url}/hangs?token=hunter22`, read: { never: "/a" } },
        ],
      },
      thresholds: ["custom:queue < 50", `groupCatchUp:${group} < 1s`, "custom:never < 1"],
    },
    [],
    { PATH: join(space.dir, "bin") + delimiter + process.env.PATH, TAILMARK_CACHE: join(space.dir, "cache") },
  );
  expect(record?.total, stderr).toMatchObject({ delivered: 600, probes: { "custom:queue": 42 } });
  expect(record.total.probes.groupLag, stderr).toBeGreaterThan(200);
  expect(record.total.probes.groupCatchUp).toBeGreaterThan(1.5);
  expect(record.thresholds.map(({ actual }) => actual)).toEqual(["42", expect.stringMatching(/ s$/), "missing"]);
  expect(record.verdict).not.toBe("pass");
  const missing = Object.fromEntries(record.repeats[0].probes.missing.map(({ probe, cause }) => [probe, cause]));
  expect(missing).toMatchObject({
    "JMX metrics of node": expect.stringContaining("could not be fetched"),
    'lag of the group "nobody"': expect.stringContaining("committed no offset"),
    [`${url}/hangs`]: expect.stringContaining("did not answer"),
  });
  expect(JSON.stringify(space.filesIn("results")) + stderr).not.toContain("hunter22");
});

test("a start script that keeps to a JDK of its own is refused", async () => {
  const space = workspace();
  const java = execFileSync("which", [(await findJava()).program], { encoding: "utf8" }).trim();
  script(space, "jdk-99/bin/java", "echo 'java.version = 99.0.1\njava.vendor = Later' >&2");
  space.write(
    "Idle.java",
    `class Idle { public static void main(String[] a) throws Exception { System.out.println("up"); Thread.sleep(300000); } }`,
  );
  const start = script(
    space,
    "start.sh",
    `"${java}" Idle.java >out &\nuntil grep -qx up out; do sleep 0.1; done\nexec "$@"`,
  );
  const { code, stderr } = await space.run({
    load: steady(100, "1s"),
    pipeline: { command: [start, ...testShipper().command], java: "jdk-99" },
    kafka: await sharedKafka(),
  });
  expect(stderr).toMatch(/pipeline.java asks for JDK 99.0.1 \(Later\), but start.sh runs on \d/);
  expect(code).toBe(2);
});
