import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { kcatTally } from "../support/kcat-tally.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

/** Keeps a run's own broker up after the repeat, until the topic has been counted. */
const HOLD = ["sh", "-c", 'echo "$1 $2" >"$0.new"; mv "$0.new" "$0"; until [ -e "$0.counted" ]; do sleep 0.1; done'];

/** Runs a bundled scenario, shortened by `settings`, and checks its counts against kcat's. */
async function tallied(scenario, settings) {
  const space = workspace();
  const place = join(space.dir, "topic");
  const all = {
    "load.phases": "[{ name: steady, rate: 1000, duration: 10s }]",
    "drain.quiet": "6s",
    "pipeline.after": JSON.stringify([...HOLD, place, "{{brokers}}", "{{topic}}"]),
    ...settings,
  };
  const sets = Object.entries(all).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  const { child, done } = space.start(["run", scenario, "--json", ...sets]);
  await vi.waitUntil(() => existsSync(place) || child.exitCode !== null, { timeout: 250_000 });
  if (!existsSync(place)) throw new Error((await done).stderr);
  const [brokers, topic] = readFileSync(place, "utf8").trim().split(" ");
  const tally = await kcatTally({ brokers, topic });
  space.write("topic.counted", "");
  const { record, stderr } = await done;
  expect(record?.repeats[0].ending, stderr).toEqual({ kind: "drained" });
  expect(record.total).toMatchObject({ written: 10_000, delivered: tally.delivered, duplicates: tally.duplicates });
  const missing = tally.streams.flatMap((stream) => stream.missing(5000));
  expect(record.repeats[0].lostRanges.map(({ from, to }) => [from, to])).toEqual(missing);
  expect(record.repeats[0].faults.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  return { ...record, faults: record.repeats[0].faults };
}

test("a killed Flume repeats lines, and a stopped one comes back without its log being taken for a refusal", async () => {
  const { total, faults, repeats } = await tallied("agent-crash", {
    faults: "[{ at: 2s, target: flume, do: kill }, { at: 8s, target: pipeline, do: stop }]",
  });
  expect(faults[0].effect.duplicates).toBeGreaterThan(0);
  expect(faults[0].effect.duplicates).toBeLessThanOrEqual(total.duplicates);
  expect(repeats[0].repeatedRanges[0].beside[0].name).toBe("kill of the pipeline");
});

test("killed during a broker's outage, a memory channel loses lines and a file channel none", async () => {
  const timetable = { "faults.0.at": "2s", "faults.0.for": "6s", "faults.1.at": "7s", "faults.1.for": "1s" };
  const [memory, file] = await Promise.all([
    tallied("broker-outage", timetable),
    tallied("broker-outage", { ...timetable, "pipeline.config": "flume/file-channel.conf" }),
  ]);
  expect(memory.verdict).toBe("fail");
  expect(memory.total.lost).toBeGreaterThan(0);
  expect(memory.faults[1].effect.lost).toBe(memory.total.lost);
  expect(file.total.lost).toBe(0);
  expect(file.faults[0].effect.peakLatencyMs).toBeGreaterThan(5000);
});

/** With no pipeline, so that any loss or delay is that of our own producer and reader. */
async function expectRiddenOut(duration, scenario) {
  const { record, stderr } = await workspace().run({
    load: steady(500, duration, { into: "kafka", lineBytes: 1024, producer: { queue: "1MiB" } }),
    drain: { quiet: "1s" },
    ...scenario,
  });
  expect(record?.total, stderr).toMatchObject({ lost: 0, pending: 0, duplicates: 0 });
  const [repeat] = record.repeats;
  expect(repeat.ending).toEqual({ kind: "drained" });
  expect(repeat.faults.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  expect(record.total.harness.readerLagMs.max).toBeLessThan(record.total.latencyMs.max / 2);
  return repeat;
}

test("the only broker's death is not the harness's lag, and noisy neighbours carry on after it", async () => {
  const { faults, neighbours, foreignRecords } = await expectRiddenOut("4s", {
    kafka: { partitions: 2 },
    faults: [{ at: "2s", target: "broker", do: "kill", for: "1s" }],
    neighbours: { write: "1MB/s", read: "2MB/s", behind: "8MB" },
  });
  expect(faults[0].effect.peakLatencyMs).toBeGreaterThan(1000);
  expect(neighbours.write.achieved).toBeGreaterThan(0.5e6);
  expect(neighbours.read.achieved).toBeGreaterThan(1e6);
  expect(foreignRecords).toBe(0);
});

test("in a cluster, partitions are reassigned and the leader is killed, with every line counted once", async () => {
  const { faults } = await expectRiddenOut("8s", {
    kafka: { nodes: 3, partitions: 2 },
    faults: [
      { at: "1s", do: "reassign" },
      { at: "6s", target: "broker", do: "kill" },
    ],
  });
  expect(faults[1].detail).toMatch(/^It struck broker \d, which led [12] of 2 partitions/);
  expect(faults[1].effect.peakLatencyMs).toBeGreaterThan(1000);
});
