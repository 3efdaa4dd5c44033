import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SeenLines } from "../../src/measure/seen-lines.js";
import { Scanner } from "../../src/reader/scanner.js";
import { incidentNotes, worstStreams } from "../../src/report/incident-blocks.js";
import { drainEnding, lateAfterRotationMs } from "../../src/run/drain.js";
import { Incidents } from "../../src/run/incidents.js";
import { Journal } from "../../src/run/journal.js";
import { held, MARKER_ID, marker, START_US, writingsOf } from "../support/lines.js";
import { planWith } from "../support/plans.js";

const at = (seconds) => START_US + seconds * 1e6;

/** A repeat of one stream at a line a second, so that a line's number is its second. */
function repeatOf(load = {}) {
  const plan = planWith({ phases: [{ rate: 1, duration: "100s" }], ...load });
  const entries = [];
  const journal = new Journal(
    plan,
    () => at(100),
    (some) => entries.push(...some),
  );
  journal.start(START_US);
  const scanner = new Scanner(MARKER_ID, (sightings) => journal.take({ kind: "sightings", sightings }));
  function arrive(from, to, { tag = 0, arrivedUs = at(100) } = {}) {
    scanner.begin(0, arrivedUs, 0);
    for (let sequence = from; sequence <= to; sequence++) {
      const bytes = Buffer.from(marker({ tag, sequence, createdUs: at(sequence) }));
      scanner.record(0, held(bytes));
    }
    scanner.flush();
  }
  const rotate = (sequence, removed) =>
    journal.take({ kind: "file", change: "rename", stream: 0, sequence, atUs: at(sequence - 0.5), removed });
  function finish(lines = [100]) {
    journal.close();
    const { record } = journal.result(writingsOf(plan.workload.phases, lines), { kind: "drained" });
    return { record, notes: incidentNotes({ repeats: [record], setup: plan }) };
  }
  return { journal, entries, arrive, rotate, finish };
}

test("ranges of seen, missing and repeated lines match a plain count, across words and chunks", async () => {
  const place = fc
    .tuple(fc.constantFrom(0, 65_536, 131_072), fc.integer({ min: -40, max: 40 }))
    .map(([base, by]) => Math.max(0, base + by));
  const span = fc.tuple(place, place).map((ends) => ends.sort((a, b) => a - b));
  await fc.assert(
    fc.property(fc.array(span, { maxLength: 6 }), span, (added, [from, below]) => {
      const repeated = new SeenLines();
      const seen = new SeenLines(repeated);
      const copies = new Uint8Array(140_000);
      for (const [first, end] of added) {
        seen.add(first, end);
        for (let line = first; line < end; line++) copies[line]++;
      }
      for (const [set, kind, holds] of [
        [seen, "missing", (count) => count === 0],
        [repeated, "seen", (count) => count > 1],
      ]) {
        const ranges = [];
        for (let line = 0; line < below; line++) {
          if (!holds(copies[line])) continue;
          if (ranges.at(-1)?.[1] === line - 1) ranges.at(-1)[1] = line;
          else ranges.push([line, line]);
        }
        expect([...set.ranges(kind, below)]).toEqual(ranges);
        expect(set.countRanges(kind, below)).toBe(ranges.length);
      }
      expect(seen.count(from, below)).toBe(copies.subarray(from, below).filter(Boolean).length);
    }),
  );
});

test("lost and repeated ranges are tied to the rotation that they touch, and others to none", () => {
  const { entries, arrive, rotate, finish } = repeatOf({ rotation: { every: "20s" } });
  for (const sequence of [20, 40, 60]) rotate(sequence);
  arrive(0, 17);
  arrive(20, 59);
  arrive(20, 39);
  arrive(62, 89);
  arrive(91, 99);
  const { record, notes } = finish();
  expect(record).toMatchObject({ rotations: 3, lostRangeCount: 3, repeatedRangeCount: 1 });
  expect(notes).toEqual([
    "3 rotations by rename",
    "Lost sequence numbers: tailmark-1.log 18-19, beside the rename at 19.5s",
    "Lost sequence numbers: tailmark-1.log 60-61, beside the rename at 59.5s",
    "Lost sequence numbers: tailmark-1.log 90",
    "Repeated sequence numbers: tailmark-1.log 20-39, beside the rename at 39.5s",
  ]);
  expect(entries).toContainEqual({
    kind: "event",
    name: "rename",
    atUs: at(39.5),
    stream: "tailmark-1.log",
    sequence: 40,
  });
});

test("a range that spans one rotation and stops just short of the next is tied to both", () => {
  const incidents = new Incidents(() => false);
  for (const second of [10, 20, 30])
    incidents.add({ name: "rename", atUs: second * 1e6, stream: 0, sequence: second * 100 });
  const beside = incidents.beside({ stream: 0, from: 0, to: 1997, fromUs: 0, toUs: 19.97e6 }, 0);
  expect(beside.map(({ atMs }) => atMs)).toEqual([10_000, 20_000]);
});

