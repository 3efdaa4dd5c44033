import type { Position } from "../kafka/fetch.js";

/** The reader's place in one partition, and how long the records at that place have been waiting for it. */
export class Cursor implements Position {
  /** Records below each `offset` were already there at `sinceUs`. Oldest first. */
  private readonly backlog: { offset: number; sinceUs: number }[] = [];
  /** When the partition's last response came. From then until the next request, nobody was asking. */
  private answeredUs: number;
  /** Every record that the partition held at this time has been read. */
  caughtUpUs: number;
  /** Set while an open transaction holds records back. All that came before `sinceUs` have been let through. */
  heldBack: { sinceUs: number; offset: number; seenUs: number } | undefined;
  /** The id of the partition's leader. */
  broker = 0;

  /** `unwatchedSinceUs` is the earliest that a record at `offset` can have been there. */
  constructor(
    readonly partition: number,
    public offset: number,
    unwatchedSinceUs: number,
  ) {
    this.answeredUs = unwatchedSinceUs;
    this.caughtUpUs = unwatchedSinceUs;
  }

  /** An upper bound on how long the records now arriving waited for the reader. `heldUpUs` is the fetch's own delay. */
  lagUs(sentUs: number, arrivedUs: number, heldUpUs: number): number {
    const waitingSinceUs = this.backlog[0]?.sinceUs;
    return waitingSinceUs === undefined ? sentUs - this.answeredUs + heldUpUs : arrivedUs - waitingSinceUs;
  }

  /** The partition could not be read until `untilUs`, through no fault of the reader's. It is no more caught up. */
  excuse(untilUs: number): void {
    const excusedUs = Math.max(0, untilUs - this.answeredUs);
    for (const waiting of this.backlog) waiting.sinceUs += excusedUs;
    this.answeredUs += excusedUs;
  }

  /** To be called before `advance`. On a busy topic some transaction is always open, so each gives way to the next. */
  noteHeldBack(endOffset: number, highWatermark: number, sentUs: number): void {
    const { heldBack } = this;
    if (heldBack && endOffset < heldBack.offset) return;
    const sinceUs = heldBack?.seenUs ?? this.caughtUpUs;
    this.heldBack = highWatermark > endOffset ? { sinceUs, offset: highWatermark, seenUs: sentUs } : undefined;
  }

  /** Takes in a response: it was read up to `offset`, of a partition that ended at `endOffset`. */
  advance(offset: number, endOffset: number, sentUs: number, arrivedUs: number, heldUpUs: number): void {
    const { backlog } = this;
    const unaskedUs = sentUs - this.answeredUs;
    this.offset = offset;
    while (backlog.length > 0 && backlog[0]!.offset <= offset) backlog.shift();
    if (offset >= endOffset) this.caughtUpUs = sentUs;
    else if (endOffset > (backlog.at(-1)?.offset ?? 0)) {
      backlog.push({ offset: endOffset, sinceUs: arrivedUs - heldUpUs - unaskedUs });
    }
    this.answeredUs = arrivedUs;
  }
}
