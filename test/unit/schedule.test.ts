import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Deal } from "../../src/load/deal.js";
import { dueUs, linesDue, linesIn } from "../../src/load/schedule.js";
import { phase } from "../support/lines.js";

const rate = fc.nat(2_000_000);
const ramps = fc.record({ fromRate: rate, toRate: rate, durationMs: fc.integer({ min: 1, max: 86_400_000 }) });

test("a steady phase holds exactly rate x duration lines", async () => {
  await fc.assert(
    fc.property(fc.nat(20_000_000), fc.integer({ min: 1, max: 50_000 }), (perSecond, seconds) => {
      expect(linesIn(phase("steady", perSecond, seconds))).toBe(perSecond * seconds);
    }),
  );
  expect(linesIn(phase("trickle", 0.1, 30))).toBe(3);
  expect(linesIn(phase("short", 1100, 0.07))).toBe(77);
});

test("lines are spread evenly, not sent once a second", () => {
  expect([0, 499, 500, 250_000, 999_999].map((us) => linesDue(phase("steady", 2000, 1), us))).toEqual([
    1, 1, 2, 501, 2000,
  ]);
});

test("a ramp from nothing holds half the lines, a quarter of them in its first half", () => {
  const ramp = { ...phase("ramp", 0, 10), toRate: 1000 };
  expect([linesIn(ramp), linesDue(ramp, 5e6 - 1)]).toEqual([5000, 1250]);
});

test("each line falls due inside its phase, at the instant that dueUs says", async () => {
  await fc.assert(
    fc.property(ramps, fc.double({ min: 0, max: 0.999999, noNaN: true }), (ramp, share) => {
      fc.pre(linesIn(ramp) > 0);
      const line = Math.floor(share * linesIn(ramp));
      const atUs = dueUs(ramp, line);
      expect(atUs).toBeLessThan(ramp.durationMs * 1000);
      expect(linesDue(ramp, atUs + 2)).toBeGreaterThan(line);
      expect(linesDue(ramp, atUs - 10)).toBeLessThanOrEqual(line);
    }),
  );
});

test("every line is dealt to one stream, in proportion to the weights", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 8 }),
      fc.nat(1e9),
      (weights, lines) => {
        const deal = new Deal(weights);
        const shares = weights.map((_, stream) => deal.shareOf(stream, lines));
        const whole = weights.reduce((sum, weight) => sum + weight);
        expect(shares.reduce((sum, share) => sum + share)).toBe(lines);
        for (const [stream, share] of shares.entries()) {
          expect(Math.abs(share - (lines * weights[stream]) / whole)).toBeLessThanOrEqual(weights.length);
          expect(deal.lineOf(stream, share)).toBeGreaterThanOrEqual(lines);
          if (share > 0) expect(deal.lineOf(stream, share - 1)).toBeLessThan(lines);
        }
      },
    ),
  );
});
