import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dueUs, linesDue, linesIn } from "../../src/load/schedule.js";
import { planWith, refusalOf } from "../support/plans.js";
import { markersIn, virtualLoad } from "../support/virtual-load.js";

const phaseOf = (phase, load = {}, files = {}) => planWith({ ...load, phases: [phase] }, { files }).workload.phases[0];
const dueTimes = (phase) => Array.from({ length: linesIn(phase) }, (_, line) => dueUs(phase, line));
const POISSON = { arrivals: "poisson" };

function countsPer(windowUs, times, windows) {
  const counts = Array(windows).fill(0);
  for (const atUs of times) counts[Math.floor(atUs / windowUs)]++;
  return counts;
}

/** 1 for a Poisson process, and 0 for an even one. */
function dispersion(counts) {
  const mean = counts.reduce((sum, count) => sum + count) / counts.length;
  return counts.reduce((sum, count) => sum + (count - mean) ** 2, 0) / (counts.length - 1) / mean;
}

test("Poisson arrivals have exponential gaps, and a phase still holds exactly its lines", () => {
  const times = dueTimes(phaseOf({ rate: 1000, duration: "200s" }, POISSON));
  expect(times).toHaveLength(200_000);
  expect(times.at(-1)).toBeLessThan(200e6);
  const gaps = times.slice(1).map((atUs, line) => atUs - times[line]);
  expect(gaps.filter((gap) => gap < 0)).toEqual([]);
  for (const means of [0.1, 1, 3]) {
    expect(gaps.filter((gap) => gap > means * 1000).length / gaps.length).toBeCloseTo(Math.exp(-means), 2);
  }
  expect(dispersion(countsPer(1e4, times, 20_000))).toBeCloseTo(1, 1);
});

test("they are as uneven over minutes as over milliseconds, and a month of them needs no walk from the start", () => {
  const phase = phaseOf({ rate: 100_000, duration: "30d" }, POISSON);
  const counts = Array.from({ length: 2000 }, (_, at) => linesDue(phase, (at + 1) * 6e8) - linesDue(phase, at * 6e8));
  expect(Math.abs(dispersion(counts) - 1)).toBeLessThan(0.1);
});

test("the seed alone decides them, in whatever order they are asked for", async () => {
  const given = { rate: 5000, duration: "10s" };
  const times = dueTimes(phaseOf(given, POISSON));
  const again = phaseOf(given, POISSON);
  await fc.assert(fc.property(fc.nat(49_999), (line) => dueUs(again, line) === times[line]));
  expect(dueUs(phaseOf(given, { ...POISSON, seed: 2 }), 7)).not.toBe(times[7]);
});

test.each([
  [{ rate: { from: 0, to: 700 } }, POISSON],
  [{ rate: 30, bursts: { rate: 999, every: "700ms", for: "130ms" } }, {}],
  [{ rate: 0, bursts: { rate: 1000, every: "1s", for: "100ms" } }, {}],
  [{ rate: 0, bursts: { rate: 1000, every: "1s", for: "100ms" } }, POISSON],
])("a line of %j %j falls due when the count reaches it", (rate, load) => {
  const phase = phaseOf({ ...rate, duration: "9500ms" }, load);
  const times = dueTimes(phase);
  expect(
    times.filter((atUs, line) => linesDue(phase, atUs - 0.1) > line || linesDue(phase, atUs + 0.1) <= line),
  ).toEqual([]);
  expect(times.length).toBe(Math.ceil(((phase.fromRate + phase.toRate) / 2) * 9.5 - 1e-6));
});

test.each([{}, POISSON])("bursts end each period, with not a line in the silence between: %j", async (load) => {
  const phases = [{ rate: 0, bursts: { rate: 200, every: "1s", for: "500ms" }, duration: "3s" }];
  const virtual = await virtualLoad(planWith({ ...load, phases }));
  expect(virtual.run().phases[0]).toMatchObject({ written: 300, lag: { count: 300 } });
  const counts = countsPer(
    5e5,
    markersIn(virtual.files()["tailmark-1.log"]).map(({ atUs }) => atUs),
    6,
  );
  expect(counts.filter((_, half) => half % 2 === 0)).toEqual([0, 0, 0]);
});

const recorded = (csv, more = {}) =>
  phaseOf({ rate: { csv: "rates.csv", ...more }, duration: "8s" }, {}, { "rates.csv": csv });

test("a recording is fitted to the phase, and each rate holds until the next row", () => {
  const phase = recorded("time,rate\n0,100\n60,0\n180,25\n", { scale: 2 });
  expect(phase.steps).toEqual({ untilMs: [1600, 4800, 8000], rates: [200, 0, 50] });
  expect(countsPer(1.6e6, dueTimes(phase), 5)).toEqual([320, 0, 0, 80, 80]);
});

