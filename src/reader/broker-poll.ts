import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import { Failure } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";
import { readBatches } from "../kafka/batches.js";
import type { Cluster } from "../kafka/cluster.js";
import { BrokerError, notAllowed, OFFSET_OUT_OF_RANGE, TOPIC_AUTHORIZATION_FAILED } from "../kafka/errors.js";
import { decodeFetch, encodeFetch, type FetchedPartition } from "../kafka/fetch.js";
import type { Link } from "../kafka/link.js";
import type { Cursor } from "./cursor.js";
import type { Scanner } from "./scanner.js";
import type { Stalls } from "./stalls.js";

const RETRY_MS = 20;

export interface PollContext {
  topic: string;
  cluster: Cluster;
  clock: Clock;
  stalls: Stalls;
  scanner: Scanner;
  /** Something went wrong that may pass; the layout may have changed. */
  onTrouble(error: unknown): void;
  /** These partitions were asked for until now, in vain. */
  onUnserved(cursors: readonly Cursor[]): void;
  onThrottled(): void;
  onOutOfRange(cursor: Cursor): void;
  onFailure(failure: Failure): void;
}

/** One long poll after another, for the partitions that one broker leads. It waits for no other broker. */
export class BrokerPoll implements Disposable {
  private readonly byPartition: Map<number, Cursor>;
  private link: Link | undefined;
  private stopped = false;
  private turn = 0;
  /** A throttling broker answers at once, then ignores the connection for the time that it names. */
  private mutedUntilUs = 0;

  constructor(
    private readonly address: Address,
    readonly cursors: Cursor[],
    private readonly context: PollContext,
  ) {
    this.byPartition = new Map(cursors.map((cursor) => [cursor.partition, cursor]));
    void this.run();
  }

  /** Drops a poll under way, unread, so that another poll can take over the cursors at once. */
  [Symbol.dispose](): void {
    this.stopped = true;
    this.link?.[Symbol.dispose]();
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      try {
        using link = await this.context.cluster.connect(this.address);
        this.link = link;
        // A broker that is paused or starting takes the connection, and answers only later.
        if (!this.stopped) this.context.onUnserved(this.cursors);
        while (!this.stopped) if (!(await this.fetch(link))) await sleep(RETRY_MS);
      } catch (error) {
        if (this.stopped) return;
        if (error instanceof Failure) return this.context.onFailure(error);
        this.context.onTrouble(error);
        this.context.onUnserved(this.cursors);
        await sleep(RETRY_MS);
      }
    }
  }

  /** False when a partition was refused: the broker does not wait then, so neither would the loop. */
  private fetch(link: Link): Promise<boolean> {
    const { topic, clock, stalls, scanner } = this.context;
    const request = encodeFetch(topic, this.cursors, this.turn++ % this.cursors.length);
    const sentUs = clock();
    const stalledBeforeUs = stalls.observe(sentUs);
    const heldBeforeUs = link.heldUs;
    return link.exchange(request, (frame) => {
      const arrivedUs = clock();
      const mutedUs = Math.max(0, Math.min(arrivedUs, this.mutedUntilUs) - sentUs);
      const loginUs = link.heldUs - heldBeforeUs;
      const heldUpUs = stalls.observe(arrivedUs) - stalledBeforeUs + mutedUs + loginUs;
      const { throttleMs, partitions } = decodeFetch(frame);
      this.mutedUntilUs = arrivedUs + throttleMs * 1000;
      if (throttleMs > 0) this.context.onThrottled();
      let whole = true;
      for (const fetched of partitions) {
        const cursor = this.byPartition.get(fetched.partition)!;
        if (fetched.errorCode !== 0) {
          whole = false;
          this.refused(cursor, fetched);
          continue;
        }
        let offset = cursor.offset;
        if (fetched.end > fetched.start) {
          scanner.begin(cursor.partition, arrivedUs, cursor.lagUs(sentUs, arrivedUs, heldUpUs), cursor.broker);
          offset = readBatches(frame, fetched, offset, scanner);
        }
        cursor.noteHeldBack(fetched.endOffset, fetched.highWatermark, sentUs);
        cursor.advance(offset, fetched.endOffset, sentUs, arrivedUs, heldUpUs);
      }
      return whole;
    });
  }

  private refused(cursor: Cursor, { errorCode }: FetchedPartition): void {
    if (errorCode === TOPIC_AUTHORIZATION_FAILED) throw notAllowed(this.context.topic, "Read");
    if (errorCode === OFFSET_OUT_OF_RANGE) this.context.onOutOfRange(cursor);
    else this.context.onTrouble(new BrokerError(errorCode));
    this.context.onUnserved([cursor]);
  }
}
