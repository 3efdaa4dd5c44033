import type { Access } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { Links } from "../kafka/links.js";
import { seriesName } from "../record/probe.js";
import type { Probe } from "./probe.js";

const MOST_POINTS = 512;

/** Where a partition's end has been, from which the time that any offset was reached can be told. */
export class EndHistory {
  private points: { atMs: number; end: number }[] = [];

  add(atMs: number, end: number): void {
    // The older half is thinned, so that the recent past stays exact and a day takes no more room than an hour.
    if (this.points.length >= MOST_POINTS) {
      this.points = this.points.filter((_, index) => index >= MOST_POINTS / 2 || index % 2 === 0);
    }
    this.points.push({ atMs, end });
  }

  /** How long the record at `offset` has been there. For one that is older than the history, at least this long. */
  ageMs(offset: number): number {
    const next = this.points.findIndex(({ end }) => end > offset);
    if (next < 0) return 0;
    const [before, after] = [this.points[next - 1], this.points[next]!];
    const reachedMs = before
      ? before.atMs + ((after.atMs - before.atMs) * (offset - before.end)) / (after.end - before.end)
      : after.atMs;
    return this.points.at(-1)!.atMs - reachedMs;
  }
}

/** How far a group's commits are behind, on those of `topics` that it reads. The group is only looked at. */
export function groupLagProbe(group: string, access: Access, topics: string[]): Probe {
  const cluster = new Cluster(access, new Links(access));
  const histories = new Map<string, EndHistory>();
  return {
    name: `lag of the group "${group}"`,
    async read() {
      const lags: number[] = [];
      const agesMs: number[] = [];
      for (const topic of topics) {
        const committed = await cluster.committed(group, topic);
        for (const [partition, end] of await cluster.offsets(topic, "end")) {
          const key = `${topic} ${partition}`;
          const history = histories.get(key) ?? new EndHistory();
          histories.set(key, history);
          history.add(performance.now(), end);
          const offset = committed.get(partition);
          if (offset === undefined) continue;
          lags.push(Math.max(0, end - offset));
          agesMs.push(history.ageMs(offset));
        }
      }
      if (lags.length === 0) throw new Error(`it has committed no offset of ${topics.join(" or ")}`);
      return {
        values: {
          [seriesName("groupLag", group)]: lags.reduce((total, lag) => total + lag),
          [seriesName("groupCatchUp", group)]: Math.max(...agesMs) / 1000,
        },
      };
    },
    close: () => cluster[Symbol.dispose](),
  };
}