test.each([
  ["no headings", "0,1200\n10,50.5\n20,0\n30,7"],
  [
    "a row of units",
    "when,host,rate\n,,1/s\n15 Jan 2026 09:00,a,1200\n15 Jan 2026 09:01,a,50.5\n15 Jan 2026 09:02,a,0\n15 Jan 2026 09:03,a,7",
  ],
  ["rates alone", "Lines\n1200\n50.5\n0\n7\n"],
  [
    "a title, blank rows and a total",
    "Traffic report\n,\nTime,Lines/s\n\n0s,1200\n10s,50.5\n,\n20s,0\n30s,7\nTotal,1257.5\n",
  ],
  [
    "a German spreadsheet",
    "\uFEFFsep=;\r\nZeit;Wert\r\n15.01.2026 09:00;1.200\r\n15.01.2026 09:01;50,5\r\n15.01.2026 09:02;0\r\n15.01.2026 09:03;7\r\n",
  ],
  ["UTF-16 with tabs", Buffer.from("\uFEFFtime\trate\n9:00\t1 200\n9:01\t50.5\n9:02\t0\n9:03\t7\n", "utf16le")],
  ["quotes and midnight", '"Rate","When"\n"1,200","11:58 PM"\n"50.5","11:59 PM"\n"0","12:00 AM"\n"7","12:01 AM"\n'],
  [
    "newest first, over a change of zone",
    "time,value\n2026-03-29T03:01:00+02:00,7\n2026-03-29T03:00:00+02:00,0\n2026-03-29T01:59:00+01:00,50.5\n2026-03-29T00:58:00Z,1.2k\n",
  ],
  [
    "a column each for date and time",
    "Date,Time,Host,Rate\n1/31/26,23:58,a,1200\n1/31/26,23:59,a,50.5\n2/1/26,0:00,a,0\n2/1/26,0:01,a,7\n",
  ],
  [
    "named months",
    ["@timestamp,Count", ...[1200, 50.5, 0, 7].map((rate, at) => `"Jan 15, 2026 @ 09:0${at}:00.000",${rate}`)].join(
      "\n",
    ),
  ],
])("a CSV with %s reads the same", (_, csv) => {
  expect(recorded(csv).steps).toEqual({ untilMs: [2000, 4000, 6000, 8000], rates: [1200, 50.5, 0, 7] });
});

test("a column is chosen by its heading or its number", () => {
  for (const column of ["East", 3])
    expect(recorded("t,west,east\n0,1,2\n1,3,4", { column }).steps.rates).toEqual([2, 4]);
});

test.each([
  ["time,rate\n0,5\n1,n/a\n2,5", 'line 3: "n/a" is not a number'],
  ["time,rate\n0,n/a\n1,5\n2,5", 'line 2: "n/a" is not a number'],
  ["time,rate\n0,5\n1,\n2,5", "line 3: A cell is empty"],
  ["time,rate\n0,5\n1,-5", 'line 3: "-5" is not a number of 0 or more'],
  ["time,rate\n0,1,200\n1,900", 'line 2: "0,1,200" has more cells than the headings'],
  ["time;rate\n0;1.200\n1;900", 'line 2: "1.200" could have thousands or decimals'],
  ["time,rate\n01/02/2026 23:00,5\n02/02/2026 01:00,6\n02/02/2026 02:00,6", "could have the day or the month first"],
  ["time,rate\n0,5\n2,5\n1,5\n3,5", 'line 4: "1" repeats a time or is out of order'],
  ["t,west,east\n0,1,2\n1,3,4", 'Set "column"'],
  ["time,rate\n0,5", "at least two rows"],
  ["0,0\n1,0", "is 0"],
  ["0,1\n1,30000000", "the limit is 20,000,000"],
  [Array(20_001).fill(1).join("\n"), "over 20,000 rows"],
])("CSV %# is refused", (csv, message) => {
  const phases = [{ rate: { csv: "rates.csv" }, duration: "1s" }];
  expect(refusalOf({ phases }, { files: { "rates.csv": csv } })).toContain(message);
});

test.each([
  [{ rate: 1, bursts: { rate: 9, every: "1s", for: "1s" } }, "leave no time between them"],
  [{ rate: 1, bursts: { rate: 9, every: "1m", for: "1s" } }, "never come"],
  [{ rate: { from: 1, to: 2 }, bursts: { rate: 9, every: "2s", for: "1s" } }, "need a steady rate"],
  [{ rate: { csv: "absent.csv" } }, "there is no such file"],
])("%j is refused", (phase, message) => {
  expect(refusalOf({ phases: [{ ...phase, duration: "10s" }] })).toContain(message);
});
