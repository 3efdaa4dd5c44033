import { expect, test } from "vitest";
import { drainEnding } from "../../src/run/drain.js";

/** Times are in seconds, and the schedule ends at 100. */
function drain({ outstanding, lastMarker, now, caughtUp = now }) {
  const state = { outstanding, finishedUs: 100e6, lastMarkerUs: lastMarker * 1e6, caughtUpUs: caughtUp * 1e6 };
  return drainEnding(state, { quietMs: 30_000, limitMs: 600_000 }, now * 1e6);
}

test("with every line in, duplicates get a second to show", () => {
  expect(drain({ outstanding: 0, lastMarker: 100, now: 100.9 })).toBeUndefined();
  expect(drain({ outstanding: 0, lastMarker: 100, now: 101 })).toEqual({ kind: "drained" });
});

test("missing lines are lost only after a whole quiet period since the last marker and the last write", () => {
  expect(drain({ outstanding: 1, lastMarker: 50, now: 129 })).toBeUndefined();
  expect(drain({ outstanding: 1, lastMarker: 120, now: 149 })).toBeUndefined();
  expect(drain({ outstanding: 1, lastMarker: 120, now: 150 })).toEqual({ kind: "drained" });
});

test("silence proves nothing while the reader is not looking", () => {
  expect(drain({ outstanding: 1, lastMarker: 100, now: 500, caughtUp: 101 })).toBeUndefined();
  expect(drain({ outstanding: 1, lastMarker: 100, now: 700, caughtUp: 101 })).toEqual({
    kind: "undrained",
    readerBehind: true,
  });
});

test("a pipeline that is still delivering at the limit is undrained", () => {
  expect(drain({ outstanding: 1, lastMarker: 699, now: 700 })).toEqual({ kind: "undrained", readerBehind: false });
  expect(drain({ outstanding: 0, lastMarker: 710, now: 710 })).toMatchObject({ kind: "undrained" });
});
