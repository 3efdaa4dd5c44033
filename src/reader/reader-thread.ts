import { clockFrom } from "../clock/clock.js";
import { Cluster } from "../kafka/cluster.js";
import { buffersOf } from "../measure/sightings.js";
import { serve } from "../thread/thread.js";
import type { ReaderApi, ReaderEvent, ReaderSettings } from "./reader.js";
import { Scanner } from "./scanner.js";
import { TopicReader } from "./topic-reader.js";

const FLUSH_MS = 100;

await serve<Required<ReaderSettings> & { thread: number }, ReaderEvent>((settings, owner): ReaderApi => {
  const { access, topic, startOffsets, markerId, anchor, threads, thread } = settings;
  const clock = clockFrom(anchor);
  const isOwn = (partition: number): boolean => partition % threads === thread;
  const scanner = new Scanner(markerId, (sightings) =>
    owner.emit({ kind: "sightings", sightings }, buffersOf(sightings)),
  );
  const reader = new TopicReader(topic, startOffsets, isOwn, new Cluster(access), clock, scanner, owner.fail);
  const flush = (): void => {
    scanner.flush();
    owner.emit({ kind: "status", status: reader.status(), atUs: clock() });
  };
  setInterval(flush, FLUSH_MS);
  return {
    flush,
    hurry: () => reader.hurry(),
    expectOutage(begins) {
      reader.plannedOutages += begins ? 1 : -1;
    },
  };
});
