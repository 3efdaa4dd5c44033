import { Distribution } from "../record/distribution.js";
import type { RouteFigures, Routes } from "../record/stages.js";

/** So that a thousand partitions do not fill the record. */
const MOST_LISTED = 64;
const SLOWEST_LISTED = 48;

/** Latency by partition and, since leaders move, by the broker that served it. About 20 KB for each pair. */
export class RouteTally {
  private readonly partitions = new Map<number, Map<number, Distribution>>();
  private lastPartition = -1;
  private lastBroker = -1;
  private last: Distribution | undefined;

  of(partition: number, broker: number): Distribution {
    if (partition !== this.lastPartition || broker !== this.lastBroker) {
      const brokers = this.partitions.getOrInsertComputed(partition, () => new Map());
      this.last = entryOf(brokers, broker);
      this.lastPartition = partition;
      this.lastBroker = broker;
    }
    return this.last!;
  }

  add(other: RouteTally): void {
    for (const [partition, brokers] of other.partitions) {
      for (const [broker, latency] of brokers) this.of(partition, broker).add(latency);
    }
  }

  /** `cluster` counts those that carried nothing too. Absent when no line came. */
  figures(cluster: { partitions: number; nodes: number }): Routes | undefined {
    if (this.partitions.size === 0) return undefined;
    const byBroker = new Map<number, Distribution>();
    const partitions = Array.from(this.partitions, ([partition, brokers]) => {
      const merged = new Distribution(2);
      for (const [broker, latency] of brokers) {
        merged.add(latency);
        entryOf(byBroker, broker).add(latency);
      }
      return { partition, brokers: [...brokers.keys()], ...figuresOf(merged) };
    });
    const brokers = Array.from(byBroker, ([broker, latency]) => ({ broker, ...figuresOf(latency) }));
    const slowest = partitions.toSorted((a, b) => b.latencyMs.p99! - a.latencyMs.p99!);
    const busiest = slowest.splice(SLOWEST_LISTED).sort((a, b) => b.lines - a.lines);
    return {
      partitions: [...slowest, ...busiest].slice(0, MOST_LISTED).sort((a, b) => a.partition - b.partition),
      partitionCount: partitions.length,
      brokers: brokers.sort((a, b) => a.broker - b.broker),
      imbalance: {
        partitions: imbalanceOf(partitions, cluster.partitions),
        // A broker can carry lines only if there is a partition for it to lead.
        brokers: imbalanceOf(brokers, Math.min(cluster.nodes, cluster.partitions)),
      },
    };
  }
}

function entryOf(distributions: Map<number, Distribution>, key: number): Distribution {
  return distributions.getOrInsertComputed(key, () => new Distribution(2));
}

function figuresOf(latency: Distribution): RouteFigures {
  const { p50, p99, max, mean } = latency.summary();
  return { lines: latency.count, latencyMs: { p50, p99, max, mean } };
}

function imbalanceOf(routes: RouteFigures[], places: number): number {
  const all = routes.reduce((sum, { lines }) => sum + lines, 0);
  const most = routes.reduce((sum, { lines }) => Math.max(sum, lines), 0);
  return Number(((most * Math.max(places, routes.length)) / all).toFixed(2));
}
