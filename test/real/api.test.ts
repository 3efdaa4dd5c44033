import { compare, Failure, listRuns, loadScenario, readRuns, run } from "tailmark";
import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { ROOT, workspace } from "../support/workspace.js";

test("a suite of the user's own can run a scenario, and read it back", async () => {
  const { dir, write } = workspace();
  const path = write("own.yaml", {
    load: steady(100, "1s"),
    pipeline: testShipper({ drop: [10, 3] }),
    drain: { quiet: "1s" },
  });
  const scenario = loadScenario(path, { kafka: await sharedKafka(), "load.phases.steady.rate": 200 });
  const { record, folder } = await run(scenario, { results: dir });
  expect(record).toMatchObject({ verdict: "fail", total: { written: 200, lost: 20 } });
  expect(listRuns({ results: dir, scenario: "own" })).toMatchObject([{ folder, record: { id: record.id } }]);
  await expect(run(scenario, { results: dir, signal: AbortSignal.abort() })).rejects.toThrow();
});

test("it can read and compare the ledger, and a mistake is a Failure", () => {
  const results = `${ROOT}/results`;
  expect(readRuns("reference-flume", { results })[0].record.scenario).toBe("flume-gate");
  const verdictBy = (rules) => compare("reference-flume", "reference-linger-20", { results, rules }).verdict;
  expect([verdictBy({}), verdictBy({ floor: "1s" })]).toEqual(["regression", "no-change"]);
  expect(() => verdictBy({ gate: "p98" })).toThrow(Failure);
  expect(() => loadScenario("quickstart", { "load.fils": 2 })).toThrow('Did you mean "files"');
});
