import { Distribution } from "../record/distribution.js";
import type { JournalEntry } from "../record/timeline.js";

const MOST_OPEN = 256;

/**
 * Latency by the second in which lines were created. A second stays in memory only while its lines keep coming.
 * Then it goes to the journal, and a late line opens it afresh.
 */
export class Seconds {
  private readonly open = new Map<number, { latency: Distribution; countAtSweep: number }>();
  private lastSecond = Number.NaN;
  private last: Distribution | undefined;

  constructor(private readonly append: (entry: JournalEntry) => void) {}

  record(second: number, latencyUs: number, count: number): void {
    if (second !== this.lastSecond) {
      if (!this.open.has(second)) {
        if (this.open.size === MOST_OPEN) this.close("all");
        this.open.set(second, { latency: new Distribution(2), countAtSweep: 0 });
      }
      this.last = this.open.get(second)!.latency;
      this.lastSecond = second;
    }
    this.last!.record(latencyUs, count);
  }

  /** `idle` closes the seconds that have had no line since the last call. */
  close(which: "idle" | "all"): void {
    this.lastSecond = Number.NaN;
    for (const [second, window] of this.open) {
      if (which === "all" || window.countAtSweep === window.latency.count) {
        this.open.delete(second);
        this.append({ kind: "second", second, latency: window.latency.encode() });
      }
      window.countAtSweep = window.latency.count;
    }
  }
}
