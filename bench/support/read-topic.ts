/** A process that reads a whole topic as a run does: the reader's thread, checksums and full accounting. */
import { takeAnchor } from "#dist/clock/clock.js";
import { Accountant } from "#dist/measure/accountant.js";
import { Seconds } from "#dist/measure/seconds.js";
import { startReader } from "#dist/reader/reader.js";

const { access, topic, markerId, phases, streams, lines } = JSON.parse(process.argv[2]!);
const anchor = takeAnchor();
const accountant = new Accountant(phases, Array(streams).fill("stream"), new Seconds(() => {}));
startReader(
  { access, topic, startOffsets: new Map([[0, 0]]), markerId, anchor },
  {
    onEvent(event) {
      if (event.kind === "sightings") accountant.take(event.sightings);
      if (accountant.delivered === lines) process.exit(0);
      if (event.kind === "status" && event.status.caughtUpUs > anchor.wallUs + 5e6) {
        throw new Error(`Only ${accountant.delivered} of ${lines} lines were read.`);
      }
    },
    onFailure(failure) {
      throw failure;
    },
  },
);
