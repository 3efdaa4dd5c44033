import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Kafka, logLevel, Partitioners } from "kafkajs";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { startControlPlane } from "../support/control-plane.js";
import { sharedKafka } from "../support/kafka.js";
import { runPod } from "../support/pods.js";
import { ROOT, workspace } from "../support/workspace.js";

const { NODE_IMAGE = "node:26-slim" } = process.env;
const CHART = join(ROOT, "deploy/helm");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const docker = (...args) => execFileSync("docker", args, { cwd: ROOT, stdio: "pipe" });

let plane = {};
beforeAll(async () => {
  docker("build", "--tag=tailmark", `--build-arg=NODE_IMAGE=${NODE_IMAGE}`, ".");
  docker("compose", "build");
  plane = await startControlPlane();
  plane.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted");
  plane.kubectl("create", "secret", "generic", "tailmark", "--from-literal=token=a-token-for-these-tests");
  plane.kubectl("create", "secret", "generic", "kafka-client", "--from-literal=client.properties=client.id=tailmark");
});
afterAll(() => plane[Symbol.asyncDispose]?.());

const get = (...what) => JSON.parse(plane.kubectl("get", ...what, "--output=json"));

/** Installs an example, shortened and pointed at the tests' broker, and runs the pods that the cluster makes of it. */
async function installed(release, space, kafka, ...flags) {
  const values = read(`deploy/examples/${release}.yaml`)
    .replace(
      /brokers: .*, topic: logs/,
      `brokers: "${kafka.brokers}", topic: ${kafka.topic}, properties: /etc/kafka/client.properties`,
    )
    .replace(/rate: 1000, duration: \w+/g, "rate: 100, duration: 2s");
  const sets = "--set=image=tailmark,generators.count=2,kafkaSecret=kafka-client";
  plane.helm("install", release, CHART, `--values=${space.write("values.yaml", values)}`, sets, ...flags);
  const podsOf = (selector) => get("pods", `--selector=${selector}`).items;
  const ours = `app.kubernetes.io/instance=${release}`;
  await vi.waitFor(() => expect(podsOf(ours)).toHaveLength(3), { timeout: 60_000, interval: 500 });

  const service = get("service", `${release}-1-measure`);
  const [behind, ...others] = podsOf(Object.entries(service.spec.selector)[0].join("="));
  expect(others).toEqual([]);
  const node = { dir: space.dir, get, hosts: [service.metadata.name] };
  const generators = podsOf(ours).filter(({ metadata }) => metadata.name !== behind.metadata.name);
  return { measure: runPod(behind, node), generators: generators.map((pod) => runPod(pod, node)) };
}

async function expectExactRun(release, space, { measure, generators }) {
  const { said } = await measure.done;
  const { record } = await space.tailmark(["report", "latest", "--json", "--results", `${release}-results`]);
  expect(record?.hosts, said).toMatchObject([
    { name: "generator-0", written: 200, delivered: 200 },
    { name: "generator-1", written: 200, delivered: 200 },
  ]);
  expect(await Promise.all(generators.map(({ done }) => done))).toMatchObject([{ code: 0 }, { code: 0 }]);
}

test("a restricted namespace accepts the chart, and its pods measure a Flume sidecar", async () => {
  const [space, kafka] = [workspace(), await sharedKafka()];
  const config = read("docker/flume/agent.conf")
    .replace("kafka:19092", kafka.brokers)
    .replace("topic = logs", `topic = ${kafka.topic}`);
  const pods = await installed(
    "sidecar",
    space,
    kafka,
    `--set-file=files.agent\\.conf=${space.write("agent.conf", config)}`,
  );
  await expectExactRun("sidecar", space, pods);

  plane.helm("upgrade", "sidecar", CHART, "--reuse-values", "--set=results.fetch=true");
  const { volumes } = get("pod", "sidecar-results").spec;
  expect(volumes).toMatchObject([{ persistentVolumeClaim: { claimName: "sidecar-results" } }]);
  plane.helm("uninstall", "sidecar");
  expect(get("pvc", "sidecar-results").metadata.deletionTimestamp).toBeUndefined();
});

test("its pods measure an agent that ships their output", async () => {
  const [space, kafka] = [workspace(), await sharedKafka()];
  const client = new Kafka({ brokers: [kafka.brokers], logLevel: logLevel.NOTHING });
  const agent = client.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await agent.connect();
  onTestFinished(() => agent.disconnect());
  const pods = await installed("stdout", space, kafka);
  for (const { stdout } of pods.generators) {
    createInterface(stdout).on("line", (value) => agent.send({ topic: kafka.topic, acks: 1, messages: [{ value }] }));
  }
  await expectExactRun("stdout", space, pods);
});