test("a fault is tied to the lines that were in flight when it came, however far behind they were", () => {
  const { journal, arrive, finish } = repeatOf();
  arrive(0, 1);
  arrive(3, 19);
  journal.take({ kind: "written", written: 50, atUs: at(50), seconds: [] });
  const end = journal.incident({ name: "kill of the pipeline", atUs: at(50), untilUs: Number.POSITIVE_INFINITY });
  end(at(55));
  arrive(15, 17);
  arrive(30, 99);
  const { lostRanges, repeatedRanges } = finish().record;
  const beside = [{ name: "kill of the pipeline", atMs: 50_000 }];
  expect(lostRanges.map((range) => range.beside)).toEqual([undefined, beside]);
  expect(repeatedRanges).toMatchObject([{ from: 15, to: 17, beside }]);
});

test("removing a file that has undelivered lines is said, and removing a delivered one is not", () => {
  const { entries, arrive, rotate, finish } = repeatOf({ rotation: { every: "20s", keep: 1 } });
  arrive(0, 34);
  rotate(40, { from: 0, end: 20 });
  rotate(60, { from: 20, end: 40 });
  arrive(35, 99);
  const { record, notes } = finish();
  expect(record.removedUndelivered).toEqual({ files: 1, lines: 5 });
  expect(notes[1]).toMatch(/^Rotation removed 1 log file with 5 lines that the pipeline had not yet delivered/);
  expect(entries.flatMap(({ detail }) => detail ?? [])).toEqual(["Removed a file with 5 undelivered lines."]);
});

test("of endless rotations, an early one that did harm is still known", () => {
  const incidents = new Incidents((_stream, sequence) => sequence === 70);
  for (let index = 1; index <= 100_000; index++) {
    incidents.add({ name: "rename", atUs: index * 1e7, stream: 0, sequence: index * 10 });
  }
  const beside = (to) => incidents.beside({ stream: 0, from: to, to, fromUs: to * 1e6, toUs: to * 1e6 }, 0);
  expect([beside(69), beside(79), beside(999_999)]).toEqual([
    [{ name: "rename", atMs: 70_000 }],
    undefined,
    [{ name: "rename", atMs: 1e9 }],
  ]);
});

test("after an incident the drain waits longer, for late lines and for duplicates", () => {
  const incidents = new Incidents(() => false);
  const endsAt = (outstanding, seconds) => {
    const state = { outstanding, finishedUs: at(10), lastMarkerUs: at(10), caughtUpUs: at(seconds) };
    return drainEnding(
      { ...state, aftermath: incidents.aftermath() },
      { quietMs: 30_000, limitMs: 600_000 },
      at(seconds),
    )?.kind;
  };
  expect([endsAt(0, 11), endsAt(1, 40)]).toEqual(["drained", "drained"]);
  incidents.add({ name: "rename", atUs: at(8), lateMs: 140_000 });
  expect([endsAt(0, 22), endsAt(0, 23)]).toEqual([undefined, "drained"]);
  expect([endsAt(1, 147), endsAt(1, 148)]).toEqual([undefined, "drained"]);
  incidents.add({ name: "pause", atUs: at(9), untilUs: Number.POSITIVE_INFINITY });
  expect([endsAt(1, 500), endsAt(1, 610)]).toEqual([undefined, "undrained"]);
});

test("the slowest preset says how long to wait after a rotation, unless the scenario does", () => {
  const pipeline = [{}, { lateAfterRotationMs: 140_000 }];
  expect(lateAfterRotationMs({ ...planWith({ rotation: { every: "1s" } }), pipeline })).toBe(140_000);
  expect(lateAfterRotationMs({ ...planWith({ rotation: { every: "1s", wait: "0s" } }), pipeline })).toBe(0);
});

test("a backlog is timed from the pipeline's start, and is not caught up while a line is missing", () => {
  const { journal, arrive, finish } = repeatOf({ backlog: { lines: 10 } });
  journal.pipelineStartedUs = at(100);
  expect(finish([10, 0]).notes[0]).toBe("The backlog of 10 lines was not read: none of it arrived");
  arrive(0, 8, { arrivedUs: at(102) });
  expect(finish([10, 0]).record.backlog).toEqual({ firstLineMs: 2000, catchUpMs: null });
  arrive(9, 9, { arrivedUs: at(107) });
  expect(finish([10, 0]).notes).toEqual([
    "The backlog of 10 lines was caught up 7s after the pipeline started, at 2 lines/s from its first line at 2s",
  ]);
});

test("the worst streams are named when one stands out, loss first", () => {
  const stream = (name, p99, lost = 0) => ({
    name,
    written: 9,
    lost,
    pending: 0,
    duplicates: 0,
    latencyMs: { p50: 1, p99, max: p99 },
  });
  const worstOf = (...streams) =>
    worstStreams({ streams, total: stream("total", 10), setup: { workload: {} } })[0]?.rows.map(([name]) => name);
  expect(worstOf(stream("a", 9), stream("b", 11))).toBeUndefined();
  expect(worstOf(stream("a", 9), stream("b", 3000), stream("c", 5, 1))).toEqual(["c", "b", "a"]);
});
