import { expect, onTestFinished, test, vi } from "vitest";
import { clockFrom, takeAnchor } from "../../src/clock/clock.js";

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
