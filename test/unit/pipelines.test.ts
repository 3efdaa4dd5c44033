import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prepareProcess } from "../../src/stack/pipeline-process.js";
import { planOf } from "../support/plans.js";
import { startup } from "../support/startup.js";
import { workspace } from "../support/workspace.js";

const shared = { logDir: "/logs", logGlob: "/logs/*.log", logRegex: ".*", brokers: "a:1,b:2", topic: "t" };
const prepare = (spec, values = {}) => prepareProcess(spec, { ...shared, ...values }, workspace().dir, startup);
const follower = (more) => ({ command: ["ship", "{{logGlob}}", "{{logRegex}}"], ...more });

describe("several processes", () => {
  test("divide the files that no one has claimed", async () => {
    const pipeline = [follower(), follower({ files: 2 }), follower(), { command: ["sidecar"] }];
    const prepared = await Promise.all(planOf({ load: { files: 4 }, pipeline }).pipeline.map((spec) => prepare(spec)));
    expect(prepared.map(({ launch }) => launch.command.slice(1))).toEqual([
      ["/logs/tailmark-[14].log", "(tailmark-1[.]log|tailmark-4[.]log)"],
      ["/logs/tailmark-2.log", "(tailmark-2[.]log)"],
      ["/logs/tailmark-3.log", "(tailmark-3[.]log)"],
      [],
    ]);
  });

  test.each([
    [{ pipeline: [follower(), follower()] }, "pipeline.1 is left with no log file"],
    [{ pipeline: follower({ files: [1, 2] }) }, "goes past the load's 1 file"],
    [{ load: { files: 30 }, pipeline: [follower(), follower()] }, "only among files 1 to 9"],
    [{ pipeline: { command: ["x"], files: 1 } }, "would change nothing"],
    [{ pipeline: { command: ["x", "{{inputTopic}}"] } }, "needs load.into: kafka"],
    [{ load: { into: "kafka" }, pipeline: { use: "rsyslog" } }, "uses {{logGlob}}, but load.into is kafka"],
    [{ pipeline: { use: "rsyslog", drop: "sinks.k" } }, "is only for use: flume"],
    [{ pipeline: { use: "rsyslog", home: "." } }, "There is no rsyslogd in"],
    [{ pipeline: { use: "flume", home: "." } }, "There is no lib/flume-ng-core"],
  ])("%j is refused", (scenario, message) => {
    expect(() => planOf(scenario)).toThrow(message);
  });
});

describe("presets", () => {
  const preset = {
    name: "mine",
    versionArguments: ["-p", "'mine v2.10.3'"],
    config: ["main.conf", "each.conf"],
    command: [process.execPath, "{{configs}}"],
  };
  const files = {
    "mine/preset.yaml": preset,
    "mine/main.conf": "{{brokerList}}",
    "mine/each.conf": "{{n}} {{logFile}}",
  };
  const own = (more) =>
    planOf({ load: { files: 2 }, pipeline: { use: "mine/preset.yaml", ...more } }, files).pipeline[0];

  test("a user's own needs no code, and records the version that its program prints", async () => {
    const { setup, rendered, launch } = await prepare(own());
    expect(setup).toMatchObject({ name: "mine", version: "2.10.3" });
    expect(rendered).toEqual([
      { name: "main.conf", text: '["a:1","b:2"]' },
      { name: "each-1.conf", text: "1 /logs/tailmark-1.log" },
      { name: "each-2.conf", text: "2 /logs/tailmark-2.log" },
    ]);
    expect(launch.command.slice(1)).toEqual(rendered.map(({ name }) => join(launch.cwd, "config", name)));
  });

  test("a version other than the one that is installed is refused", async () => {
    await expect(prepare(own({ version: "2.1" }))).rejects.toThrow(/asks for 2\.1, but .* says 2\.10\.3/);
    expect((await prepare(own({ version: "2.10" }))).setup.version).toBe("2.10.3");
  });

  test("a path that would break out of a config's quotes is refused", async () => {
    await expect(prepare(own(), { logDir: '/lo"gs' })).rejects.toThrow("would not stay plain text in each-1.conf");
  });

  test("a config with no placeholder is taken for production's, until it is allowed", () => {
    const plan = (more) =>
      planOf({ pipeline: { use: "telegraf", config: "t.conf", ...more } }, { "t.conf": "[agent]" });
    expect(plan).toThrow("has no placeholder");
    expect(plan({ allow: "config" }).pipeline[0].configs).toEqual([{ name: "t.conf", text: "[agent]" }]);
  });
});

describe("a Flume installation", () => {
  const install = (files, more) =>
    planOf(
      { pipeline: { use: "flume", home: "f", ...more } },
      { "f/lib/flume-ng-core-1.9.0-cdh6.3.2.jar": "", ...files },
    ).pipeline[0];

  test("gives its version, options, environment and plugins, but none of production's ports or logs", () => {
    const script = `JAVA_HOME=/jdk; export REGION=eu
JAVA_OPTS="$JAVA_OPTS -Xmx2g -Dcom.sun.management.jmxremote.port=5445 -Dflume.monitoring.type=http -Xloggc:/prod/gc"`;
    const files = { "f/conf/flume-env.sh": script, "f/plugins.d/p/lib/p.jar": "" };
    const { version, jvm, env, configs, notes } = install(files, { javaOptions: "-Xmx3g" });
    expect({ version, env, home: jvm.home, jars: jvm.jars }).toEqual({
      version: "1.9.0-cdh6.3.2",
      env: { REGION: "eu" },
      home: "/jdk",
      jars: [],
    });
    expect(jvm.options.filter((option) => !option.includes("log4j"))).toEqual(["-Xmx1g", "-Xmx2g", "-Xmx3g"]);
    expect(jvm.classpath.map((path) => path.split("/f/").at(-1))).toEqual(["conf", "lib/*", "plugins.d/p/lib/*"]);
    expect(configs.at(-1).text).toMatch(/^e3b0c442\w+ {2}plugins.d\/p\/lib\/p.jar\n$/);
    expect(notes.join()).toContain("-Dcom.sun.management.jmxremote.port -Dflume.monitoring.type -Xloggc");
  });

  test.each([
    [{ "f/conf/flume.opts": "conf-uri = file:/prod.conf" }, "would load or overwrite the production config"],
    [{ "f/conf/flume-env.sh": "if then" }, "did not run to its end"],
    [{ "f/conf/flume-env.sh": "A=1\r\n" }, "Windows line ends"],
  ])("with %j is refused", (files, message) => {
    expect(() => install(files)).toThrow(message);
  });
});

test("a scenario's jars join the preset's or replace a version, and are refused where Maven fetches nothing", () => {
  const jars = ["org.apache.kafka:kafka-clients:3.9.1", "org.apache.logging.log4j:log4j-core:2.24.3"];
  const fetched = planOf({ pipeline: { use: "flume", jars } }).pipeline[0].jvm.jars;
  expect(fetched.filter((jar) => /kafka-clients|log4j-core/.test(jar)).sort()).toEqual(jars);
  expect(() => planOf({ pipeline: { use: "flume", jars: "clients.jar" } })).toThrow(/group:artifact:version/);
  for (const pipeline of [{ command: ["true"] }, { use: "flume", image: "flume" }]) {
    expect(() => planOf({ pipeline: { ...pipeline, jars } })).toThrow(/jars.* only for a shipper that Maven fetches/);
  }
});
