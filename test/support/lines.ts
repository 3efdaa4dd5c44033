import { holdRecords } from "../../src/kafka/records.js";
import { MARKER_BYTES, signatureOf, stampMarkers } from "../../src/marker/marker.js";
import { Accountant } from "../../src/measure/accountant.js";
import { Seconds } from "../../src/measure/seconds.js";
import { Scanner } from "../../src/reader/scanner.js";
import { Distribution } from "../../src/record/distribution.js";

export const MARKER_ID = 0x1234abcd;
export const START_US = 1_800_000_000_000_000;

/** Puts records where a reader has them, and returns their size. */
export const held = (...records) => holdRecords(records.map((record) => Buffer.from(record)));

export const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function marker(fields = {}) {
  const stamp = { markerId: MARKER_ID, stream: 0, tag: 0, sequence: 0, createdUs: START_US, ...fields };
  const bytes = Buffer.alloc(MARKER_BYTES);
  signatureOf(stamp.markerId).copy(bytes);
  stampMarkers(viewOf(bytes), Int32Array.of(0), 0, 1, stamp);
  return bytes.toString();
}

export const phase = (name, rate, seconds, warmup = false) => ({
  name,
  fromRate: rate,
  toRate: rate,
  durationMs: seconds * 1000,
  warmup,
});

/** A scanner that feeds an accountant, as in a run. */
export function counting(phases = [phase("steady", 1, 1)], streams = ["a.log"]) {
  const journal = [];
  const seconds = new Seconds((entry) => journal.push(entry));
  const accountant = new Accountant(phases, streams, seconds);
  accountant.startUs = START_US;
  const scanner = new Scanner(MARKER_ID, (sightings) => accountant.take(sightings));
  function arrive(record, { partition = 0, arrivedUs = START_US + 1000, readerLagUs = 0 } = {}) {
    scanner.begin(partition, arrivedUs, readerLagUs);
    scanner.record(0, held(record));
    scanner.flush();
  }
  return { accountant, scanner, seconds, journal, arrive };
}

/** What a generator reports that wrote `lines[phase]` lines to one stream, each phase in a second and on time. */
export function writingsOf(phases, lines, lagOf = () => new Distribution(2)) {
  const sum = (counts) => counts.reduce((total, count) => total + count, 0);
  return {
    phases: lines.map((written, index) => ({
      written,
      filtered: 0,
      scheduledLines: written,
      scheduledUs: 1e6,
      writingUs: 1e6,
      lag: lagOf(index).encode(),
    })),
    streams: [{ written: sum(lines), measured: sum(lines.filter((_, index) => !phases[index].warmup)) }],
  };
}
