import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const SHIPPER = fileURLToPath(new URL("../support/limited-shipper.mjs", import.meta.url));
const pipeline = {
  command: [process.execPath, SHIPPER, "{{logDir}}", "{{brokers}}", "{{topic}}", "{{limit}}", "{{delay}}"],
};
/** So few lines that a busy machine seldom makes the harness late for one. */
const TRICKLE = steady(3, "1s");
const rowsOf = (csv) => parse(csv, { columns: true });

test("a sweep goes on past a variant that will not start, resumes, ranks, and leaves its runs in the ledger", async () => {
  const { write, start, tailmark, filesIn } = workspace();
  write("s.yaml", {
    load: TRICKLE,
    pipeline,
    kafka: await sharedKafka(),
    drain: { quiet: "3s" },
    vars: { limit: 10_000, delay: 0 },
    variants: { quick: {}, slow: { "vars.delay": 1500 }, dead: { "vars.limit": "none" } },
  });
  const args = ["sweep", "s.yaml", "--repeat", "1", "--json"];
  const first = start(args);
  await first.untilSaid(/: P99 /);
  first.child.kill("SIGINT");
  const interrupted = await first.done;
  expect(interrupted).toMatchObject({ code: 130, record: { verdict: "inconclusive", winner: null } });

  const outs = ["csv", "md", "html", "xml"].flatMap((ending) => ["--out", `out/sweep.${ending}`]);
  const { code, record, stderr } = await tailmark([...args, "--resume", ...outs]);
  expect(record, stderr).toMatchObject({
    id: interrupted.record.id,
    winner: "quick",
    variants: [
      { name: "quick", rank: 1, runs: [expect.any(String)] },
      { name: "slow", rank: 2, runs: [expect.any(String)] },
      { name: "dead", rank: null, verdict: "broken", reasons: [expect.stringContaining("is no limit")] },
    ],
  });
  expect(code).toBe(4);
  const runsOf = ({ variants }) => variants.flatMap(({ runs }) => runs);
  expect(runsOf(record)).toContain(runsOf(interrupted.record)[0]);

  const out = filesIn("out");
  const slow = rowsOf(out["sweep.csv"]).find((row) => row.variant === "slow" && row.metric === "p50");
  expect(Number(slow.value)).toBeGreaterThan(1490);
  for (const page of [out["sweep.md"], out["sweep.html"]]) expect(page).toContain("WINNER: quick");
  expect(out["sweep.xml"]).toContain('errors="1"');

  const [compared, history] = await Promise.all([
    tailmark(["compare", "latest:quick", "latest:slow", "--json"]),
    tailmark(["history", "--json"]),
  ]);
  expect(compared.record.verdict).toBe("regression");
  expect(history.record.runs.map(({ id }) => id)).toEqual(expect.arrayContaining(runsOf(record)));
  expect(history.record.trends).toEqual([]);
});

test("base against branch is a regression, with the changed setting, and is refused under another load", async () => {
  const { write, tailmark } = workspace();
  const scenario = { load: TRICKLE, pipeline, kafka: await sharedKafka() };
  write("base/s.yaml", { ...scenario, vars: { limit: 10_000, delay: 0 } });
  write("s.yaml", { ...scenario, vars: { limit: 10_000, delay: 700 } });
  const { code, record, stderr } = await tailmark(["sweep", "base/s.yaml", "s.yaml", "--repeat", "1", "--json"]);
  expect([code, record.verdict], stderr).toEqual([1, "regression"]);
  expect(record.comparison.candidates[0].changed.settings).toContainEqual({
    what: "vars delay",
    before: "0",
    after: "700",
  });

  write("s.yaml", { ...scenario, load: steady(4, "1s"), vars: { limit: 10_000, delay: 0 } });
  expect(await tailmark(["sweep", "base/s.yaml", "s.yaml"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/different workloads.*3 lines\/s.*4 lines\/s/s),
  });
});

test("capacity stays under a known limit, though trials above it pass the threshold", async () => {
  const { write, tailmark, filesIn } = workspace();
  const vars = { limit: 1000, delay: 0 };
  write("s.yaml", { load: steady(1200, "1s"), pipeline, kafka: await sharedKafka(), vars, thresholds: ["p99 < 3s"] });
  const search = ["--max-rate", "1200", "--warm-up", "0s", "--trial", "4s", "--confirm", "5s"];
  const outs = ["--out", "out/c.csv", "--out", "out/c.html"];
  const { code, record, stderr } = await tailmark(["capacity", "s.yaml", "--json", ...search, ...outs]);

  expect(code, stderr).toBe(0);
  // A stall of a busy machine leaves a real backlog this near the limit, so the 5% is the benchmark's to show.
  expect(record.linesPerSecond, stderr).toSatisfy((rate) => rate > 600 && rate <= 1000);
  const above = record.trials.findLast(({ linesPerSecond }) => linesPerSecond === 1200);
  expect(above.latencyMs.p99).toBeLessThan(3000);
  expect(above.outcome).not.toBe("held");
  expect(record.total).toMatchObject({ capacity: record.linesPerSecond, lost: 0 });
  expect(rowsOf(filesIn("out")["c.csv"])).toHaveLength(record.trials.length);
  expect(filesIn("out")["c.html"]).toContain("Latency against the rate");
  expect((await tailmark(["report", "latest", "--json"])).record).toEqual(record);
});
