import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveJars } from "#dist/stack/jars.js";
import { findJava } from "#dist/stack/java.js";
import { sharedKafka } from "../support/kafka.js";
import { FORMAT_1, ledgerSpace } from "../support/ledger.js";
import { startup } from "../support/startup.js";
import { ROOT } from "../support/workspace.js";

test("a real Flume agent that lingers fails against its baseline, and the changed line is shown", async () => {
  const space = ledgerSpace();
  const phases = [
    { name: "warm-up", rate: 200, duration: "2s", warmup: true },
    { name: "steady", rate: 100, duration: "2s" },
  ];
  const scenario = { load: { phases }, pipeline: { use: "flume" }, kafka: await sharedKafka() };
  expect((await space.run(scenario)).code).toBe(0);
  expect((await space.cli("baseline", "set", "main")).code).toBe(0);

  // Far beyond what a cold broker or a busy machine adds, since this is one short run against one.
  const { code, record } = await space.run(scenario, [
    "--set",
    "vars.lingerMs=400",
    "--baseline",
    "main",
    "--out",
    "out/gate.md",
  ]);
  expect({ code, run: record.verdict, gate: record.comparison.verdict }).toEqual({
    code: 1,
    run: "pass",
    gate: "regression",
  });
  expect(space.filesIn("out")["gate.md"]).toContain("+ agent.sinks.kafka.kafka.producer.linger.ms = 400");
});

test("Java's HdrHistogram reads an hlog, and finds the run's own figures", async () => {
  const space = ledgerSpace();
  space.copy(FORMAT_1);
  const { record } = await space.cli("report", "--json", "--out", "run.hlog");
  const jars = await resolveJars("HdrHistogram", ["org.hdrhistogram:HdrHistogram:2.2.2"], startup);
  const args = ["-cp", join(jars, "*"), join(ROOT, "test/fixtures/ReadHlog.java"), join(space.dir, "run.hlog")];
  const lines = execFileSync((await findJava()).program, args, { encoding: "utf8" })
    .trim()
    .split("\n");
  const read = Object.fromEntries(
    lines.map((line) => line.split(" ")).map(([tag, ...rest]) => [tag, rest.map(Number)]),
  );

  const startMs = Date.parse(record.repeats[0].startedAt);
  const figures = ({ delivered, latencyMs }, afterMs) => [
    expect.closeTo(startMs + afterMs, -1),
    delivered,
    expect.closeTo(latencyMs.p50 * 1000),
    expect.closeTo(latencyMs.p99 * 1000),
  ];
  expect(read).toEqual({
    untagged: figures(record.total, 0),
    "phase.warm-up": figures(record.phases[0], 0),
    "phase.steady": figures(record.phases[1], 3000),
    second: [expect.closeTo(startMs, -1), 80_000, expect.any(Number), expect.any(Number)],
  });
});
