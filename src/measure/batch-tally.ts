import { Distribution } from "../record/distribution.js";
import type { Sightings } from "./sightings.js";
import { middleUs } from "./stage-tally.js";

/** How long each batch's first and last records waited after they were stamped. */
class Waits {
  readonly first = new Distribution(2);
  readonly last = new Distribution(2);

  record(firstMs: number, lastMs: number, untilUs: number): void {
    this.first.record(waitUs(firstMs, untilUs));
    this.last.record(waitUs(lastMs, untilUs));
  }

  add(other: Waits): void {
    this.first.add(other.first);
    this.last.add(other.last);
  }
}

/** A shipper may put any number in a timestamp, and a histogram grows with its largest. */
function waitUs(stampMs: number, untilUs: number): number {
  return Math.max(0, Math.min(2 ** 37, untilUs - middleUs(stampMs)));
}

/** The producer's record batches. Which of the two ends can be trusted is known only afterwards. */
export class BatchTally {
  lines = 0;
  readonly until = { appended: new Waits(), arrived: new Waits() };

  /** Rows `from` up to `to` are one batch. */
  record({ count, stampedMs, appendedMs, arrivedUs }: Sightings, from: number, to: number): void {
    for (let row = from; row < to; row++) this.lines += count[row]!;
    const [firstMs, lastMs] = [stampedMs[from]!, stampedMs[to - 1]!];
    this.until.arrived.record(firstMs, lastMs, arrivedUs[from]!);
    if (appendedMs[from]! > 0) this.until.appended.record(firstMs, lastMs, middleUs(appendedMs[from]!));
  }

  add(other: BatchTally): void {
    this.lines += other.lines;
    this.until.appended.add(other.until.appended);
    this.until.arrived.add(other.until.arrived);
  }
}
