// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Flume's own references look like templates.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dot-properties";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Agent } from "../../src/flume/agent.js";
import { bundledScenarios } from "../../src/scenario/bundled.js";
import { loadPlan } from "../../src/scenario/compile.js";
import { prepareProcess } from "../../src/stack/pipeline-process.js";
import { flumeConfig, KAFKA_CHANNEL, KAFKA_SINK, KAFKA_SOURCE } from "../support/flume-config.js";
import { planOf, settingsOf } from "../support/plans.js";
import { startup } from "../support/startup.js";
import { workspace } from "../support/workspace.js";

const tail = { type: "TAILDIR", filegroups: "f", "filegroups.f": "/prod/app.log" };
const kafka = { "kafka.bootstrap.servers": "prod.invalid:9092" };
const sink = { type: KAFKA_SINK, ...kafka, "kafka.topic": "prod-logs" };
const existing = { brokers: "test.invalid:9092", topic: "bench" };

const agent = (kinds = {}, name = "a") =>
  flumeConfig({ sources: { r: tail }, channels: { c: { type: "memory" } }, sinks: { k: sink }, ...kinds }, name);

function adopted(text, { pipeline, ...scenario } = {}) {
  const entry = { use: "flume", config: "prod.conf" };
  const entries = Array.isArray(pipeline) ? pipeline.map((each) => ({ ...entry, ...each })) : { ...entry, ...pipeline };
  return planOf({ ...scenario, pipeline: entries }, { "prod.conf": text }).pipeline;
}
const settings = (kinds, scenario) => settingsOf(adopted(agent(kinds), scenario)[0]);
const production = (values) => Object.values(values).filter((value) => /prod/.test(value));

