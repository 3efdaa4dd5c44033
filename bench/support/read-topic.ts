/** A process that reads a whole topic as a run does: the reader's thread, checksums and full accounting. */
import { takeAnchor } from "#dist/clock/clock.js";
import { Accountant } from "#dist/measure/accountant.js";
import { Seconds } from "#dist/measure/seconds.js";
import { startReader } from "#dist/reader/reader.js";

const { access, topic, markerId, phases, streams, lines, partitions = 1, threads } = JSON.parse(process.argv[2]!);
const anchor = takeAnchor();
const accountant = new Accountant(phases, Array(streams).fill("stream"), new Seconds(() => {}));
const startOffsets = new Map(Array.from({ length: partitions }, (_, partition) => [partition, 0]));
startReader(
  { access, topic, startOffsets, markerId, anchor, threads },
  {
    onEvent(event) {
      if (event.kind === "sightings") accountant.take(event.sightings);
      if (accountant.delivered === lines) {
        const accountingSeconds = performance.eventLoopUtilization().active / 1000;
        console.log(JSON.stringify({ seconds: performance.now() / 1000, accountingSeconds }));
        process.exit(0);
      }
      if (event.kind === "status" && event.status.caughtUpUs > anchor.wallUs + 5e6) {
        throw new Error(`Only ${accountant.delivered} of ${lines} lines were read.`);
      }
    },
    onFailure(failure) {
      throw failure;
    },
  },
);
