import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logFileBytes } from "../../src/run/disk.js";
import { START_US } from "../support/lines.js";
import { planWith, refusalOf } from "../support/plans.js";
import { markersIn, virtualLoad } from "../support/virtual-load.js";
import { workspace } from "../support/workspace.js";

const NAME = "tailmark-1.log";
const phases = (rate, duration) => [{ rate, duration }];

/** Each file's first and last sequence number, having checked that none between is missing. */
function spansOf(files) {
  const spans = Object.entries(files).map(([name, bytes]) => {
    const sequences = markersIn(bytes).map(({ sequence }) => sequence);
    expect(sequences).toEqual(sequences.map((_, index) => sequences[0] + index));
    return [name, sequences.length > 0 ? [sequences[0], sequences.at(-1)] : []];
  });
  return Object.fromEntries(spans);
}

test.each(["rename", "copytruncate"])("%s by time makes a chain, newest first, and drops the oldest", async (mode) => {
  const load = await virtualLoad(planWith({ phases: phases(10, "4s"), rotation: { mode, every: "1s", keep: 2 } }));
  const inode = statSync(join(load.dir, NAME)).ino;
  load.generator.probe(0, 1024);
  load.run();
  expect(spansOf(load.files())).toEqual({ [NAME]: [31, 39], [`${NAME}.1`]: [21, 30], [`${NAME}.2`]: [11, 20] });
  expect(
    load.events.map(({ change, atUs, sequence, removed }) => [change, atUs - START_US, sequence, removed]),
  ).toEqual([
    [mode, 1e6, 11, undefined],
    [mode, 2e6, 21, undefined],
    [mode, 3e6, 31, { from: 0, end: 11 }],
  ]);
  if (mode === "copytruncate") expect(statSync(join(load.dir, NAME)).ino).toBe(inode);
});

test("delete leaves only the new file, and says what the old one held", async () => {
  const load = await virtualLoad(planWith({ phases: phases(10, "2s"), rotation: { mode: "delete", every: "1s" } }));
  load.run();
  expect(spansOf(load.files())).toEqual({ [NAME]: [11, 19] });
  expect(load.events).toMatchObject([{ change: "delete", sequence: 11, removed: { from: 0, end: 11 } }]);
});

test.each([1, 700_000])(
  "rotation by size falls at the same lines when the generator wakes every %i µs",
  async (tickUs) => {
    const load = await virtualLoad(planWith({ files: 2, phases: phases(200, "1s"), rotation: { every: "10KB" } }));
    load.generator.probe(0, 1024);
    load.run(tickUs);
    const files = load.files();
    expect(spansOf(files)).toMatchObject({ [NAME]: [80, 99], [`${NAME}.1`]: [40, 79], [`${NAME}.2`]: [0, 39] });
    expect(new Set(Object.values(files).map((bytes) => bytes.toString().split("\n")[0])).size).toBe(6);
  },
);

test("a large file is copied whole while lines keep coming", async () => {
  const rotation = { mode: "copytruncate", every: "3MB" };
  const load = await virtualLoad(planWith({ lineBytes: 1000, phases: phases(8000, "1s"), rotation }));
  load.run(10_000);
  const [first, second] = load.events.map(({ sequence }) => sequence);
  expect(spansOf(load.files())).toEqual({
    [`${NAME}.2`]: [0, first - 1],
    [`${NAME}.1`]: [first, second - 1],
    [NAME]: [second, 7999],
  });
});

test("a file with no new lines is left alone, and filtered lines take no sequence numbers", async () => {
  const load = await virtualLoad(
    planWith({ filtered: "DEBUG", phases: [...phases(100, "900ms"), ...phases(0, "5s")], rotation: { every: "1s" } }),
  );
  const [{ written }] = load.run().streams;
  expect(written).toBeLessThan(90);
  expect(load.events).toMatchObject([{ sequence: written }]);
});

test("in the user's folder, everything of ours goes at the end, and nothing else", async () => {
  const space = workspace();
  space.write(`logs/${NAME}.7`, "theirs");
  const dir = join(space.dir, "logs");
  const load = await virtualLoad(planWith({ dir, phases: phases(10, "9s"), rotation: { every: "1s", keep: 3 } }));
  load.run();
  expect(readdirSync(dir)).toHaveLength(5);
  load.input[Symbol.dispose]();
  expect(space.filesIn("logs")).toEqual({ [`${NAME}.7`]: "theirs" });
  expect(existsSync(load.input.target.manifest)).toBe(false);
});

test("an old file's name that is taken is refused, at the start or when it is reached, and the file is kept", async () => {
  const space = workspace();
  const plan = planWith({ dir: join(space.dir, "logs"), rotation: { every: "1s" } });
  const load = await virtualLoad(plan);
  writeFileSync(join(load.dir, `${NAME}.2`), "theirs");
  expect(() => load.run(100_000)).toThrow(`${NAME}.2 already exists`);
  load.input[Symbol.dispose]();
  await expect(virtualLoad(plan)).rejects.toThrow(`${NAME}.2 already exists`);
  expect(space.filesIn("logs")).toEqual({ [`${NAME}.2`]: "theirs" });
});

test("a long run rotates unasked, and the disk check counts on it", () => {
  const day = phases(2000, "24h");
  const { workload } = planWith({ phases: day });
  expect(workload.rotation).toEqual({ mode: "rename", everyMs: 977_000, keep: 3 });
  expect(logFileBytes(workload)).toBeLessThan(2.1e9);
  expect(logFileBytes(planWith({ phases: day, rotation: { every: "1m" } }).workload)).toBeLessThan(2.1e9);
  expect(logFileBytes(planWith({ phases: day, rotation: "none" }).workload)).toBe(2000 * 86_400 * 256);
  for (const short of [phases(1_000_000, "1m"), phases(10, "24h")]) {
    expect(planWith({ phases: short }).workload).not.toHaveProperty("rotation");
  }
});

test.each([
  [{ rotation: { every: "10" } }, "has no unit"],
  [{ rotation: { every: "10s" } }, "is never reached"],
  [{ rotation: { every: "64MB" } }, "no file gets more than 2.56 MB"],
  [{ rotation: { every: "1s", mode: "delete", keep: 2 } }, "does not apply to delete"],
  [{ rotation: { every: "100ms" }, files: 1000 }, "would rotate 10,000 files a second"],
  [{ rotation: { every: "1s" }, spool: { every: "1s" } }, "does not apply to a spool"],
  [{ rotation: { every: "1s" }, into: "kafka" }, "does not apply when load.into is kafka"],
])("%j is refused", (load, message) => {
  expect(refusalOf(load)).toContain(message);
});
