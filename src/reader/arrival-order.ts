import { type Sightings, sliceSightings } from "../measure/sightings.js";
import type { ReaderEvent } from "./reader.js";
import type { ReaderStatus } from "./topic-reader.js";

interface Lane {
  queue: ReaderEvent[];
  /** The rows of the first in the queue that have been passed on. */
  row: number;
  /** Nothing that is still to come from its thread arrived before this. */
  reachUs: number;
  status?: ReaderStatus;
}

/**
 * Joins the events of several reader threads in the order of arrival. A line's copies can come by different threads,
 * and the first to arrive must be the one that counts, whichever thread reports first.
 */
export class ArrivalOrder {
  private readonly lanes: Lane[];

  constructor(
    threads: number,
    private readonly emit: (event: ReaderEvent) => void,
  ) {
    this.lanes = Array.from({ length: threads }, () => ({ queue: [], row: 0, reachUs: 0 }));
  }

  take(thread: number, event: ReaderEvent): void {
    if (event.kind === "status" || event.sightings.rows > 0) this.lanes[thread]!.queue.push(event);
    this.release(({ reachUs }) => reachUs);
  }

  /** For when no more will be counted. */
  flush(): void {
    this.release(() => Number.POSITIVE_INFINITY);
  }

  private release(whenEmpty: (lane: Lane) => number): void {
    const nextUs = (lane: Lane): number => {
      const [event] = lane.queue;
      if (!event) return whenEmpty(lane);
      return event.kind === "status" ? event.atUs : event.sightings.arrivedUs[lane.row]!;
    };
    for (;;) {
      const [lane, other] = this.lanes.toSorted((a, b) => nextUs(a) - nextUs(b) || b.queue.length - a.queue.length);
      const event = lane!.queue[0];
      if (!event) return;
      if (event.kind === "status") this.passStatus(lane!, event.status, event.atUs);
      else this.passRows(lane!, event.sightings, other ? nextUs(other) : Number.POSITIVE_INFINITY);
    }
  }

  private passRows(lane: Lane, sightings: Sightings, untilUs: number): void {
    const { rows, arrivedUs } = sightings;
    const from = lane.row;
    let to = arrivedUs[rows - 1]! <= untilUs ? rows : from + 1;
    while (to < rows && arrivedUs[to]! <= untilUs) to++;
    lane.reachUs = arrivedUs[to - 1]!;
    lane.row = to % rows;
    if (to === rows) lane.queue.shift();
    this.emit({ kind: "sightings", sightings: to - from === rows ? sightings : sliceSightings(sightings, from, to) });
  }

  private passStatus(lane: Lane, status: ReaderStatus, atUs: number): void {
    Object.assign(lane, { status, reachUs: atUs });
    lane.queue.shift();
    const all = this.lanes.flatMap((each) => each.status ?? []);
    if (all.length < this.lanes.length) return;
    const sum = (key: "foreignRecords" | "foreignBytes" | "unreadOffsets"): number =>
      all.reduce((total, each) => total + each[key], 0);
    this.emit({
      kind: "status",
      atUs,
      status: {
        caughtUpUs: Math.min(...all.map(({ caughtUpUs }) => caughtUpUs)),
        heldBackUs: Math.min(...all.map(({ heldBackUs }) => heldBackUs)),
        foreignRecords: sum("foreignRecords"),
        foreignBytes: sum("foreignBytes"),
        unreadOffsets: sum("unreadOffsets"),
        trouble: all.find(({ trouble }) => trouble)?.trouble,
      },
    });
  }
}