describe("what is redirected", () => {
  test("files, positions, channel folders, brokers and topics, and nothing else", () => {
    const file = {
      type: "file",
      checkpointDir: "/prod/cp",
      backupCheckpointDir: "/prod/b",
      dataDirs: "/prod/1, /prod/2",
    };
    const [spec] = adopted(
      agent({
        sources: { r: { ...tail, positionFile: "/prod/pos.json", batchSize: 7 } },
        channels: { c: file },
        sinks: { k: sink, roll: { type: "file_roll", "sink.directory": "/prod/out" } },
      }),
    );
    expect(settingsOf(spec)).toMatchObject({
      "a.sources.r.filegroups.f": "{{logDir}}/{{logRegex}}",
      "a.sources.r.positionFile": "{{workDir}}/sources-r/positionFile",
      "a.sources.r.batchSize": "7",
      "a.channels.c.dataDirs": "{{workDir}}/channels-c/dataDirs-1,{{workDir}}/channels-c/dataDirs-2",
      "a.sinks.k.kafka.bootstrap.servers": "{{brokers}}",
      "a.sinks.k.kafka.topic": "{{topic}}",
    });
    expect(production(settingsOf(spec))).toEqual([]);
    expect(spec.folders).toEqual(["{{workDir}}/sinks-roll/sink.directory"]);
    expect(spec.notes.join()).toContain("sinks.k.kafka.topic = {{topic}}  (was prod-logs)");
    expect(spec.configs[0].text).toContain("# Tailmark replaced: prod-logs\na.sinks.k.kafka.topic = {{topic}}\n");
  });

  test("deprecated keys, class names, any letter case and references", () => {
    const result = settings({
      sources: { r: { ...tail, type: "org.apache.flume.source.taildir.TaildirSource", positionFile: "${env:prod}" } },
      channels: {
        c: { type: "SpillableMemory", dataDirs: "{{workDir}}/../prod", checkpointDir: "{{workDir}}/${prod}" },
      },
      sinks: { k: { type: KAFKA_SINK, brokerList: "${prod}", topic: "prod-%{app}" }, both: { ...sink, topic: "prod" } },
    });
    expect(result).toMatchObject({ "a.sinks.k.brokerList": "{{brokers}}", "a.sinks.k.topic": "{{topic}}" });
    expect(production(result)).toEqual([]);
  });

  test("a key that is repeated, continued or written with a colon", () => {
    const more = "a.sinks.k.kafka.topic:prod-2\n  a.sinks.k.kafka.bootstrap.servers prod1:1,\\\n   prod2:2\n";
    const { text } = adopted(agent() + more)[0].configs[0];
    expect(text.split("\n").filter((line) => !line.trim().startsWith("#") && line.includes("prod"))).toEqual([]);
  });

  test("several file groups divide the log files", () => {
    const groups = { type: "TAILDIR", filegroups: "x y", "filegroups.x": "/prod/x", "filegroups.y": "/prod/y" };
    expect(settings({ sources: { r: groups } }, { load: { files: 3 } })).toMatchObject({
      "a.sources.r.filegroups.x": "{{logDir}}/(tailmark-1[.]log|tailmark-3[.]log)",
      "a.sources.r.filegroups.y": "{{logDir}}/(tailmark-2[.]log)",
    });
    expect(adopted(agent({ sources: { r: groups } }))[0].notes.join()).toContain("filegroups.y gets no log file");
  });

  test("a spooling directory takes only our files, and needs a spool", () => {
    const sources = { r: { type: "spooldir", spoolDir: "/prod", ignorePattern: "prod", trackerDir: "/prod/t" } };
    const load = { spool: { every: "1s" } };
    const result = settings({ sources }, { load });
    expect(result).toMatchObject({
      "a.sources.r.spoolDir": "{{logDir}}",
      "a.sources.r.includePattern": "{{logRegex}}",
    });
    expect(production(result)).toEqual([]);
    expect(() => settings({ sources })).toThrow("sources.r takes only finished files. Add load.spool");
    const ours = { sources: { r: { type: "spooldir", spoolDir: "{{logDir}}" } } };
    expect(settings(ours, { load: { ...load, dir: "shared" } })["a.sources.r.includePattern"]).toBe("{{logRegex}}");
  });

  test("a Kafka source gets the input, a new group, and none of the topic's past", () => {
    const source = {
      type: KAFKA_SOURCE,
      zookeeperConnect: "prod:2181",
      "kafka.topics.regex": "prod.*",
      groupId: "prod",
      useFlumeEventFormat: true,
      "kafka.consumer.auto.offset.reset": "earliest",
    };
    const result = settings(
      { sources: { r: source } },
      { load: { into: "kafka" }, kafka: { ...existing, inputTopic: "in" } },
    );
    expect(result).toMatchObject({
      "a.sources.r.kafka.bootstrap.servers": "{{brokers}}",
      "a.sources.r.kafka.topics": "{{inputTopic}}",
      "a.sources.r.groupId": "{{group}}",
      "a.sources.r.useFlumeEventFormat": "false",
      "a.sources.r.kafka.consumer.auto.offset.reset": "latest",
      "a.sinks.k.allowTopicOverride": "false",
    });
    expect(production(result)).toEqual([]);
    expect(() => settings({ sources: { r: source } })).toThrow("Set load.into: kafka.");
  });

  test("a mirror between two clusters is no loop", () => {
    const source = { type: KAFKA_SOURCE, "kafka.bootstrap.servers": "other:1", "kafka.topics": "prod-logs" };
    expect(settings({ sources: { r: source } }, { load: { into: "kafka" } })).toMatchObject({
      "a.sources.r.kafka.topics": "{{inputTopic}}",
      "a.sinks.k.kafka.topic": "{{topic}}",
    });
  });

  test("a Kafka channel is the measured topic, a hop or the input, by what is joined to it", () => {
    const channels = { c: { type: KAFKA_CHANNEL, ...kafka, "kafka.topic": "buffer" } };
    const topic = (...args) => settings(...args)["a.channels.c.kafka.topic"];
    expect(topic({ channels, sinks: {} })).toBe("{{topic}}");
    expect(topic({ channels })).toBe("{{topic-buffer}}");
    expect(settings({ channels, sources: {} }, { load: { into: "kafka" } })).toMatchObject({
      "a.channels.c.kafka.topic": "{{inputTopic}}",
      "a.channels.c.parseAsFlumeEvent": "false",
    });
    expect(() => topic({ channels }, { kafka: existing })).toThrow("vars: { topic-buffer: NAME }");
    const withSpare = (spare) => adopted(agent({ channels }), { kafka: existing, vars: { "topic-buffer": spare } })[0];
    expect(withSpare("spare").spareTopics).toEqual({ "topic-buffer": "spare" });
    expect(() => withSpare("bench")).toThrow("must be a spare topic");
  });

  test.each([
    { interceptors: "i", "interceptors.i.type": "static", "interceptors.i.key": "topic" },
    { interceptors: "i", "interceptors.i.type": "com.example.Router$Builder" },
    { "headers.f.topic": "payments" },
    { fileHeader: true, fileHeaderKey: "${HEADER}" },
  ])("no event chooses its own topic: %j", (more) => {
    expect(settings({ sources: { r: { ...tail, ...more } } })["a.sinks.k.allowTopicOverride"]).toBe("false");
  });

  test("tiers on one port are joined in order, on free loopback ports", () => {
    const listen = { sources: { in: { type: "avro", bind: "0.0.0.0", port: 4545, ssl: true, keystore: "/prod/k" } } };
    const send = { sinks: { out: { type: "avro", hostname: "prod", port: 4545, "hosts.h1": "prod:1", ssl: true } } };
    const text = agent(send, "edge") + agent({ ...listen, ...send }, "relay") + agent(listen, "last");
    const pipeline = ["edge", "relay", "last"].map((name) => ({ agent: name }));
    const [edge, relay, last] = adopted(text, { pipeline }).map(settingsOf);
    expect([edge["edge.sinks.out.port"], relay["relay.sources.in.port"]]).toEqual(["{{port-2-in}}", "{{port-2-in}}"]);
    expect([relay["relay.sinks.out.port"], last["last.sources.in.port"]]).toEqual(["{{port-3-in}}", "{{port-3-in}}"]);
    expect(last["last.sources.in.bind"]).toBe("127.0.0.1");
    expect([edge, relay, last].flatMap(production)).toEqual([]);
  });

  test("a listener on loopback leaves production's port", () => {
    const sources = { r: tail, s: { type: "multiport_syslogtcp", host: "localhost", ports: "514 515" } };
    expect(settings({ sources })["a.sources.s.ports"]).toBe("{{port-1-s}} {{port-1-s-2}}");
  });

  test("another agent's config filter is not left for Flume to run", () => {
    const other = "b.configfilters = f\nb.configfilters.f.type = external\nb.configfilters.f.command = /prod/run\n";
    expect(adopted(agent() + other)[0].configs[0].text).not.toContain("/prod/run");
  });
});

