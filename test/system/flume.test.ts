import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPlan } from "#dist/scenario/compile.js";
import { resolveJars } from "#dist/stack/jars.js";
import { expectDelivered } from "../support/delivery.js";
import { flumeConfig, KAFKA_CHANNEL, KAFKA_SINK } from "../support/flume-config.js";
import { sharedKafka } from "../support/kafka.js";
import { listen } from "../support/loopback.js";
import { startup } from "../support/startup.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

async function runBriefly(name) {
  const kafka = await sharedKafka(2);
  if (name === "flume-kafka-source") kafka.inputTopic = (await sharedKafka(2)).topic;
  const sets = [`kafka=${JSON.stringify(kafka)}`, "load.phases=[{ rate: 400, duration: 1s }]", "thresholds=[]"];
  return workspace().tailmark(["run", name, "--json", ...sets.flatMap((set) => ["--set", set])]);
}

test.each([
  "flume-memory-channel",
  "flume-file-channel",
  "flume-kafka-channel",
  "flume-exec",
  "flume-spool",
  "flume-kafka-source",
  "flume-two-sinks",
  "flume-two-agents",
  "flume-two-tiers",
])("%s delivers every line once", async (name) => {
  expectDelivered(await runBriefly(name), 400);
});

test("flume-interceptor delivers every line but those that it is meant to drop", async () => {
  const result = await runBriefly("flume-interceptor");
  const { written, filtered } = result.record.phases[0];
  expectDelivered(result, 400 - filtered);
  expect(result.record.repeats[0]).toMatchObject({ unfilteredLines: 0 });
  expect(written).toBeLessThan(400);
});

test("production's tiers are joined through a private port and a private topic", async () => {
  const { dir, write, run } = workspace();
  const production = await listen();
  const { port } = production;
  const brokers = { "kafka.bootstrap.servers": `127.0.0.1:${port}` };
  const logs = { type: "TAILDIR", filegroups: "f", "filegroups.f": `${dir}/app.log`, maxBackoffSleep: 10 };
  const edge = {
    sources: { logs },
    channels: { c: { type: "memory", capacity: 10_000, "keep-alive": 1 } },
    sinks: { out: { type: "avro", hostname: "localhost", port } },
  };
  const collector = {
    sources: { in: { type: "avro", bind: "127.0.0.1", port } },
    channels: { c: { type: KAFKA_CHANNEL, ...brokers, "kafka.topic": "buffer" } },
    sinks: { k: { type: KAFKA_SINK, ...brokers, "kafka.topic": "orders" } },
  };
  write("prod.conf", flumeConfig(edge, "edge") + flumeConfig(collector, "collector"));
  const pipeline = ["edge", "collector"].map((agent) => ({ use: "flume", config: "prod.conf", agent }));
  const result = await run({ load: steady(400, "1s"), pipeline, kafka: { partitions: 2 } });
  expectDelivered(result, 400);
  expect(production.connections).toBe(0);
  expect(result.stderr).toContain("channels.c.kafka.topic = {{topic-buffer}}  (was buffer)");
});

const PLUGIN = `import java.nio.file.*;
import java.util.List;
import org.apache.flume.*;
import org.apache.flume.interceptor.Interceptor;

public class Witness implements Interceptor, Interceptor.Builder {
  public void configure(Context context) {}
  public Interceptor build() { return this; }
  public void initialize() {}
  public void close() {}
  public Event intercept(Event event) { return event; }
  public List<Event> intercept(List<Event> events) {
    String seen = System.getProperty("flavour") + " " + System.getProperty("flume.monitoring.type");
    try {
      Files.writeString(Path.of(System.getenv("WITNESS")), seen);
      Thread.sleep(4L * events.size());
    } catch (java.io.IOException | InterruptedException error) {
      throw new RuntimeException(error);
    }
    return events;
  }
}`;

test("the user's own installation runs with its slow plugin, which is found out, and flume-env.sh, and leaves its log alone", async () => {
  const { dir, write, run } = workspace();
  const [{ version, jvm }] = loadPlan("quickstart").pipeline;
  const jars = await resolveJars(`flume ${version}`, jvm.jars, startup);
  const home = join(dir, "my flume");
  const plugins = join(home, "plugins.d/witness/lib");
  for (const folder of [join(home, "lib"), plugins]) mkdirSync(folder, { recursive: true });
  for (const jar of readdirSync(jars)) symlinkSync(join(jars, jar), join(home, "lib", jar));
  execFileSync("javac", ["-proc:none", "-cp", join(jars, "*"), write("Witness.java", PLUGIN)]);
  execFileSync("jar", ["cf", join(plugins, "witness.jar"), "Witness.class"], { cwd: dir });
  write(
    "my flume/conf/flume-env.sh",
    `export WITNESS='${dir}/seen'\nJAVA_OPTS="-Dflavour=mint -Dflume.monitoring.type=none"\n`,
  );
  write(
    "my flume/conf/log4j2.xml",
    `<Configuration><Appenders><File name="f" fileName="${dir}/flume.log"/></Appenders>
     <Loggers><Root level="INFO"><AppenderRef ref="f"/></Root></Loggers></Configuration>`,
  );
  const interceptor = "agent.sources.logs.interceptors = w\nagent.sources.logs.interceptors.w.type = Witness\n";
  write(
    "agent.conf",
    `${loadPlan("quickstart").pipeline[0].configs[0].text + interceptor}agent.sources.logs.batchSize = 20\n`,
  );

  const pipeline = { use: "flume", home, config: "agent.conf" };
  const result = await run({ load: steady(400, "4s", { files: 1 }), pipeline, kafka: await sharedKafka() });
  expectDelivered(result, 1600);
  expect(result.record.findings[0]).toMatchObject({
    summary: "The interceptor Witness blocks the source's thread",
    remedy: expect.stringContaining("agent.sources.logs.interceptors.w."),
  });
  expect(readFileSync(join(dir, "seen"), "utf8")).toBe("mint null");
  expect(existsSync(join(dir, "flume.log"))).toBe(false);
  expect(result.record.setup.pipeline[0]).toMatchObject({
    version,
    javaOptions: expect.arrayContaining(["-Dflavour=mint"]),
  });
});
