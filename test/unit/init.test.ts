import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { init } from "../../src/cli/init-action.js";
import { BUNDLED_DIR } from "../../src/scenario/bundled.js";
import { loadPlan } from "../../src/scenario/compile.js";
import { scenarioJsonSchema } from "../../src/scenario/json-schema.js";
import { bundledPresets } from "../../src/scenario/presets.js";
import { flumeConfig, KAFKA_SINK, KAFKA_SOURCE } from "../support/flume-config.js";
import { workspace } from "../support/workspace.js";

vi.spyOn(console, "log").mockImplementation(() => {});

const validate = new Ajv({ allowUnionTypes: true }).compile(scenarioJsonSchema());
const problemsOf = (scenario) => (validate(scenario) ? [] : validate.errors);
const read = (path) => parse(readFileSync(path, "utf8"), { merge: true });

describe("the JSON Schema", () => {
  const examples = readdirSync(join(BUNDLED_DIR, "examples")).map((name) => join("examples", name));
  test.each([...readdirSync(BUNDLED_DIR), ...examples].filter((name) => name.endsWith(".yaml")))(
    "accepts %s",
    (name) => {
      expect(problemsOf(read(join(BUNDLED_DIR, name)))).toEqual([]);
    },
  );

  test.each(examples)("and so does Tailmark: %s", (name) => {
    expect(loadPlan(join(BUNDLED_DIR, name)).pipeline).toMatchObject([{ command: [] }]);
  });

  const phase = { rate: 1, duration: "1s" };
  const load = { phases: [phase] };
  test("accepts a section with nothing in it", () => {
    expect(problemsOf({ load, kafka: null, vars: null })).toEqual([]);
  });

  test.each([
    {},
    { load: {} },
    { load, pipline: {} },
    { load, kafka: { partitons: 2 } },
    { load, pipeline: { uses: "flume" } },
    { load, pipeline: [{ use: "flume", confg: "a" }] },
    { load: { phases: [{ ...phase, rate: { from: 1, too: 2 } }] } },
    { load: { phases: [{ duration: "1s" }] } },
    { load: { ...load, into: "file" } },
  ])("rejects %j", (scenario) => {
    expect(problemsOf(scenario)).not.toEqual([]);
  });
});

describe("init", () => {
  test.each(bundledPresets())("writes a scenario for %s, with a config to edit and the schema", (preset) => {
    const { dir, filesIn } = workspace();
    const out = join(dir, "bench/my run.yaml");
    init(preset, { agent: [], out });
    const files = filesIn("bench");
    const [{ name, configs }] = loadPlan(out).pipeline;
    expect(name).toBe(preset);
    expect(Object.keys(files)).toContain(`my-run-config/${configs[0].name}`);
    expect(JSON.parse(files[/\$schema=\.\/(.*)/.exec(files["my run.yaml"])[1]])).toEqual(scenarioJsonSchema());
    expect(problemsOf(read(out))).toEqual([]);
  });

  test.each(["a.yaml", "a-config/agent.conf"])("writes nothing when %s exists", (name) => {
    const { dir, write, filesIn } = workspace();
    write(join("bench", name), "mine");
    expect(() => init("flume", { agent: [], out: join(dir, "bench/a.yaml") })).toThrow("already exists");
    expect(filesIn("bench")).toEqual({ [name]: "mine" });
  });

  const channels = { c: { type: "memory" } };
  const sinks = { k: { type: KAFKA_SINK, brokerList: "prod.invalid:1", topic: "out" } };
  const tail = { type: "TAILDIR", filegroups: "f", "filegroups.f": "/prod/f" };
  function around(text, agent = []) {
    const { dir, write } = workspace();
    const out = join(dir, "a.yaml");
    init(undefined, { from: write("my #1: flume.conf", text), agent, out });
    return read(out);
  }

  test.each([
    [{ a: tail, b: tail, c: tail }, { files: 3 }],
    [{ r: { type: "spooldir", spoolDir: "/prod" } }, { spool: { every: "100ms" } }],
    [{ r: { type: KAFKA_SOURCE, "kafka.topics": "in" } }, { into: "kafka" }],
  ])("chooses the load for %j", (sources, load) => {
    expect(around(flumeConfig({ sources, channels, sinks }))).toMatchObject({ load });
  });

  test("drops what cannot be redirected", () => {
    const sources = { r: tail, x: { type: "exec", command: "date" } };
    const { pipeline } = around(flumeConfig({ sources, channels, sinks: { ...sinks, h: { type: "hdfs" } } }));
    expect(pipeline).toMatchObject({ config: "my #1: flume.conf", drop: ["sources.x", "sinks.h"] });
  });

  test("takes several agents, and says why one alone will not do", () => {
    const text =
      flumeConfig({ sources: { r: tail }, channels, sinks: { k: { type: "avro", hostname: "h", port: 1 } } }, "edge") +
      flumeConfig({ sources: { r: { type: "avro", bind: "0.0.0.0", port: 1 } }, channels, sinks }, "last");
    expect(around(text, ["edge", "last"]).pipeline).toMatchObject([{ agent: "edge" }, { agent: "last" }]);
    expect(() => around(text)).toThrow("Choose with --agent");
    expect(() => around(text, ["edge"])).toThrow(/has no sink .*\n {2}sinks.k sends to h:1/);
  });
});
