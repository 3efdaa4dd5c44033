import { expect, test } from "vitest";
import { sharedKafka } from "../support/kafka.js";
import { kcatTally } from "../support/kcat-tally.js";
import { workspace } from "../support/workspace.js";

/** Runs a bundled scenario with some keys changed, and checks its counts against kcat's. */
async function runTallied(name, changes) {
  const kafka = await sharedKafka(2);
  const sets = Object.entries({ kafka, "drain.quiet": "2s", ...changes }).flatMap(([key, value]) => [
    "--set",
    `${key}=${typeof value === "object" ? JSON.stringify(value) : value}`,
  ]);
  const space = workspace();
  const { record, stderr } = await space.tailmark(["run", name, "--json", ...sets]);
  expect(record?.repeats[0].ending, stderr).toEqual({ kind: "drained" });
  const tally = await kcatTally(kafka);
  const sum = (key) => record.phases.reduce((total, phase) => total + phase[key], 0);
  expect(tally).toMatchObject({ delivered: sum("delivered"), duplicates: sum("duplicates") });
  const timeline = space.filesIn(`results/${name}/${record.id}`)["timeline.jsonl"].trim().split("\n").map(JSON.parse);
  return { record, repeat: record.repeats[0], tally, timeline };
}

const steady = (rate, duration) => [{ name: "steady", rate, duration }];
const pairs = (ranges) => ranges.map(({ from, to }) => [from, to]);

test("Flume repeats a whole file after a rename that still matches", async () => {
  const { record, repeat, tally, timeline } = await runTallied("rotation", {
    "load.files": 1,
    "load.rotation.every": "3s",
    "load.phases": steady(1000, "5s"),
  });
  const [rotation] = timeline.filter(({ name }) => name === "rename");
  expect(record.total).toMatchObject({ written: 5000, lost: 0 });
  expect(repeat.repeatedRanges).toMatchObject([{ from: 0, beside: [{ name: "rename" }] }]);
  expect(pairs(repeat.repeatedRanges)).toEqual(tally.streams[0].repeated);
  // All that it had read before the rename.
  expect(repeat.repeatedRanges[0].to).toBeLessThan(rotation.sequence);
  expect(repeat.repeatedRanges[0].to).toBeGreaterThan(rotation.sequence - 1000);
});

test("copytruncate loses the lines that Flume had not read, each range beside its rotation", async () => {
  const { record, repeat, tally } = await runTallied("rotation", {
    "vars.suffix": "$",
    "load.files": 1,
    "load.rotation": { mode: "copytruncate", every: "1s", wait: "0s" },
    "load.phases": steady(10_000, "4s"),
  });
  expect(record).toMatchObject({ verdict: "fail", total: { written: 40_000 } });
  expect(pairs(repeat.lostRanges)).toEqual(tally.streams[0].missing(40_000));
  expect(new Set(repeat.lostRanges.map(({ beside }) => beside?.[0].name))).toEqual(new Set(["copytruncate"]));
});

test("a hot file starves the quiet ones until maxBatchCount is set", async () => {
  const load = { "load.lineBytes": 100, "load.backlog": { lines: 700_000 }, "load.phases": steady(3000, "2s") };
  const medians = ({ record }) => record.streams.map(({ latencyMs }) => latencyMs.p50);
  const starved = await runTallied("hot-file", load);
  const fair = await runTallied("hot-file", { ...load, "vars.maxBatchCount": 1 });
  for (const { record, repeat } of [starved, fair]) {
    expect(record.phases).toMatchObject([{ delivered: 700_000 }, { delivered: 6000 }]);
    expect(repeat.backlog.catchUpMs).toBeGreaterThan(repeat.backlog.firstLineMs);
  }
  // Each run is its own yardstick, since how long the hot file takes depends on the machine.
  const [hot, ...quiet] = medians(starved);
  const [stillHot, ...served] = medians(fair);
  expect(Math.min(...quiet)).toBeGreaterThan(hot * 0.8);
  expect(Math.max(...served)).toBeLessThan(stillHot / 3);
});
