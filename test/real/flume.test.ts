import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady } from "../support/test-shipper.js";
import { ROOT, workspace } from "../support/workspace.js";

const TUNED = readFileSync(join(ROOT, "scenarios/presets/flume/agent.conf"), "utf8");

test("one command starts Kafka and Flume, measures, and stores what a reader needs a year later", async () => {
  const space = workspace();
  const { code, record, stderr } = await space.run(
    {
      name: "whole",
      load: {
        files: 3,
        phases: [
          { name: "warm-up", rate: 200, duration: "2s", warmup: true },
          { name: "silence", rate: 0, duration: "300ms" },
          { name: "ramp", rate: { from: 0, to: 400 }, duration: "2s" },
        ],
      },
      pipeline: { use: "flume", javaOptions: "-Xmx256m -XX:+UseSerialGC" },
      kafka: { partitions: 2 },
      thresholds: ["p99 < 2s"],
    },
    ["--label", "why=a test"],
  );
  expect(code, stderr).toBe(0);
  expect(record).toMatchObject({
    formatVersion: 1,
    verdict: "pass",
    labels: { why: "a test" },
    findings: [],
    stages: { total: [{ name: "shipper" }, { name: "producing" }, { name: "delivery" }] },
    routes: { brokers: [{ broker: 1, lines: 400 }] },
    channelNeed: { lines: 4000 },
    total: { written: 400, delivered: 400, duplicates: 0 },
    phases: [{ written: 400 }, { written: 0, latencyMs: { p99: null } }, { written: 400 }],
    setup: {
      pipeline: [{ name: "flume", version: "1.11.0", javaOptions: ["-Xmx1g", "-Xmx256m", "-XX:+UseSerialGC"] }],
      kafka: { version: "4.4.0", partitions: 2, java: { version: expect.stringMatching(/^\d+/) } },
      versions: { node: process.versions.node },
      machine: { cores: expect.any(Number) },
    },
  });
  expect(space.filesIn(join("results/whole", record.id))["configs/flume/agent.conf"]).toMatch(
    /servers = 127\.0\.0\.1:\d+/,
  );
  expect(readdirSync(space.scratch)).toEqual([]);
});

test("a user's own agent runs by its own name, writes every codec as Java does, and leaves ~/.flume alone", async () => {
  const space = workspace();
  const codecs = ["gzip", "snappy", "lz4", "zstd"];
  const config = [
    "edge.sources = logs",
    `edge.channels = ${codecs.join(" ")}`,
    `edge.sinks = ${codecs.join(" ")}`,
    "edge.sources.logs.type = TAILDIR",
    `edge.sources.logs.channels = ${codecs.join(" ")}`,
    "edge.sources.logs.filegroups = all",
    "edge.sources.logs.filegroups.all = {{logDir}}/.*log",
    "edge.sources.logs.writePosInterval = 100",
    "edge.sources.logs.maxBackoffSleep = 100",
    ...codecs.flatMap((codec) => [
      `edge.channels.${codec}.type = memory`,
      `edge.channels.${codec}.capacity = 10000`,
      `edge.sinks.${codec}.type = org.apache.flume.sink.kafka.KafkaSink`,
      `edge.sinks.${codec}.channel = ${codec}`,
      `edge.sinks.${codec}.kafka.bootstrap.servers = {{brokers}}`,
      `edge.sinks.${codec}.kafka.topic = {{topic}}`,
      `edge.sinks.${codec}.kafka.producer.compression.type = ${codec}`,
    ]),
  ];
  space.write("edge.conf", `\ufeff${config.join("\r\n")}`);
  const hadState = existsSync(join(homedir(), ".flume"));
  const { record, stderr } = await space.run({
    load: {
      phases: [
        { rate: 1000, duration: "2s" },
        { rate: 0, duration: "1s" },
      ],
    },
    pipeline: { use: "flume", config: "edge.conf" },
    kafka: await sharedKafka(),
  });
  expect(record?.total, stderr).toMatchObject({ delivered: 2000, duplicates: 6000, damaged: 0 });
  expect(record.stages.total.map(({ name }) => name)).toEqual(["shipper", "producing", "delivery"]);
  expect(existsSync(join(homedir(), ".flume"))).toBe(hadState);
});

test.each([
  [
    "a batch above the transaction capacity",
    "agent.channels.memory.transactionCapacity = 10",
    /batch size|transaction capacity/i,
  ],
  ["a second sink with no channel", "agent.sinks = kafka spare\nagent.sinks.spare.type = null", /spare/],
  ["a setting that is not a number", "agent.sources.logs.batchSize = many", /many/],
  [
    "an exec source whose program is missing",
    "agent.sources.logs.type = exec\nagent.sources.logs.command = tial -F {{logDir}}/app-0.log",
    /Cannot run program "tial"/,
    "sources.logs",
  ],
])("%s, which Flume drops while staying up, is quoted", async (_, line, message, allow = undefined) => {
  const space = workspace();
  space.write("agent.conf", `${TUNED}\n${line}\n`);
  const { code, stderr } = await space.run({
    load: steady(100, "1s"),
    pipeline: { use: "flume", config: "agent.conf", allow },
    kafka: await sharedKafka(),
  });
  expect([code, stderr]).toEqual([4, expect.stringContaining("refused part of its config")]);
  expect(stderr).toMatch(message);
});
