import { expect, test } from "vitest";
import { Cursor } from "../../src/reader/cursor.js";
import { Stalls } from "../../src/reader/stalls.js";

test("waiting in a long poll is not lag; the time between polls is", () => {
  const cursor = new Cursor(0, 0, 0);
  cursor.advance(1, 1, 0, 1000, 0);
  expect(cursor.lagUs(1030, 200_000, 0)).toBe(30);
});

test("records left behind by a full response lag from when they were first seen", () => {
  const cursor = new Cursor(0, 0, 0);
  cursor.advance(10, 30, 0, 1000, 0);
  cursor.advance(20, 40, 1000, 2000, 0);
  expect(cursor.lagUs(2000, 3000, 0)).toBe(2000);
  expect(cursor.caughtUpUs).toBe(0);
  cursor.advance(30, 40, 2000, 3000, 0);
  expect(cursor.lagUs(3000, 4000, 0)).toBe(2000);
  cursor.advance(40, 40, 3000, 4000, 0);
  expect([cursor.lagUs(4000, 5000, 0), cursor.caughtUpUs]).toEqual([0, 3000]);
});

test("a missed heartbeat is a stall, whichever of the timer and the response is seen first", () => {
  const stalls = new Stalls(0);
  expect([5000, 11_000, 2_011_000, 2_011_050].map((nowUs) => stalls.observe(nowUs))).toEqual([0, 0, 2e6, 2e6]);
});

test("where some transaction is always open, what is held back moves on with each commit", () => {
  const cursor = new Cursor(0, 0, 5);
  const since = (endOffset, highWatermark, sentUs) => {
    cursor.noteHeldBack(endOffset, highWatermark, sentUs);
    return cursor.heldBack?.sinceUs;
  };
  const seen = [since(0, 3, 10), since(0, 8, 20), since(6, 9, 30), since(9, 12, 40), since(12, 12, 50)];
  expect(seen).toEqual([5, 5, 10, 30, undefined]);
});
