import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectDelivered } from "../support/delivery.js";
import { flumeConfig, KAFKA_SINK } from "../support/flume-config.js";
import { sharedKafka } from "../support/kafka.js";
import { listen } from "../support/loopback.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test("init wraps a production config, which then runs without touching production", async () => {
  const { dir, write, filesIn, tailmark } = workspace();
  const productionBroker = await listen();
  const address = `127.0.0.1:${productionBroker.port}`;
  const prod = join(dir, "prod");
  write("prod/logs/app.log", "a customer's line\n");
  write("prod/positions.json", "[]");
  const config = flumeConfig({
    sources: {
      r: {
        type: "TAILDIR",
        channels: "c archive",
        filegroups: "app audit",
        "filegroups.app": `${prod}/logs/app.*`,
        "filegroups.audit": `${prod}/logs/audit.*`,
        "headers.audit.topic": "audit",
        positionFile: `${prod}/positions.json`,
        maxBackoffSleep: 10,
      },
    },
    channels: {
      c: { type: "memory", capacity: 10_000, "keep-alive": 60 },
      archive: { type: "file", checkpointDir: `${prod}/checkpoint`, dataDirs: `${prod}/data`, capacity: 10_000 },
    },
    sinks: {
      k: {
        type: KAFKA_SINK,
        brokerList: address,
        topic: "orders",
        "kafka.producer.security.protocol": "SASL_PLAINTEXT",
        "kafka.producer.sasl.jaas.config": 'PlainLoginModule required \\\n  username="flume" password="hunter22";',
      },
      lake: { type: "hdfs", channel: "archive", "hdfs.path": `${prod}/lake` },
    },
  });
  write("prod/flume.conf", `\uFEFF${config.replaceAll("\n", "\r\n")}`);
  const before = filesIn("prod");

  expect(await tailmark(["init", "--from", "prod/flume.conf"])).toMatchObject({ code: 0 });
  const sets = [`kafka=${JSON.stringify(await sharedKafka(2))}`, "load.phases=[{ rate: 500, duration: 1s }]"];
  const result = await tailmark(["run", "flume.yaml", "--json", ...sets.flatMap((set) => ["--set", set])]);

  expectDelivered(result, 500);
  expect({ calls: productionBroker.connections, files: filesIn("prod") }).toEqual({ calls: 0, files: before });
  expect(result.stderr).toContain(`sinks.k.brokerList = {{brokers}}  (was ${address})`);
  expect(result.record.setup.pipeline[0].configs[0].text).toContain("# Tailmark replaced: orders");
  expect(JSON.stringify([result, filesIn("results")])).not.toContain("hunter22");
});

test("an external pipeline is measured between its commands, and its config is recorded", async () => {
  const { dir, write, run } = workspace();
  const kafka = await sharedKafka();
  const [node, script] = testShipper().command;
  const shippers = [];
  onTestFinished(() => void shippers.at(-1)?.kill());
  // The test shipper looks for files only as it starts, so this service starts it anew whenever it is asked to.
  const service = await listen(() => {
    shippers.at(-1)?.kill();
    shippers.push(spawn(node, [script, join(dir, "logs"), kafka.brokers, kafka.topic], { stdio: "ignore" }));
  });
  write("shipper.conf", "template = {{theirs}}\npassword = hunter22\n");
  const note = (word) => ["sh", "-c", `echo ${word} "$0" "$WHO" >> hooks.txt`, "{{topic}}"];
  const pipeline = {
    external: true,
    config: "shipper.conf",
    env: { WHO: "me" },
    before: [note("before"), [node, "-e", `net.connect(${service.port}, "127.0.0.1").resume()`]],
    after: [["false"], note("after")],
  };
  const scenario = { load: steady(200, "500ms", { dir: "logs", files: 2 }), pipeline, kafka, repeat: 2 };
  const hooks = () => readFileSync(join(dir, "hooks.txt"), "utf8").replaceAll(` ${kafka.topic} me\n`, " ");

  const result = await run(scenario);
  expectDelivered(result, 200);
  expect(hooks()).toBe("before after before after ");
  expect(result.stderr).toContain("The command after external (false) failed");
  expect(result.record.setup.pipeline[0].configs[0].text).toBe("template = {{theirs}}\npassword = ***\n");

  pipeline.before = ["sh", "-c", "echo no such unit; exit 5"];
  const broken = await run(scenario);
  expect(broken).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/before external .* code 5.\n.*no such unit/),
  });
  expect(hooks()).toBe("before after before after after ");
});