describe("security settings", () => {
  const secured = agent({
    configfilters: { vault: { type: "external", command: "/bin/vault" } },
    sinks: {
      k: {
        ...sink,
        "kafka.producer.security.protocol": "SASL_SSL",
        "kafka.producer.sasl.jaas.config": 'Plain required \\\n username="u" password="hunter22";',
        "kafka.producer.ssl.truststore.password": "${vault['store']}",
        "kafka.producer.transactional.id": "prod-tx",
        "kafka.producer.acks": "all",
      },
    },
  });

  test("production's go, with the filter that supplied them, and are not shown", () => {
    const [spec] = adopted(secured);
    const keys = Object.keys(settingsOf(spec));
    expect(keys.filter((key) => key.includes(".producer."))).toEqual(["a.sinks.k.kafka.producer.acks"]);
    expect(keys).not.toContain("a.configfilters");
    expect(spec.notes.join()).toContain("sinks.k.kafka.producer.sasl.jaas.config is removed");
    expect(JSON.stringify(spec)).not.toContain("hunter22");
  });

  test("the benchmark's reach the file that Flume reads, and nothing that is stored", async () => {
    const { dir } = workspace();
    const jaas = 'Scram required\n username="bench" password="se\\cret-é";';
    const clientProperties = { "security.protocol": "SASL_PLAINTEXT", "sasl.jaas.config": jaas, "linger.ms": "9" };
    const shared = { logDir: "/données", logRegex: "x", brokers: "b:1", topic: "t", clientProperties };
    const { setup, rendered } = await prepareProcess({ ...adopted(secured)[0], jvm: undefined }, shared, dir, startup);
    const onDisk = parse(readFileSync(join(dir, "config/prod.conf"), "latin1"));
    expect(onDisk).toMatchObject({
      "a.sources.r.filegroups.f": "/données/x",
      "a.sinks.k.kafka.producer.security.protocol": "SASL_PLAINTEXT",
      "a.sinks.k.kafka.producer.sasl.jaas.config": jaas,
    });
    expect(onDisk).not.toHaveProperty(["a.sinks.k.kafka.producer.linger.ms"]);
    expect(JSON.stringify([setup, rendered])).not.toContain("Scram");
  });
});

