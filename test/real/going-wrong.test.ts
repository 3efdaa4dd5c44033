import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { processesNaming } from "../support/processes.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test.each(["SIGINT", "SIGTERM"])("%s keeps what was measured, marked as partial", async (signal) => {
  const space = workspace();
  const run = space.startRun({
    load: steady(500, "5m"),
    pipeline: testShipper({ delayMs: 200 }),
    kafka: await sharedKafka(),
  });
  await run.untilSaid(/steady/);
  run.child.kill(signal);
  const { code, record } = await run.done;
  const { written, delivered, lost, pending } = record.total;
  expect({ code, lost, ...record }).toMatchObject({ code: 130, lost: 0, partial: true, verdict: "inconclusive" });
  expect(Math.min(delivered, pending)).toBeGreaterThan(0);
  expect(written).toBe(delivered + pending);
  expect(JSON.parse(space.filesIn("results")[`scenario/${record.id}/run.json`])).toEqual(record);
  expect([readdirSync(space.scratch), processesNaming(space.dir)]).toEqual([[], []]);
});

test("after kill -9 no process and no scratch data is left, and the user's own files are", async () => {
  const space = workspace();
  space.write("logs/theirs.log", "precious");
  // The shipper is a grandchild, behind a start script.
  const command = ["sh", "-c", '"$@" & wait', "sh", ...testShipper({ ignore: "theirs.log" }).command];
  const run = space.startRun({ load: steady(100, "5m", { dir: "logs" }), pipeline: { command } });
  await run.untilSaid(/steady/);
  expect(
    processesNaming(space.dir).filter((line) => /kafka\.Kafka|shipper\.mjs/.test(line)).length,
  ).toBeGreaterThanOrEqual(3);
  run.child.kill("SIGKILL");
  await vi.waitFor(() => expect([processesNaming(space.dir), readdirSync(space.scratch)]).toEqual([[], []]), 15_000);
  expect(space.filesIn("logs")).toEqual({ "theirs.log": "precious" });
});

test("a file that Tailmark did not create is never written to", async () => {
  const space = workspace();
  space.write("logs/tailmark-2.log", "precious");
  const load = steady(100, "1s", { dir: "logs", files: 2 });
  const { code, stderr } = await space.run({ load, pipeline: testShipper(), kafka: await sharedKafka() });
  expect([code, stderr]).toEqual([2, expect.stringContaining("tailmark-2.log already exists")]);
  expect(space.filesIn("logs")).toEqual({ "tailmark-2.log": "precious" });
});

test("a pipeline that exits midway is quoted, and the run is kept as partial", async () => {
  const { code, record } = await workspace().run({
    load: steady(500, "5m"),
    pipeline: testShipper({ exitAt: 400 }),
    kafka: await sharedKafka(),
  });
  expect([code, record.partial, record.total.lost]).toEqual([4, true, 0]);
  expect(record.total.delivered).toBeGreaterThan(0);
  expect(record.reasons[0]).toMatch(/exited with code 7\.\n.*ran out of luck/s);
});

test.each([
  ["a missing program", { command: ["no-such-shipper"] }, /Cannot start "no-such-shipper": there is no such program/],
  ["an empty program", { command: [""] }, /Cannot start "": .*\nInstall/],
  ["a pipeline that exits at once", { command: ["sh", "-c", "echo bad config; exit 3"] }, /code 3\.\n.*bad config/],
  [
    "nothing arriving",
    { command: ["sh", "-c", "echo no route; sleep 60"] },
    /nothing arrived in the topic.*\n.*no route\nCheck/,
  ],
  ["one file not followed", testShipper({ ignore: "tailmark-2.log" }), /nothing arrived from tailmark-2\.log/],
  ["a missing JDK", { use: "flume", java: "no-jdk" }, /Java was not found.*\nSet pipeline\.java/],
])("%s is named, with a remedy, and nothing is stored", async (_, pipeline, message) => {
  const space = workspace();
  const load = steady(1, "1s", { files: 2 });
  // Only a shipper that has had time to start can deliver one file and not the other.
  const limit = pipeline.command?.[0] === process.execPath ? "10s" : "2500ms";
  const { code, stderr } = await space.run({ load, pipeline, kafka: await sharedKafka(), ready: { limit } });
  expect([code, stderr]).toEqual([4, expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([space.filesIn("results"), readdirSync(space.scratch)]).toEqual([{}, []]);
});

test("missing Java and missing Maven are each named", async () => {
  const space = workspace();
  const bare = { PATH: space.dir, TAILMARK_CACHE: join(space.dir, "cache") };
  expect(await space.tailmark(["run", "quickstart"], { ...bare, JAVA_HOME: "" })).toMatchObject({
    code: 4,
    stderr: expect.stringMatching(/Java was not found.*\nInstall a JDK/),
  });
  const settings = execFileSync("sh", ["-c", "java -XshowSettings:properties -version 2>&1"], { encoding: "utf8" });
  expect(
    await space.tailmark(["run", "quickstart"], { ...bare, JAVA_HOME: /java\.home = (.*)/.exec(settings)[1] }),
  ).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("Maven is needed once"),
  });
});

test("a run that cannot fit on the disk is refused before anything starts", async () => {
  const space = workspace();
  const { code, stderr } = await space.run({ load: steady("10m", "1d"), pipeline: { use: "flume" } });
  expect([code, stderr]).toEqual([4, expect.stringMatching(/^This run needs about .* TB of disk/)]);
  expect(existsSync(join(space.dir, "results"))).toBe(false);
});

test("no password reaches the ledger or the terminal", async () => {
  const space = workspace();
  const secrets = ["in-config-1", "in-env-2", "in-command-3", "in-vars-4", "inherited-5"];
  space.write("shipper.conf", 'ssl.key.password = in-config-1\njaas = Module required password="{{word}}";\nbatch = 5');
  const tellAll = 'cat "$0"; echo "$1" "$2" $KAFKA_PASSWORD $CLUSTER_TOKEN; shift 2; exec "$@"';
  const command = [
    "sh",
    "-c",
    tellAll,
    "{{config}}",
    "--password",
    "in-command-3",
    ...testShipper({ exitAt: 50 }).command,
  ];
  const { stdout, stderr } = await space.run(
    {
      load: steady(100, "5m"),
      pipeline: { command, config: "shipper.conf", env: { KAFKA_PASSWORD: "in-env-2" } },
      vars: { word: "in-vars-4" },
      kafka: await sharedKafka(),
    },
    [],
    { CLUSTER_TOKEN: "inherited-5" },
  );
  const stored = space.filesIn("results");
  const everything = [stdout, stderr, ...Object.values(stored)].join("\n");
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  for (const file of ["logs/sh.log", "configs/sh/shipper.conf"]) {
    expect(Object.entries(stored).find(([path]) => path.endsWith(file))[1]).toContain("batch = 5");
  }
  expect(readFileSync(join(space.dir, "shipper.conf"), "utf8")).toContain("in-config-1");
});
