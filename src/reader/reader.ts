import type { Anchor } from "../clock/clock.js";
import type { Access } from "../kafka/link.js";
import type { Sightings } from "../measure/sightings.js";
import { startThread, type Thread, type ThreadListener } from "../thread/thread.js";
import type { ReaderStatus } from "./topic-reader.js";

export interface ReaderSettings {
  access: Access;
  topic: string;
  startOffsets: Map<number, number>;
  markerId: number;
  anchor: Anchor;
}

/** A status always follows the sightings that it vouches for. */
export type ReaderEvent = { kind: "sightings"; sightings: Sightings } | { kind: "status"; status: ReaderStatus };

export interface ReaderApi {
  /** Sends on all that has been seen so far. */
  flush(): void;
  /** Says that a planned outage of the cluster begins, or that one is over. */
  expectOutage(begins: boolean): void;
}

export function startReader(settings: ReaderSettings, listener: ThreadListener<ReaderEvent>): Thread<ReaderApi> {
  return startThread(new URL("./reader-thread.js", import.meta.url), settings, listener);
}
