// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Flume's own references look like templates.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkFlumeConfig } from "../../src/experiment/check-config.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { loadPlan } from "../../src/scenario/compile.js";
import { flumeConfig, KAFKA_CHANNEL, KAFKA_SINK, KAFKA_SOURCE } from "../support/flume-config.js";
import { planOf } from "../support/plans.js";
import { ROOT, workspace } from "../support/workspace.js";

const brokers = { "kafka.bootstrap.servers": "one.invalid:9092,two.invalid:9092" };
const tail = { type: "TAILDIR", filegroups: "f", "filegroups.f": "/var/log/app.log" };
const memory = { type: "memory", capacity: 10000, transactionCapacity: 1000 };
const sink = { type: KAFKA_SINK, ...brokers, "kafka.topic": "out" };
const reader = { type: KAFKA_SOURCE, ...brokers, "kafka.topics": "in" };

const agent = ({ r = tail, c = memory, k = sink, ...more } = {}) =>
  flumeConfig({ sources: { r }, channels: { c }, sinks: { k }, ...more });
const findingsIn = (text, version) => checkFlumeConfig(workspace().write("agent.conf", text), version).findings;
const advice = (text, version) => findingsIn(text, version).flatMap(({ remedy }) => remedy.split("\n"));

const USUAL_ADVICE = agent({
  r: { ...tail, interval: 300, backoffSleep: 100, maxBatchCount: 20 },
  c: { type: "memory", capacity: 500000, transactionCapacity: 5000, byteCapacityBufferPercentage: 40 },
  k: { ...sink, batchSize: 50, "kafka.linger.ms": 3, "kafka.acks": 1 },
});

