import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createdUsNear, MARKER_BYTES, MarkerReader, SIGNATURE_BYTES, stampMarkers } from "../../src/marker/marker.js";
import { marker, START_US, viewOf } from "../support/lines.js";

const stamps = fc.record({
  markerId: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  stream: fc.nat(65_535),
  tag: fc.nat(255),
  sequence: fc.integer({ min: 0, max: 2 ** 40 - 1 }),
  createdUs: fc.integer({ min: 0, max: 2 ** 52 }),
});

test("a marker is 48 word characters, and reads back as it was stamped", async () => {
  await fc.assert(
    fc.property(stamps, fc.integer({ min: -1e11, max: 1e11 }), (stamp, latencyUs) => {
      const text = marker(stamp);
      const reader = new MarkerReader(stamp.markerId);
      expect(text).toMatch(/^\w{48}$/);
      expect(reader.read(viewOf(Buffer.from(text)), 0, MARKER_BYTES)).toBe(true);
      expect(reader).toMatchObject({ stream: stamp.stream, tag: stamp.tag, sequence: stamp.sequence });
      expect(createdUsNear(reader.time, stamp.createdUs + latencyUs)).toBe(stamp.createdUs);
    }),
  );
});

test("any one changed byte makes a marker damaged", async () => {
  const place = fc.integer({ min: SIGNATURE_BYTES, max: MARKER_BYTES - 1 });
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("bcdfghjklmnpqrst")));
  await fc.assert(
    fc.property(stamps, place, byte, (stamp, at, replacement) => {
      const bytes = Buffer.from(marker(stamp));
      fc.pre(bytes[at] !== replacement);
      bytes[at] = replacement;
      expect(new MarkerReader(stamp.markerId).read(viewOf(bytes), 0, MARKER_BYTES)).toBe(false);
    }),
    { numRuns: 2000 },
  );
});

test("the lines of one write are numbered on across 2^32", () => {
  const bytes = Buffer.from(marker({ markerId: 7 }).repeat(4));
  const places = Int32Array.of(0, 48, 96, 144);
  stampMarkers(viewOf(bytes), places, 0, 4, {
    markerId: 7,
    stream: 0,
    tag: 0,
    sequence: 2 ** 32 - 2,
    createdUs: START_US,
  });
  const reader = new MarkerReader(7);
  const sequences = [...places].map((at) => reader.read(viewOf(bytes), at, bytes.length) && reader.sequence - 2 ** 32);
  expect(sequences).toEqual([-2, -1, 0, 1]);
});
