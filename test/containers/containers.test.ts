import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { steady } from "../support/test-shipper.js";
import { ROOT, workspace } from "../support/workspace.js";

const { KAFKA_IMAGE = "apache/kafka:4.4.0", JAVA_IMAGE = "eclipse-temurin:25-jre" } = process.env;
const FLUME_IMAGE = "tailmark-flume";
const kafka = { runtime: "docker", image: KAFKA_IMAGE };

const docker = (...args) => execFileSync("docker", args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" }).trim();
const ourContainers = () =>
  docker("ps", "--all", "--quiet", "--filter", "name=^tailmark-.{36}$").split("\n").filter(Boolean);

beforeAll(() => void docker("compose", "build"), 600_000);

/** An environment with the engine's client and the shell's basics, and neither Java nor Maven. */
function withoutJava({ dir }) {
  const bin = join(dir, "bin");
  mkdirSync(bin);
  for (const program of ["docker", "rm", "sleep"]) {
    symlinkSync(execFileSync("which", [program], { encoding: "utf8" }).trim(), join(bin, program));
  }
  return { PATH: bin, JAVA_HOME: "", TAILMARK_CACHE: join(dir, "no-cache") };
}

test("with Kafka and Flume in containers, a run needs no Java, and the limits hold and are recorded", async () => {
  const space = workspace();
  const pipeline = { use: "flume", image: FLUME_IMAGE, cpus: 1.5, memory: "512MiB", javaOptions: "-Xmx256m" };
  const run = space.startRun(
    { load: steady(1000, "3s", { files: 2 }), pipeline, kafka: { ...kafka, memory: "1GiB" } },
    [],
    withoutJava(space),
  );
  await run.untilSaid(/steady/);
  const limits = ourContainers().map((id) =>
    docker("inspect", "--format", "{{.HostConfig.NanoCpus}} {{.HostConfig.Memory}}", id),
  );
  const { record, stderr } = await run.done;
  expect(record?.total, stderr).toMatchObject({ written: 3000, delivered: 3000, duplicates: 0 });
  expect(limits.sort()).toEqual([`0 ${2 ** 30}`, `1500000000 ${2 ** 29}`]);
  const { cpuPerMillion, memory, gcPerMinute, throttled, brokerCpu } = record.total.probes;
  expect([cpuPerMillion > 0, memory > 10, gcPerMinute >= 0, throttled >= 0, brokerCpu > 0]).not.toContain(false);
  const id = expect.stringMatching(/^sha256:/);
  const java = { version: expect.stringMatching(/^\d+/) };
  expect(record.setup).toMatchObject({
    pipeline: [{ java, container: { image: FLUME_IMAGE, id, cpus: 1.5, memoryBytes: 2 ** 29 } }],
    kafka: { java, version: "4.4.0", container: { image: KAFKA_IMAGE, id } },
  });
  const left = readdirSync(space.scratch).filter((name) => !name.startsWith("testcontainers-"));
  expect([ourContainers(), left]).toEqual([[], []]);
});

test("faults strike containers as they do processes", async () => {
  const { record, stderr } = await workspace().run({
    load: steady(200, "7s"),
    pipeline: { use: "flume", image: FLUME_IMAGE },
    kafka,
    faults: [
      { at: "1s", target: "broker", do: "pause", for: "2s" },
      { at: "6s", target: "pipeline", do: "kill" },
    ],
    thresholds: ["lost <= 10%"],
    drain: { quiet: "5s" },
  });
  const [pause, kill] = record?.repeats[0].faults ?? [];
  expect([pause?.problem, kill?.problem, record?.total.written], stderr).toEqual([undefined, undefined, 1400]);
  expect(pause.effect.peakLatencyMs).toBeGreaterThan(1500);
  // Only an agent that came back can have delivered the last second's lines.
  expect(record.repeats[0].lostRanges.filter(({ to }) => to === 1399)).toEqual([]);
  expect(kill.effect.peakLatencyMs).toBeGreaterThan(200);
  expect(ourContainers()).toEqual([]);
});

test("an image runs its own entrypoint with the config mounted where it looks, and goes after kill -9", async () => {
  const config = join(ROOT, "scenarios/presets/flume/agent.conf");
  const run = workspace().startRun({
    load: steady(100, "5m"),
    pipeline: { image: FLUME_IMAGE, config, mounts: { "/etc/flume/agent.conf": "{{config}}" } },
    vars: { batchSize: 100, lingerMs: 0 },
    kafka,
  });
  await run.untilSaid(/steady/);
  expect(ourContainers()).toHaveLength(2);
  run.child.kill("SIGKILL");
  await vi.waitFor(() => expect(ourContainers()).toEqual([]), 30_000);
});

test("the compose file's standing stack is measured by its bundled scenario, on loopback only", async () => {
  onTestFinished(() => void docker("compose", "down", "--volumes", "--timeout", "0"));
  docker("compose", "up", "--wait");
  expect(docker("compose", "port", "kafka", "9092")).toBe("127.0.0.1:9092");
  const args = ["run", "compose", "--json", "--set", "load.phases=[{ rate: 1000, duration: 2s }]"];
  for (const _again of [1, 2]) {
    const { record, stderr } = await workspace().tailmark(args);
    expect(record?.total, stderr).toMatchObject({ written: 2000, delivered: 2000, duplicates: 0 });
  }
  expect(readdirSync(join(ROOT, "docker/logs"))).toEqual([".gitkeep"]);

  const space = workspace();
  const failing = async (pipeline, env) => {
    const scenario = { load: steady(1, "1s"), pipeline, kafka: { brokers: "127.0.0.1:9092", topic: "logs" } };
    const { code, stderr } = await space.run(scenario, [], env);
    expect([code, ourContainers()]).toEqual([4, []]);
    return stderr;
  };
  const exits = { image: JAVA_IMAGE, command: ["sh", "-c", "echo bad config; exit 3"] };
  expect(await failing(exits)).toMatch(/exited with code 3\.\n.*bad config/);
  expect(await failing({ image: JAVA_IMAGE, command: ["no-such-shipper"] })).toMatch(
    /Cannot start a container.*no-such-shipper/,
  );
  expect(await failing({ image: "127.0.0.1:1/absent" })).toContain("Cannot get the image 127.0.0.1:1/absent");
  expect(await failing(exits, { DOCKER_HOST: `unix://${space.dir}/absent.sock` })).toContain(
    "No container engine answers",
  );
});
