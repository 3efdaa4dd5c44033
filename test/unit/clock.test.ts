import { expect, onTestFinished, test, vi } from "vitest";
import { clockFrom, sleepUs, takeAnchor } from "../../src/clock/clock.js";

test("the clock starts at wall time, and a step of the wall clock does not move it", () => {
  const beforeUs = Date.now() * 1000;
  const clock = clockFrom(takeAnchor());
  const firstUs = clock();
  expect(firstUs).toBeGreaterThanOrEqual(beforeUs);
  expect(firstUs).toBeLessThan((Date.now() + 1) * 1000);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(clock() - firstUs).toBeGreaterThanOrEqual(0);
  expect(clock() - firstUs).toBeLessThan(1_800_000_000);
});

test("an anchor is not put out by a stall just as the wall clock ticks", () => {
  const now = Date.now;
  const readings = new Set();
  const spy = vi.spyOn(Date, "now").mockImplementation(() => {
    const wallMs = now();
    if (!readings.has(wallMs) && readings.add(wallMs).size === 2) sleepUs(300_000);
    return wallMs;
  });
  const clock = clockFrom(takeAnchor());
  spy.mockRestore();
  expect(Date.now() * 1000 - clock()).toBeLessThan(150_000);
});
