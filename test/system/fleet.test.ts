import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { TOKEN } from "../support/fleet.js";
import { kcatTally } from "../support/kcat-tally.js";
import { FAR, NEAR, skewed, startNetwork } from "../support/network.js";
import { steady } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

const ONE_WAY_MS = 10;
const OFFSETS_S = [5, -5, 60, -0.25, 3600, 0];

let network = {};
beforeAll(async () => {
  network = await startNetwork(OFFSETS_S.length, ONE_WAY_MS);
});
afterAll(() => network[Symbol.asyncDispose]());

/** Six Flume agents, each on a host with its own idea of the time. `onLoad` is called once the load is under way. */
async function measured(link, onLoad = () => {}) {
  const topic = await network.topic(randomUUID());
  const space = workspace();
  const path = space.write("fleet.yaml", {
    load: steady(200, "5s", { files: 2 }),
    pipeline: { use: "flume" },
    kafka: { brokers: NEAR.brokers, topic },
    probes: false,
  });
  const measure = space.start(
    ["measure", path, "--listen", NEAR.control, "--generators", "6", "--json"],
    TOKEN,
    network.hub,
  );
  const generators = OFFSETS_S.map((seconds, index) =>
    space.start(
      ["generate", path, "--join", link.control, "--name", `web-${index}`, "--set", `kafka.brokers=${link.brokers}`],
      { ...TOKEN, ...skewed(seconds, 100) },
      network.hosts[index],
    ),
  );
  await measure.untilSaid(/steady/);
  onLoad(generators);
  const { code, record, stderr } = await measure.done;
  expect(record?.hosts, stderr).toHaveLength(6);
  const tally = await kcatTally({ brokers: NEAR.brokers, topic }, network.hub);
  expect(record.total).toMatchObject({ delivered: tally.delivered, duplicates: tally.duplicates, lost: 0 });
  for (const [index, { clock, problem }] of record.repeats[0].hosts.entries()) {
    // 100 ppm of a test's few minutes is up to 30 ms.
    if (!problem) expect(Math.abs(clock.offsetMs - 1000 * OFFSETS_S[index])).toBeLessThan(30 + clock.uncertaintyMs);
  }
  return { code, record, exits: await Promise.all(generators.map(async ({ done }) => (await done).code)) };
}

test("six hosts with their own Flume agents and skewed clocks give one run with exact counts", async () => {
  const { record, exits } = await measured(NEAR);
  expect(record.hosts.map(({ written, delivered }) => [written, delivered])).toEqual(Array(6).fill([1000, 1000]));
  for (const [index, { latencyMs }] of record.hosts.entries()) {
    expect(latencyMs.min).toBeGreaterThan(-record.repeats[0].hosts[index].clock.uncertaintyMs);
  }
  expect(exits).toEqual([0, 0, 0, 0, 0, 0]);
});

test("with delay on the links and one host killed, the others stay exact and the run is inconclusive", async () => {
  const { code, record } = await measured(FAR, (generators) => generators[2].child.kill("SIGKILL"));
  expect(code).toBe(3);
  expect(record.reasons.join()).toContain("Generator web-2 died or was cut off");
  expect(record.hosts.map(({ delivered }) => delivered === 1000)).toEqual([true, true, false, true, true, true]);
  // The trip could have been all one leg, for all that anyone can tell.
  expect(record.repeats[0].hosts[0].clock.uncertaintyMs).toBeGreaterThan(ONE_WAY_MS - 1);
});
