import { clockFrom } from "../clock/clock.js";
import { Cluster } from "../kafka/cluster.js";
import { buffersOf } from "../measure/sightings.js";
import { serve } from "../thread/thread.js";
import type { ReaderApi, ReaderEvent, ReaderSettings } from "./reader.js";
import { Scanner } from "./scanner.js";
import { TopicReader } from "./topic-reader.js";

const FLUSH_MS = 100;

await serve<ReaderSettings, ReaderEvent>(({ access, topic, startOffsets, markerId, anchor }, owner): ReaderApi => {
  const scanner = new Scanner(markerId, (sightings) =>
    owner.emit({ kind: "sightings", sightings }, buffersOf(sightings)),
  );
  const reader = new TopicReader(topic, startOffsets, new Cluster(access), clockFrom(anchor), scanner, owner.fail);
  const flush = (): void => {
    scanner.flush();
    owner.emit({ kind: "status", status: reader.status() });
  };
  setInterval(flush, FLUSH_MS);
  return {
    flush,
    expectOutage(begins) {
      reader.plannedOutages += begins ? 1 : -1;
    },
  };
});
