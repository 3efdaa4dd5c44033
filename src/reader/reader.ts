import type { Anchor } from "../clock/clock.js";
import type { Access } from "../kafka/access.js";
import type { Sightings } from "../measure/sightings.js";
import { startThread, type ThreadListener } from "../thread/thread.js";
import { ArrivalOrder } from "./arrival-order.js";
import type { ReaderStatus } from "./topic-reader.js";

const THREAD = new URL("./reader-thread.js", import.meta.url);

export interface ReaderSettings {
  access: Access;
  topic: string;
  startOffsets: Map<number, number>;
  markerId: number;
  anchor: Anchor;
  /** They take the partitions in turn. */
  threads?: number;
}

/** A status always follows the sightings that it vouches for, which are all that arrived before `atUs`. */
export type ReaderEvent =
  { kind: "sightings"; sightings: Sightings } | { kind: "status"; status: ReaderStatus; atUs: number };

export interface ReaderApi {
  /** Sends on all that has been seen so far. */
  flush(): Promise<void> | void;
  /** Asks for word, sooner than usual, that it has caught up. */
  hurry(): Promise<void> | void;
  /** Says that a planned outage of the cluster begins, or that one is over. */
  expectOutage(begins: boolean): Promise<void> | void;
}

export interface Reader extends AsyncDisposable {
  api: { [Name in keyof ReaderApi]: (...given: Parameters<ReaderApi[Name]>) => Promise<void> };
}

export function startReader(settings: ReaderSettings, { onEvent, onFailure }: ThreadListener<ReaderEvent>): Reader {
  const { threads: count = 1 } = settings;
  const order = new ArrivalOrder(count, onEvent);
  const threads = Array.from({ length: count }, (_, thread) =>
    startThread<ReaderApi, ReaderEvent>(
      THREAD,
      { ...settings, threads: count, thread },
      { onEvent: (event) => order.take(thread, event), onFailure },
    ),
  );
  const onEach = async (call: (thread: (typeof threads)[number]) => PromiseLike<unknown>): Promise<void> => {
    await Promise.all(threads.map(call));
  };
  return {
    api: {
      flush: () => onEach(({ api }) => api.flush()).finally(() => order.flush()),
      hurry: () => onEach(({ api }) => api.hurry()),
      expectOutage: (begins) => onEach(({ api }) => api.expectOutage(begins)),
    },
    [Symbol.asyncDispose]: () => onEach((thread) => thread[Symbol.asyncDispose]()),
  };
}
