import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPlan } from "../../src/scenario/compile.js";
import { containerNode } from "../../src/stack/broker-container.js";
import { planOf, refusalOf } from "../support/plans.js";
import { ROOT, workspace } from "../support/workspace.js";

test("Flume's image is built from the preset's own jars", () => {
  const pom = readFileSync(join(ROOT, "docker/flume/pom.xml"), "utf8");
  const filled = pom.replace(/\$\{flume\.version\}/g, /<flume\.version>(.*?)</.exec(pom)[1]);
  const coordinates = Array.from(filled.matchAll(/<dependency>(.*?)<\/dependency>/gs), ([, parts]) =>
    parts.match(/(?<=>)[^<\s]+/g).join(":"),
  );
  expect(coordinates).toEqual(loadPlan("quickstart").pipeline[0].jvm.jars);
});

test("a preset in an image fetches nothing", () => {
  const [spec] = planOf({ pipeline: { use: "flume", image: "ours/flume:1", home: "/flume" } }).pipeline;
  expect(spec.jvm).toMatchObject({ jars: [], classpath: ["/flume/lib/*"] });
  expect(planOf({ pipeline: { image: "localhost:5000/team/shipper:2" } }).pipeline[0].name).toBe("shipper");
});

test("a broker's settings become the variables that the official image reads", () => {
  const { env } = containerNode({ image: "kafka" }, "id", { "a.b_c-d": "1" }, workspace().dir);
  expect(env).toMatchObject({ KAFKA_A_B__C___D: "1", CLUSTER_ID: "id" });
});

test.each([
  [{ pipeline: { use: "flume", cpus: 1 } }, "Name its image"],
  [{ pipeline: { image: "a", external: true } }, "exactly one of"],
  [{ pipeline: { image: "a", java: "jdk" } }, "cannot reach into an image"],
  [{ kafka: { memory: "1GB" } }, "Add runtime: docker"],
  [{ kafka: { runtime: "docker", version: "3.5.0" } }, "no official image"],
])("%j is refused", (scenario, message) => {
  expect(refusalOf({}, scenario)).toContain(message);
});
