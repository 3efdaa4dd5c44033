import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Scanner } from "../../src/reader/scanner.js";
import { held, MARKER_ID, marker, START_US } from "../support/lines.js";

/** Scans records that lie side by side in one buffer, as they do in a batch. */
function scan(...records) {
  const seen = { lines: [], damaged: 0 };
  const scanner = new Scanner(MARKER_ID, ({ rows, stream, sequence, count }) => {
    for (let row = 0; row < rows; row++) {
      if (count[row] === 0) seen.damaged++;
      for (let line = 0; line < count[row]; line++) seen.lines.push([stream[row], sequence[row] + line]);
    }
  });
  const parts = records.map((record) => Buffer.from(record));
  held(...parts);
  scanner.begin(0, START_US, 0);
  parts.reduce((start, { length }) => {
    scanner.record(start, start + length);
    return start + length;
  }, 0);
  scanner.flush();
  return { ...seen, foreign: scanner.foreignRecords };
}

test("markers are found among any bytes, and each counts once in its record", async () => {
  const piece = fc.tuple(fc.uint8Array({ maxLength: 40 }), fc.nat(2), fc.nat(6));
  await fc.assert(
    fc.property(fc.array(fc.array(piece, { maxLength: 8 }), { maxLength: 5 }), (records) => {
      const bytesOf = (pieces) =>
        Buffer.concat(
          pieces.flatMap(([noise, stream, sequence]) => [noise, Buffer.from(marker({ stream, sequence }))]),
        );
      const distinct = (pieces) => [...new Map(pieces.map(([, ...line]) => [line.join(), line])).values()];
      expect(scan(...records.map(bytesOf))).toEqual({
        lines: records.flatMap(distinct),
        damaged: 0,
        foreign: records.filter((pieces) => pieces.length === 0).length,
      });
    }),
    { numRuns: 300 },
  );
});

test.each(["x", "_", "tmk_", `${"x".repeat(500)}_`])(
  "a marker is found at every place in a long record, filler %#",
  (filler) => {
    const text = filler.repeat(1300).slice(0, 1300);
    const records = Array.from(
      { length: text.length + 1 },
      (_, sequence) => text.slice(0, sequence) + marker({ sequence }) + text.slice(sequence),
    );
    expect(scan(...records, text)).toEqual({
      lines: records.map((_, sequence) => [0, sequence]),
      damaged: 0,
      foreign: 1,
    });
  },
);

test("records of other runs and other producers are ignored, and counted", () => {
  expect(scan(`INFO ${marker({ markerId: MARKER_ID + 1 })}`, "hello", "", `INFO ${marker()}`)).toEqual({
    lines: [[0, 0]],
    damaged: 0,
    foreign: 3,
  });
});

test("a marker cut by its record's end is damaged, even when the next record holds the rest", () => {
  for (let cut = 12; cut < 48; cut++) {
    expect(scan(`INFO ${marker().slice(0, cut)}`, marker().slice(cut))).toEqual({ lines: [], damaged: 1, foreign: 1 });
  }
});

test("a cut marker does not hide the whole one right behind it", () => {
  expect(scan(marker().slice(0, 20) + marker({ sequence: 1 }))).toMatchObject({ lines: [[0, 1]], damaged: 1 });
});

test("more lines than one set of columns holds all come through", () => {
  const records = Array.from({ length: 20_000 }, (_, sequence) => marker({ sequence, createdUs: START_US + sequence }));
  expect(scan(...records).lines.map(([, sequence]) => sequence)).toEqual([...records.keys()]);
});
