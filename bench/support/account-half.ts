/** Accounts for as many lines as its argument says, of which only the even ones arrive. */
import { Accountant } from "#dist/measure/accountant.js";
import { Seconds } from "#dist/measure/seconds.js";
import { allocateSightings } from "#dist/measure/sightings.js";
import { Distribution } from "#dist/record/distribution.js";
import { workloadOf } from "./flat-out.js";

const ROWS = 10_000;

const lines = Number(process.argv[2]);
const accountant = new Accountant(workloadOf(lines).phases, ["lines.log"], new Seconds(() => {}));
const sightings = { ...allocateSightings(ROWS), rows: ROWS };
sightings.count.fill(1);
for (let sequence = 0; sequence < lines;) {
  for (let row = 0; row < ROWS; row++, sequence += 2) {
    sightings.sequence[row] = sequence;
    sightings.createdUs[row] = sequence;
    sightings.arrivedUs[row] = sequence + row;
  }
  accountant.take(sightings);
}
const lag = new Distribution(2).encode();
const writings = {
  phases: [{ written: lines, filtered: 0, scheduledLines: lines, scheduledUs: lines, writingUs: lines, lag }],
  streams: [{ written: lines, measured: lines }],
};
const { lost } = accountant.settle(writings, true).total();
const { lostRangeCount } = accountant.missing(writings);
console.log(JSON.stringify({ lost, lostRangeCount, peakBytes: process.resourceUsage().maxRSS * 1024 }));
