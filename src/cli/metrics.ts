import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { Failure, messageOf } from "../failure/failure.js";
import { formatAddress } from "../kafka/access.js";
import type { Distribution } from "../record/distribution.js";
import type { LiveFigures, Progress } from "../report/progress.js";
import { addressOf } from "./address.js";

const BUCKETS_MS = [1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1e3, 2.5e3, 5e3, 1e4, 3e4, 6e4, 3e5];

export interface Metrics extends Disposable {
  url: string;
  show(progress: Progress): void;
}

/** Nothing is worked out until Prometheus asks. Before the load has started there is only `tailmark_measuring 0`. */
export async function serveMetrics(address: string, scenario: string): Promise<Metrics> {
  const { host, port } = addressOf("--metrics", address, "9464 or 0.0.0.0:9464");
  let progress: Progress | undefined;
  const server = createServer(async (request, response) => {
    if (request.url?.split("?")[0] !== "/metrics") return void response.writeHead(404).end("Try /metrics\n");
    const registry = registryOf(scenario, progress?.figures());
    response.writeHead(200, { "Content-Type": registry.contentType }).end(await registry.metrics());
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new Failure("broken", `Cannot serve metrics: ${messageOf(error)}\nChoose another address for --metrics.`);
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${formatAddress({ host: bound.address, port: bound.port })}/metrics`,
    show(latest) {
      progress = latest;
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

function registryOf(scenario: string, figures: LiveFigures | undefined): Registry {
  const registry = new Registry();
  registry.setDefaultLabels({ scenario });
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `tailmark_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  new Gauge(named("measuring", "1 once the load has started.")).set(figures ? 1 : 0);
  new Gauge(named("resident_memory_bytes", "The harness's own memory.")).set(process.memoryUsage.rss());
  if (!figures) return registry;

  const { written, delivered, duplicates, sinceArrivalMs, readerBehindMs, latencies } = figures;
  new Counter(named("lines_written_total", "Lines written.")).inc(written);
  new Counter(named("lines_delivered_total", "Lines that have arrived.")).inc(delivered);
  new Counter(named("lines_duplicated_total", "Arrivals after a line's first.")).inc(duplicates);
  new Gauge(named("lines_outstanding", "Lines in flight or lost.")).set(written - delivered);
  new Gauge(named("last_arrival_age_seconds", "Since any line last arrived.")).set(sinceArrivalMs / 1000);
  new Gauge(named("reader_behind_seconds", "Since Tailmark had last read the whole topic.")).set(readerBehindMs / 1000);
  const faults = new Gauge(named("fault_active", "1 for each fault under way.", "fault"));
  for (const fault of figures.faults) faults.set({ fault }, 1);
  const alarms = new Gauge(named("threshold_failing", "1 while a threshold over windows is failing.", "threshold"));
  for (const { text, isFailing } of figures.alarms) alarms.set({ threshold: text }, Number(isFailing));
  const latency = named("latency_seconds", "From a line's creation to its first arrival, outside warm-up.");
  // The library's histogram takes one value at a time, and ours has counted them already.
  Object.assign(new Histogram(latency), {
    getForPromString: async () => ({ ...latency, type: "histogram", values: bucketsOf(latency.name, latencies) }),
  });
  return registry;
}

function bucketsOf(name: string, latencies: readonly Distribution[]): object[] {
  const sample = (suffix: string, of: (latency: Distribution) => number, labels = {}): object => ({
    metricName: `${name}_${suffix}`,
    labels,
    value: latencies.reduce((total, latency) => total + of(latency), 0),
  });
  return [
    ...BUCKETS_MS.map((ms) => sample("bucket", (each) => each.count - each.countAbove(ms * 1000), { le: ms / 1000 })),
    sample("bucket", ({ count }) => count, { le: "+Inf" }),
    sample("sum", ({ sumUs }) => sumUs / 1e6),
    sample("count", ({ count }) => count),
  ];
}