describe("ignored keys", () => {
  test("the usual tuning advice is told exactly which of its keys do nothing, with no Java", async () => {
    const space = workspace();
    space.write("flume.cfg", `\ufeff${USUAL_ADVICE.replaceAll("\n", "\r\n")}`);
    const { code, record } = await space.tailmark(["check", "flume.cfg", "--json"], { PATH: "", JAVA_HOME: "" });
    expect([code, record.verdict]).toEqual([1, "fail"]);
    expect(record.findings).toEqual([
      {
        id: "flume-ignored-keys",
        summary: "Flume 1.11 ignores 4 keys of flume.cfg.",
        evidence:
          "Without effect: a.sources.r.interval (line 6), a.sources.r.backoffSleep (line 7), " +
          "a.sinks.k.kafka.linger.ms (line 20), a.sinks.k.kafka.acks (line 21).",
        remedy: [
          "Rename a.sources.r.interval to backoffSleepIncrement.",
          "Rename a.sources.r.backoffSleep to maxBackoffSleep.",
          "Rename a.sinks.k.kafka.linger.ms to kafka.producer.linger.ms.",
          "Rename a.sinks.k.kafka.acks to kafka.producer.acks.",
        ].join("\n"),
      },
    ]);
  });

  const channel = { type: KAFKA_CHANNEL, ...brokers };
  const elsewhere = { ...reader, setTopicHeader: false };
  test.each([
    ["r", tail, "fileGroups.g", "to filegroups.g."],
    ["r", tail, "fileGroups", "the real key, filegroups, is set too"],
    ["r", tail, "bytesPerFile", "no such key"],
    ["r", tail, "constructor", "no such key"],
    ["r", tail, "batchsize", "to batchSize."],
    [
      "r",
      { ...tail, interceptors: "i", "interceptors.i.type": "host" },
      "interceptors.i.useIp",
      "interceptors.i.useIP",
    ],
    ["r", elsewhere, "kafka.auto.offset.reset", "to kafka.consumer.auto.offset.reset."],
    ["r", elsewhere, "kafka.consumer.enable.auto.commit", "always turns it off"],
    ["r", elsewhere, "kafka.consumer.linger.ms", "no such key"],
    ["c", memory, "keepAlive", "to keep-alive."],
    ["c", channel, "pollTimeout", "to kafka.pollTimeout."],
    ["k", sink, "kafka.batch.size", "to kafka.producer.batch.size."],
    ["k", sink, "producer.acks", "to kafka.producer.acks."],
    ["k", sink, "kafka.producer.lingerms", "to kafka.producer.linger.ms."],
    ["k", sink, "kafka.sasl.jaas.config", "to kafka.producer.sasl.jaas.config."],
    ["k", sink, "kafka.flumeBatchSize", "to flumeBatchSize."],
    ["k", sink, "kafka.batchSize", "to flumeBatchSize."],
    ["k", sink, "maxBatchSize", "to flumeBatchSize."],
    ["k", sink, "kafka.producer.compression.zstd.level", "client of Flume 1.11 is 2.7"],
    ["k", { ...sink, flumeBatchSize: 10 }, "batchSize", "flumeBatchSize overrules it"],
    ["k", { type: "avro" }, "batchSize", "to batch-size."],
    ["k", { type: "hdfs" }, "rollInterval", "to hdfs.rollInterval."],
  ])("slip %$ has its real key beside it", (name, settings, key, expected) => {
    const findings = findingsIn(agent({ [name]: { ...settings, [key]: "hunter2" } }));
    expect(findings.map(({ remedy }) => remedy)).toEqual([expect.stringContaining(expected)]);
    expect(findings[0].evidence).toContain(`.${name}.${key} (line `);
    expect(JSON.stringify(findings)).not.toContain("hunter2");
  });

  test("a slip in the name of the agent, the section or the component", () => {
    const slips = "b.sinks.k.flumeBatchSize = 5\na.source.r.batchSize = 5\na.sinks.kl.useFlumeEventFormat = true\n";
    expect(advice(agent() + slips)).toEqual([
      "Rename b.sinks.k.flumeBatchSize to a.sinks.k.flumeBatchSize.",
      "Rename a.source.r.batchSize to a.sources.r.batchSize.",
      "Rename a.sinks.kl.useFlumeEventFormat to a.sinks.k.useFlumeEventFormat.",
    ]);
  });

  test("each release is judged by its own keys, and one that is not known is refused", () => {
    const text = agent({ k: { ...sink, "header.a": "b", "kafka.producer.delivery.timeout.ms": 50000 } });
    expect(["1.9.0-cdh6.3.2", "1.10.1", "1.11.0"].map((version) => advice(text, version).length)).toEqual([2, 1, 0]);
    expect(() => findingsIn(text, "1.6.0")).toThrow("Choose from: 1.9, 1.10, 1.11");
  });

  test("plugins, what is switched off, variables and other agents raise no alarm", () => {
    const text = agent({
      r: {
        ...tail,
        interceptors: "i",
        "interceptors.i.type": "my.Own$Builder",
        "interceptors.i.any": 1,
        "headers.f.x": 1,
      },
      k: { ...sink, "kafka.producer.partitioner.class": "my.Own", "kafka.producer.any": 1, flumeBatchSize: "${N}" },
    });
    const rest = [
      "a.sinks.old.type = logger\na.sinks.old.any = 1",
      "a.sources.r.interceptors.off.type = host\na.sources.r.interceptors.off.useIP = true",
      "a.sinks.k.mine = x\na.sinks.k.topicHeader = ${a.sinks.k.mine}\nlog4j.appender.out.layout = x",
      flumeConfig({ sources: { r: { type: "my.Source", any: 1 } }, channels: { c: memory }, sinks: { k: sink } }, "b"),
    ];
    const { findings, steps } = checkFlumeConfig(workspace().write("agent.conf", text + rest.join("\n")));
    expect(findings).toEqual([]);
    expect(steps.map(({ detail }) => /The keys of (.*) are not/.exec(detail)[1])).toEqual([
      "sources.r.interceptors.i",
      "sources.r",
    ]);
  });
});

