import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Timetable } from "../../src/load/timetable.js";
import { START_US } from "../support/lines.js";
import { planWith, refusalOf } from "../support/plans.js";
import { markersIn, virtualLoad } from "../support/virtual-load.js";

test("one hot file among a thousand is two lines of scenario", () => {
  const { weights } = planWith({ files: [{ share: "90%" }, { count: 999 }] }).workload;
  expect(weights).toEqual([8991, ...Array(999).fill(1)]);
});

test("shares are met to a thousandth of each", async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 98 }),
      fc.integer({ min: 1, max: 7 }),
      fc.integer({ min: 1, max: 300 }),
      (percent, hot, quiet) => {
        const { weights } = planWith({ files: [{ count: hot, share: `${percent}%` }, { count: quiet }] }).workload;
        const share = (weights[0] * hot) / weights.reduce((sum, weight) => sum + weight);
        expect(Math.abs((share * 100) / percent - 1)).toBeLessThan(0.002);
      },
    ),
    { numRuns: 30 },
  );
});

test("idle and late files get no lines while away, and the others keep up the whole rate", async () => {
  const files = [{}, { idle: { at: "1s", for: "2s" } }, { appears: "2s" }];
  const plan = planWith({ files, phases: [{ rate: 60, duration: "4s" }] });
  const load = await virtualLoad(plan);
  expect(Object.keys(load.files())).toEqual(["tailmark-1.log", "tailmark-2.log"]);
  load.run();
  const markers = Object.values(load.files()).map(markersIn);
  const bySecond = (stream) =>
    [0, 1, 2, 3].map((second) => stream.filter(({ atUs }) => Math.floor(atUs / 1e6) === second).length);
  expect(markers.map(bySecond)).toEqual([
    [30, 60, 30, 20],
    [30, 0, 0, 20],
    [0, 0, 30, 20],
  ]);
  expect(load.events).toMatchObject([{ change: "creation", stream: 2, atUs: START_US + markers[2][0].atUs }]);
  const timetable = new Timetable(plan.workload);
  for (const { stream, sequence, atUs } of markers.flat()) {
    expect(Math.abs(timetable.dueUs(stream, sequence) - atUs)).toBeLessThanOrEqual(1);
  }
});

test("a generator that wakes late deals the same lines to the same files", async () => {
  const files = [{ share: "70%" }, { count: 2, idle: { for: "333ms" } }, { count: 3, appears: "1500ms" }];
  const plan = planWith({
    files,
    phases: [
      { rate: { from: 0, to: 900 }, duration: "1s" },
      { rate: 77, duration: "1s" },
    ],
  });
  const [prompt, late] = [await virtualLoad(plan), await virtualLoad(plan)];
  expect(late.run(5e6).streams).toEqual(prompt.run().streams);
});

test("files are spread over folders, which the glob covers", async () => {
  const plan = planWith({ files: 3, folders: 2 });
  expect(plan.streams).toEqual(["app-1/tailmark-1.log", "app-2/tailmark-2.log", "app-1/tailmark-3.log"]);
  const load = await virtualLoad(plan);
  expect(Object.keys(load.files())).toEqual(plan.streams.toSorted());
  expect(load.input.values.logGlob).toBe(`${load.dir}/app-*/tailmark-*.log`);
});

test("a backlog is a phase of its own, numbered first, whose lines have no lag", async () => {
  const load = await virtualLoad(planWith({ files: 2, backlog: "256KB", phases: [{ rate: 10, duration: "1s" }] }));
  const { phases, streams } = load.run();
  expect(phases).toMatchObject([{ written: 1000, lag: { count: 0 } }, { written: 10 }]);
  expect(streams[0]).toEqual({ written: 505, measured: 5 });
  expect(markersIn(load.files()["tailmark-1.log"]).slice(499, 501)).toMatchObject([
    { tag: 0, sequence: 499 },
    { tag: 1, sequence: 500 },
  ]);
});

test.each([
  [{ files: [{ share: "90" }, {}] }, "Write it as 90%"],
  [{ files: [{ share: "100%" }, {}] }, "must leave some of the rate"],
  [{ files: [{ share: "60%" }, { share: "30%" }] }, "must add up to 100%"],
  [{ files: [{ share: "99.99%" }, { count: 3999 }] }, "too fine"],
  [{ files: [{ count: 4000 }, {}] }, "the limit is 4,000"],
  [{ files: [{ appears: "1s" }] }, "at times all idle or yet to appear"],
  [{ files: [{}, { appears: "10s" }] }, "after the last phase has ended"],
  [{ files: [{}, {}], weights: [1, 2] }, "cannot go with groups"],
  [{ files: 2, folders: 3 }, "is more than the 2 files can fill"],
  [{ backlog: "2GB", into: "kafka" }, "over 1 GB in one partition"],
  [{ backlog: 5000 }, "has no unit"],
  [{ backlog: "2000GB" }, "at most 1 TB"],
  [{ backlog: "1MB", phases: [{ name: "Backlog", rate: 1, duration: "1s" }] }, "is taken by load.backlog"],
])("%j is refused", (load, message) => {
  expect(refusalOf(load)).toContain(message);
});

test("a backlog needs a pipeline, and on an existing cluster must be under the limit there", () => {
  expect(refusalOf({ backlog: "1MB", into: "kafka" }, { pipeline: undefined })).toContain("needs a pipeline");
  const kafka = { brokers: "127.0.0.1:9", topic: "logs" };
  expect(refusalOf({ backlog: "1GB" }, { kafka })).toContain("Raise load.maxBacklog");
});
