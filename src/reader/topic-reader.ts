import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import { Failure, messageOf } from "../failure/failure.js";
import { type Address, formatAddress } from "../kafka/access.js";
import type { Cluster, TopicLayout } from "../kafka/cluster.js";
import { BrokerPoll, type PollContext } from "./broker-poll.js";
import { Cursor } from "./cursor.js";
import type { Scanner } from "./scanner.js";
import { HEARTBEAT_MS, Stalls } from "./stalls.js";

/** How soon a new partition is noticed. The wait counts as the reader's lag. */
const LAYOUT_EVERY_MS = 1000;
/** A paused leader gives no error, so only the layout shows that it has been replaced. */
const LAYOUT_IN_OUTAGE_MS = 50;
const LAYOUT_RETRY_MS = 25;

export interface ReaderStatus {
  /** Every record that the topic held at this time has been read. */
  caughtUpUs: number;
  /** Records that came after this time may be waiting behind an open transaction. Infinity when none is open. */
  heldBackUs: number;
  foreignRecords: number;
  foreignBytes: number;
  unreadOffsets: number;
  /** What keeps the reader from the topic, if anything does. */
  trouble?: string;
}

/** Follows its partitions of a topic to whichever broker leads it, and keeps its place in each. */
export class TopicReader {
  /** While there are any, time spent asking in vain is not the reader's lag. */
  plannedOutages = 0;
  private readonly cursors = new Map<number, Cursor>();
  private readonly polls = new Map<string, BrokerPoll>();
  private readonly outOfRange = new Set<Cursor>();
  private readonly context: PollContext;
  private layoutSeenUs: number;
  private layoutDueUs = 0;
  private unreadOffsets = 0;
  private trouble: { atUs: number; message: string } | undefined;

  constructor(
    private readonly topic: string,
    startOffsets: Map<number, number>,
    private readonly isOwn: (partition: number) => boolean,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
    private readonly scanner: Scanner,
    onFailure: (failure: Failure) => void,
  ) {
    this.layoutSeenUs = clock();
    for (const [partition, offset] of startOffsets) {
      if (isOwn(partition)) this.cursors.set(partition, new Cursor(partition, offset, this.layoutSeenUs));
    }
    const stalls = new Stalls(clock());
    setInterval(() => stalls.observe(clock()), HEARTBEAT_MS);
    const onTrouble = (error: unknown): void => {
      this.trouble = { atUs: clock(), message: messageOf(error) };
      this.layoutDueUs = 0;
    };
    const onThrottled = (): void => {
      this.trouble = { atUs: clock(), message: "the cluster's quota throttles its fetches" };
    };
    const onOutOfRange = (cursor: Cursor): void => {
      this.outOfRange.add(cursor);
      this.layoutDueUs = 0;
    };
    const onUnserved = (cursors: readonly Cursor[]): void => this.excuse(cursors, clock());
    const handlers = { onTrouble, onUnserved, onThrottled, onOutOfRange, onFailure };
    this.context = { topic, cluster, clock, stalls, scanner, ...handlers };
    void this.followLayout();
  }

  status(): ReaderStatus {
    // A partition added since the last look at the layout could hold anything.
    let caughtUpUs = this.layoutSeenUs;
    let heldBackUs = Number.POSITIVE_INFINITY;
    for (const cursor of this.cursors.values()) {
      caughtUpUs = Math.min(caughtUpUs, cursor.caughtUpUs);
      heldBackUs = Math.min(heldBackUs, cursor.heldBack?.sinceUs ?? heldBackUs);
    }
    const trouble = this.trouble && this.trouble.atUs > caughtUpUs ? this.trouble.message : undefined;
    const { foreignRecords, foreignBytes } = this.scanner;
    return { caughtUpUs, heldBackUs, foreignRecords, foreignBytes, unreadOffsets: this.unreadOffsets, trouble };
  }

  /** Looks for new partitions now, since `caughtUpUs` cannot pass the last such look. */
  hurry(): void {
    this.layoutDueUs = 0;
  }

  private excuse(cursors: readonly Cursor[], untilUs: number): void {
    if (this.plannedOutages > 0) for (const cursor of cursors) cursor.excuse(untilUs);
  }

  private async followLayout(): Promise<void> {
    for (; ; await sleep(LAYOUT_RETRY_MS)) {
      const askedUs = this.clock();
      if (askedUs < this.layoutDueUs) continue;
      this.layoutDueUs = askedUs + (this.plannedOutages > 0 ? LAYOUT_IN_OUTAGE_MS : LAYOUT_EVERY_MS) * 1000;
      try {
        this.assign(await this.cluster.describe(this.topic));
        this.layoutSeenUs = askedUs;
        for (const cursor of this.outOfRange) await this.skipGap(cursor);
      } catch (error) {
        if (error instanceof Failure) return this.context.onFailure(error);
        this.context.onTrouble(error);
      }
    }
  }

  private assign({ partitions }: TopicLayout): void {
    const wanted = new Map<string, { leader: Address; cursors: Cursor[] }>();
    for (const { partition, leader, leaderId } of partitions.filter((each) => this.isOwn(each.partition))) {
      const cursor = this.cursors.getOrInsertComputed(partition, () => new Cursor(partition, 0, this.layoutSeenUs));
      if (!leader) {
        this.context.onTrouble(new Error(`partition ${partition} has no leader`));
        this.context.onUnserved([cursor]);
        continue;
      }
      cursor.broker = leaderId;
      wanted.getOrInsert(formatAddress(leader), { leader, cursors: [] }).cursors.push(cursor);
    }
    for (const [key, poll] of this.polls) {
      const cursors = wanted.get(key)?.cursors ?? [];
      if (cursors.length === poll.cursors.length && cursors.every((cursor, at) => cursor === poll.cursors[at]))
        continue;
      // At the last look it was still asking the right broker.
      this.excuse(poll.cursors, this.layoutSeenUs);
      poll[Symbol.dispose]();
      this.polls.delete(key);
    }
    for (const [key, { leader, cursors }] of wanted) {
      if (!this.polls.has(key)) this.polls.set(key, new BrokerPoll(leader, cursors, this.context));
    }
  }

  /** Retention has passed our place, or the log was cut back below it. Either way records may have gone unseen. */
  private async skipGap(cursor: Cursor): Promise<void> {
    const edge = async (which: "start" | "end"): Promise<number> =>
      (await this.cluster.offsets(this.topic, which, cursor.partition)).get(cursor.partition)!;
    const [start, end] = [await edge("start"), await edge("end")];
    const offset = Math.min(end, Math.max(start, cursor.offset));
    this.unreadOffsets += Math.abs(offset - cursor.offset);
    cursor.offset = offset;
    this.outOfRange.delete(cursor);
  }
}