test("a batch must fit in a transaction, and a transaction in its channel, defaults included", () => {
  const [finding, ...others] = findingsIn(agent({ c: { type: "memory" }, k: { ...sink, batchSize: 101 } }));
  expect([finding.evidence, finding.remedy, others]).toEqual([
    "a.sinks.k.batchSize is 101, and a.channels.c.transactionCapacity is 100 by default.",
    "Raise a.channels.c.transactionCapacity and a.channels.c.capacity to at least 101, or set a.sinks.k.batchSize = 100.",
    [],
  ]);
  const ids = (parts) => findingsIn(agent(parts)).map(({ id }) => id);
  expect(ids({ r: { ...reader, setTopicHeader: false }, c: { type: "memory" } })).toEqual(["flume-batch-too-large"]);
  expect(ids({ c: { type: "memory", transactionCapacity: 1000 } })).toEqual(["flume-transaction-too-large"]);
  expect(ids({ r: { ...tail, batchSize: 10000 }, c: { type: "file" } })).toEqual([]);
  expect(ids({ r: { ...tail, batchSize: 99999 }, c: { type: KAFKA_CHANNEL, ...brokers } })).toEqual([]);
});

const stamp = (more) => ({
  ...reader,
  interceptors: "i",
  "interceptors.i.type": "static",
  "interceptors.i.key": "topic",
  "interceptors.i.value": "out",
  ...more,
});
const fixed = { ...sink, allowTopicOverride: false };
const far = { ...sink, "kafka.bootstrap.servers": "far.invalid:9092" };
test.each([
  ["the source's header", { r: reader }, "Set a.sinks.k.allowTopicOverride = false."],
  ["a static interceptor that keeps the header", { r: stamp() }, "allowTopicOverride"],
  ["another list of brokers", { r: reader, k: far }, "allowTopicOverride"],
  ["the sink's own topic", { r: reader, k: { ...fixed, "kafka.topic": "in" } }, "Set a.sinks.k.kafka.topic to"],
  ["a pattern", { r: { type: KAFKA_SOURCE, ...brokers, "kafka.topics.regex": "o.*" }, k: fixed }, "kafka.topic to"],
  ["no override", { r: reader, k: fixed }],
  ["another header", { r: { ...reader, topicHeader: "from" } }],
  ["a static interceptor that replaces the header", { r: stamp({ "interceptors.i.preserveExisting": false }) }],
  ["a plugin interceptor", { r: stamp({ "interceptors.i.type": "my.Own$Builder" }) }],
  ["a mirror", { r: reader, k: { ...far, "kafka.topic": "in" } }],
])("a Kafka source loops, or not, with %s", (_, parts, remedy) => {
  expect(advice(agent(parts))).toEqual(remedy ? [expect.stringContaining(remedy)] : []);
});

test("a sink group is flagged only when it balances over one place", () => {
  const grouped = (k, l, type) =>
    advice(agent({ sinks: { k, l }, sinkgroups: { g: { sinks: "k l", "processor.type": type } } }));
  const avro = (hostname) => ({ type: "avro", hostname, port: 4141 });
  expect(grouped(sink, sink, "load_balance")).toEqual([expect.stringContaining("Remove a.sinkgroups.")]);
  expect(grouped(sink, sink, "failover")).toEqual([]);
  expect(grouped(avro("x.invalid"), avro("y.invalid"), "load_balance")).toEqual([]);
});

test("a run's findings are of the config as written, and of the version in use", () => {
  const found = (text, version) =>
    planOf({ pipeline: { use: "flume", config: "prod.conf", version } }, { "prod.conf": text }).pipeline[0].findings;
  expect(found(USUAL_ADVICE, "1.9.0")).toMatchObject([{ summary: "Flume 1.9.0 ignores 4 keys of prod.conf." }]);
  expect(found(USUAL_ADVICE, "1.7.0")).toEqual([]);
  const looping = planOf(
    { load: { into: "kafka" }, pipeline: { use: "flume", config: "prod.conf" } },
    { "prod.conf": agent({ r: reader }) },
  );
  expect(looping.pipeline[0].findings).toMatchObject([{ id: "flume-topic-loop" }]);
});

test("every bundled config is clean", () => {
  const plans = [
    ...bundledScenarios().map((name) => loadPlan(name)),
    ...["1.9.0", "1.10.1"].map((version) => loadPlan("quickstart", [`pipeline.version=${version}`])),
  ];
  const checked = plans.flatMap(({ pipeline }) => pipeline.filter(({ findings }) => findings));
  expect(checked.length).toBeGreaterThan(15);
  expect(checked.flatMap(({ findings }) => findings)).toEqual([]);
  expect(checkFlumeConfig(join(ROOT, "docker/flume/agent.conf")).findings).toEqual([]);
});