describe("what is refused", () => {
  test.each([
    ["sinks", { type: "hdfs" }, "writes to HDFS"],
    ["sinks", { type: "org.apache.flume.sink.hbase2.HBase2Sink" }, "writes to HBase"],
    ["sinks", { type: "avro", hostname: "collector", port: 4545 }, "sends to collector:4545"],
    ["sinks", { type: "thrift", hostname: "localhost", port: 4545 }, "sends to localhost:4545"],
    ["sinks", { type: "http", endpoint: "http://localhost:80/" }, "posts its events"],
    ["sinks", { type: "com.example.Sink" }, "has the type com.example.Sink"],
    ["sinks", { type: "${SINK}" }, "has the type ${SINK}"],
    ["sinks", { ...sink, "kafka.producer.interceptor.classes": "X" }, "sets kafka.producer.interceptor.classes"],
    ["sources", { type: "exec", command: "tail -F /var/log/app.log" }, "runs a command"],
    ["sources", { type: "exec", shell: "sh -c", command: "tail -F {{logDir}}/a.log | tee b" }, "runs a command"],
    ["sources", { type: "netcat", bind: "0.0.0.0", port: 1 }, "listens on every interface"],
    ["sources", { type: "http", port: 1 }, "listens on every interface"],
    ["sources", { type: "syslogudp", host: "192.0.2.1", port: 1 }, "listens on 192.0.2.1"],
    ["sources", { type: "jms" }, "takes messages from a JMS server"],
    ["sources", { type: "seq" }, "makes up events"],
    ["channels", { type: "jdbc", "driver.url": "jdbc:x" }, "keeps its events in a database"],
    ["channels", { type: "file", "encryption.activeKey": "k" }, "reads a key store"],
    ["channels", { type: "com.example.Channel" }, "has the type"],
  ])("%s %j, until it is allowed", (kind, component, reason) => {
    const usual = { sources: { r: tail }, channels: { c: { type: "memory" } }, sinks: { k: sink } };
    const text = agent({ [kind]: { ...usual[kind], x: component } });
    expect(() => adopted(text)).toThrow(`In prod.conf, ${kind}.x ${reason}`);
    const [spec] = adopted(text, { pipeline: { allow: `${kind}.x` } });
    expect(spec.notes.join()).toContain(`${kind}.x is allowed, though it ${reason}`);
    expect(settingsOf(spec)["a.sinks.k.kafka.topic"]).toBe("{{topic}}");
  });

  test("a config filter that a remaining setting needs", () => {
    const kinds = { configfilters: { f: { type: "external" } }, sinks: { k: { ...sink, flumeBatchSize: "${f[n]}" } } };
    expect(() => settings(kinds)).toThrow("configfilters.f runs a command");
  });

  test("a second copy of each line", () => {
    const kinds = {
      sources: { r: { ...tail, channels: "c d" } },
      channels: { c: { type: "memory" }, d: { type: "memory" } },
      sinks: { k: sink, audit: { ...sink, channel: "d", "kafka.topic": "audit" } },
    };
    expect(() => settings(kinds)).toThrow("sinks.audit gets a copy of each line that sinks.k gets");
    kinds.sources.r["selector.type"] = "multiplexing";
    expect(settings(kinds)["a.sinks.audit.kafka.topic"]).toBe("{{topic}}");
  });

  test("a dropped source is not started, and a dropped sink discards", () => {
    const kinds = {
      sources: { r: tail, x: { type: "jms" } },
      sinks: { k: sink, h: { type: "hdfs", "hdfs.path": "/prod" } },
    };
    const result = settings(kinds, { pipeline: { drop: ["sources.x", "sinks.h"] } });
    expect(result).toMatchObject({ "a.sources": "r", "a.sinks.h.type": "null", "a.sinks.h.channel": "c" });
    expect(production(result)).toEqual([]);
    expect(() => settings(kinds, { pipeline: { drop: "h" } })).toThrow('Did you mean "sinks.h"?');
  });

  test("components that only Flume could list", () => {
    expect(() => adopted(`${agent()}a.sinks = \${SINKS}\n`)).toThrow('lists "${SINKS}" under a.sinks');
  });
});

test("no bundled scenario's config needs a change", () => {
  const specs = bundledScenarios().flatMap((name) => loadPlan(name).pipeline);
  expect(specs.length).toBeGreaterThan(10);
  expect(specs.flatMap(({ configs }) => configs).filter(({ text }) => /^# Tailmark (re|added)/m.test(text))).toEqual(
    [],
  );
});

test("an edit changes one key, whatever its old and new values hold", async () => {
  const value = fc.string({ unit: fc.constantFrom(..."ab \\\n=:#é"), minLength: 1 }).map((text) => `x${text}x`);
  await fc.assert(
    fc.property(value, value, fc.constantFrom("kafka.topic", "new"), (first, second, key) => {
      const edit = (text, to) => {
        const edited = new Agent({ name: "f", text });
        edited.components.at(-1).set(key, to);
        return edited.text();
      };
      expect(parse(edit(edit(agent(), first), second))).toEqual({ ...parse(agent()), [`a.sinks.k.${key}`]: second });
    }),
  );
});
