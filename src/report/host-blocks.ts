import { clockUncertaintyMs, type HostRecord } from "../record/hosts.js";
import type { RunRecord } from "../record/run-record.js";
import { formatCount, formatMs } from "../record/units.js";
import type { Block } from "./document.js";

const HOSTS_SHOWN = 12;

export function hostBlocks({ hosts, repeats }: RunRecord): Block[] {
  if (!hosts) return [];
  const inEach = (name: string): HostRecord[] =>
    repeats.flatMap((repeat) => repeat.hosts?.find((host) => host.name === name) ?? []);
  const worstFirst = hosts.toSorted(
    (a, b) => b.lost + b.pending - a.lost - a.pending || (b.latencyMs.p99 ?? 1e12) - (a.latencyMs.p99 ?? 1e12),
  );
  const isCut = hosts.length > HOSTS_SHOWN;
  const rows = (isCut ? worstFirst.slice(0, HOSTS_SHOWN) : hosts).map(({ name, written, lost, latencyMs }) => {
    const records = inEach(name);
    const clock = records.findLast((record) => record.clock)?.clock;
    return [
      records.some(({ problem }) => problem) ? `${name} (gone)` : name,
      formatCount(written),
      ...[latencyMs.p50, latencyMs.p99, latencyMs.max].map(formatMs),
      formatCount(lost),
      clock ? `${clock.offsetMs < 0 ? "-" : "+"}${formatMs(Math.abs(clock.offsetMs))}` : formatMs(null),
      formatMs(clock ? clockUncertaintyMs([{ hosts: records }]) : null),
    ];
  });
  const uncertainty = formatMs(clockUncertaintyMs(repeats));
  return [
    {
      kind: "text",
      text: `Clocks were corrected. Each latency may still be off by up to ${uncertainty} ms either way.`,
    },
    {
      kind: "table",
      title: isCut ? `The worst ${HOSTS_SHOWN} of ${hosts.length} hosts, ms` : "By host, ms",
      columns: ["host", "lines", "P50", "P99", "max", "lost", "clock", "within"],
      textColumns: 1,
      rows,
    },
  ];
}
