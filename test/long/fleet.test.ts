import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { keyFrom, secureSocket } from "#dist/fleet/wire.js";
import { relayTo, startFleet, TOKEN } from "../support/fleet.js";
import { sharedKafka } from "../support/kafka.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { workspace } from "../support/workspace.js";

test("two hosts give one exact run, through a break in a link, and strangers are turned away", async () => {
  const space = workspace();
  const scenario = {
    load: steady(200, "4s", { files: 2 }),
    pipeline: testShipper(),
    kafka: await sharedKafka(3),
    readers: 2,
    repeat: 2,
  };
  const { measure, generate, port } = await startFleet(space, scenario, 2);
  await measure.untilSaid(/Waiting for 2 generators/);

  for (const message of ['{"kind":"hello","name":"../x"}\n', "x".repeat(2 ** 21)]) {
    const socket = secureSocket(keyFrom(TOKEN.TAILMARK_TOKEN), { host: "127.0.0.1", port });
    await new Promise((resolve) =>
      socket
        .on("error", () => {})
        .on("close", resolve)
        .resume()
        .write(message),
    );
  }
  const [wrongToken, wrongRate] = await Promise.all([
    generate("c", { env: { TAILMARK_TOKEN: "not-the-token-of-this-run" } }).done,
    generate("d", { more: ["--set", "load.phases.steady.rate=300"] }).done,
  ]);
  expect(wrongToken).toMatchObject({ code: 2, stderr: expect.stringContaining("another TAILMARK_TOKEN") });
  expect(wrongRate).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("differs from that of measure in load.phases"),
  });

  const relay = await relayTo(port);
  const generators = [generate("b", { via: relay.port }), generate("a")];
  await measure.untilSaid(/steady/);
  relay.cut();
  await sleep(1500);
  relay.isCut = false;

  const { record, stderr } = await measure.done;
  expect(record?.total, stderr).toMatchObject({ written: 3200, delivered: 3200, lost: 0, duplicates: 0, negative: 0 });
  expect(record.hosts).toMatchObject([
    { name: "a", written: 1600, delivered: 1600 },
    { name: "b", written: 1600, delivered: 1600 },
  ]);
  expect(record.streams.map(({ name }) => name)).toContain("b/tailmark-2.log");
  expect(record.repeats.flatMap(({ hosts }) => hosts.flatMap(({ problem }) => problem ?? []))).toEqual([]);
  // Here every host has the same clock, so the true offset is known.
  for (const { clock } of record.repeats[1].hosts)
    expect(Math.abs(clock.offsetMs)).toBeLessThan(clock.uncertaintyMs + 1);
  expect(stderr).toMatch(/may still be off by up to [\d.]+ ms/);
  const [b, a] = await Promise.all(generators.map(({ done }) => done));
  expect([a.code, b.code]).toEqual([0, 0]);
  expect(b.stderr).toContain("Joined again");
  expect(Buffer.concat(relay.seen).toString("latin1")).not.toMatch(/a-token|written|hello/);
  expect(readdirSync(space.scratch)).toEqual([]);
});

describe.concurrent("a fleet that falls apart", () => {
  test("a generator that dies and one that never joins are named, and their lines are not loss", async (context) => {
    const space = workspace(context);
    const scenario = {
      load: steady(200, "5s"),
      pipeline: testShipper({ delayMs: 300 }),
      kafka: await sharedKafka(),
      thresholds: ["p99 < 10s"],
    };
    const { measure, generate } = await startFleet(space, scenario, "a,b,c", ["--set", "ready.limit=8s"]);
    const [, doomed] = [generate("a"), generate("b")];
    await measure.untilSaid(/steady/);
    await sleep(1000);
    doomed.child.kill("SIGKILL");
    const { code, record, stderr } = await measure.done;
    expect(code, stderr).toBe(3);
    expect(record.reasons.join("\n")).toMatch(/Generator b died or was cut off.*\nGenerator c never joined/);
    const [a, b, c] = record.hosts;
    expect([a, c]).toMatchObject([{ written: 1000, delivered: 1000 }, { written: 0 }]);
    expect(b.written).toBeGreaterThan(100);
    expect(b.written).toBeLessThan(1000);
    expect(record.total).toMatchObject({ written: a.written + b.written, lost: 0, pending: b.pending });
    expect(record.repeats[0].lostRangeCount).toBe(0);
  });

  test("a generator stops by itself when measure is gone, and leaves nothing", async (context) => {
    const space = workspace(context);
    const scenario = { load: steady(10, "10m"), pipeline: testShipper(), kafka: await sharedKafka() };
    const { measure, generate } = await startFleet(space, scenario, 1);
    const generator = generate("a");
    await measure.untilSaid(/steady/);
    measure.child.kill("SIGKILL");
    expect(await generator.done).toMatchObject({
      code: 4,
      stderr: expect.stringContaining("measure has not answered"),
    });
    expect(readdirSync(space.scratch)).toEqual([]);
  });
});
