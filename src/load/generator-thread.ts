import { setTimeout as sleep } from "node:timers/promises";
import { type Anchor, steerableClock } from "../clock/clock.js";
import type { SecondWritings } from "../measure/second-writings.js";
import type { Writings } from "../measure/writings.js";
import type { Workload } from "../record/setup.js";
import { serve } from "../thread/thread.js";
import type { FileChange } from "./file-sink.js";
import { Generator } from "./generator.js";
import { pace } from "./pacer.js";
import { Saturated } from "./sink.js";
import { openSink, type Target } from "./target.js";

export interface GeneratorSettings {
  workload: Workload;
  /** The text of the user's own lines, which the workload knows only by its digest. */
  sample?: string;
  target: Target;
  markerId: number;
  /** The number that its first stream has in markers. */
  firstStream: number;
  anchor: Anchor;
}

export type GeneratorEvent =
  /**
   * The running count. `finished` is the last, once the schedule is over and every line has been handed on. The counts
   * of a fleet are from `atUs` or later, and on average from `meanAtUs`.
   */
  | { kind: "written" | "finished"; written: number; atUs: number; seconds: SecondWritings[]; meanAtUs?: number }
  /** The load has ended early, because what it feeds could not take it. */
  | { kind: "saturated"; cause: string }
  | ({ kind: "file"; atUs: number } & FileChange);

export interface GeneratorApi {
  /** Writes a piece of the backlog, and returns whether any is left. */
  writeBacklog(): Promise<boolean>;
  probe(streams: number[]): void;
  start(atUs: number): void;
  steer(anchor: Anchor): void;
  /** What has been written so far. */
  writings(): Writings;
  /** Ends the schedule where it is, and still hands on what the sink holds. */
  finish(): void;
  /** Ends the load where it is. */
  stop(): Promise<void>;
}

/** Some shippers know a file by its first KiB, and ignore it until it has one. */
const READY_BYTES = 1024;
const REPORT_MS = 100;
const BACKLOG_PIECE_BYTES = 1024 * 1024;

await serve<GeneratorSettings, GeneratorEvent>(async (settings, owner): Promise<GeneratorApi> => {
  const { workload, sample, target, markerId, firstStream, anchor } = settings;
  const { clock, steer } = steerableClock(anchor);
  const sink = await openSink(target, workload, clock, owner.fail, (change) =>
    owner.emit({ kind: "file", atUs: clock(), ...change }),
  );
  const generator = new Generator({ ...workload, sample }, markerId, sink, clock, firstStream);
  const stopping = new AbortController();
  let pacing: Promise<void> | undefined;
  let endedUs: number | undefined;

  async function run(): Promise<void> {
    const report = (kind: "written" | "finished"): void =>
      owner.emit({ kind, written: generator.written(), atUs: clock(), seconds: generator.seconds.take() });
    const reporting = setInterval(() => report("written"), REPORT_MS);
    try {
      await pace(generator, sink, clock, stopping.signal);
      report("finished");
    } catch (error) {
      if (error instanceof Saturated) owner.emit({ kind: "saturated", cause: error.message });
      else owner.fail(error);
    }
    endedUs = clock();
    clearInterval(reporting);
  }

  return {
    async writeBacklog() {
      const hasMore = generator.writeBacklog(BACKLOG_PIECE_BYTES);
      // A backlog has no schedule to keep, so it waits for the broker instead of overflowing the send queue.
      if (sink.hasSockets) while (Number.isFinite(sink.tend(clock()))) await sleep(1);
      else if (!hasMore && target.kind === "spool") sink.tend(Number.POSITIVE_INFINITY);
      return hasMore;
    },
    probe(streams) {
      for (const stream of streams) generator.probe(stream, READY_BYTES);
      sink.tend(clock());
    },
    start(atUs) {
      generator.start(atUs);
      pacing = run();
    },
    steer,
    writings: () => generator.writings(endedUs ?? clock()),
    finish: () => generator.finish(clock()),
    async stop() {
      stopping.abort();
      await pacing;
    },
  };
});
