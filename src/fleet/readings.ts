import type { ProbeEvent } from "../probes/probe.js";
import { probeKind, TOGETHER } from "../record/probe.js";

type Reading = Extract<ProbeEvent, { kind: "reading" }>;

/** Past the longest that a generator may hold a reading back and still be in the run. */
const KEPT_US = 30_000_000;

/**
 * Joins what one probe read on every host in the same second: CPU adds up, and a channel is as full as the fullest.
 * A second that some host could not read is left out, since a sum without it would flatter the pipeline.
 */
export class FleetReadings {
  private readonly open = new Map<string, { joined: Reading; hosts: Set<number> }>();

  constructor(
    private readonly startUs: number,
    private readonly emit: (event: ProbeEvent) => void,
  ) {}

  /** `present` is how many hosts are still in the run. */
  take(host: number, reading: Reading, present: number): void {
    const key = `${Math.round((reading.atUs - this.startUs) / 1e6)} ${reading.probe}`;
    const entry = this.open.get(key) ?? { joined: { ...reading, values: {}, pauses: [], gaps: [] }, hosts: new Set() };
    if (entry.hosts.has(host)) return;
    const { joined, hosts } = entry;
    for (const [name, value] of Object.entries(reading.values)) {
      const together = TOGETHER[probeKind(name)?.together ?? "max"];
      joined.values[name] = hosts.size > 0 && name in joined.values ? together(joined.values[name]!, value) : value;
    }
    joined.pauses.push(...reading.pauses);
    joined.gaps = [...new Set([...joined.gaps, ...reading.gaps])];
    this.open.set(key, entry);
    if (hosts.add(host).size >= present) {
      this.open.delete(key);
      this.emit(joined);
    }
    for (const [oldest, { joined: stale }] of this.open) {
      if (stale.atUs > reading.atUs - KEPT_US) break;
      this.open.delete(oldest);
    }
  }
}
