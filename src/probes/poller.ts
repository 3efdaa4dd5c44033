import type { Clock } from "../clock/clock.js";
import { messageOf } from "../failure/failure.js";
import type { Probe, ProbeEvent, Value } from "./probe.js";

const SECOND_US = 1_000_000;

interface Polled {
  probe: Probe;
  isBusy: boolean;
  last?: { atUs: number; values: Record<string, Value> };
}

/** Reads each probe once a second. None waits for another, and nothing waits for any. */
export class Poller implements Disposable {
  private readonly polled: Polled[] = [];
  private readonly closed = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly emit: (event: ProbeEvent) => void,
  ) {
    this.alignTo(clock());
  }

  /** It is read at once, so that what a first reading costs is paid before the load starts. */
  add(...probes: Probe[]): void {
    for (const probe of probes) {
      const polled = { probe, isBusy: false };
      this.polled.push(polled);
      void this.poll(polled);
    }
  }

  /** Readings then fall on the schedule's own seconds, where phases begin and end. */
  alignTo(startUs: number): void {
    const waitFor = (second: number): void => {
      const leftMs = (startUs + second * SECOND_US - this.clock()) / 1000;
      this.timer = setTimeout(() => {
        for (const each of this.polled) if (second % (each.probe.everySeconds ?? 1) === 0) void this.poll(each);
        waitFor(Math.max(second + 1, Math.ceil((this.clock() - startUs) / SECOND_US)));
      }, Math.ceil(leftMs)).unref();
    };
    clearTimeout(this.timer);
    waitFor(0);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer);
    this.closed.abort();
    for (const { probe } of this.polled) probe.close?.();
  }

  private async poll(polled: Polled): Promise<void> {
    const { probe, last } = polled;
    const atUs = this.clock();
    const tell = (event: ProbeEvent): void => void (this.closed.signal.aborted || this.emit(event));
    if (polled.isBusy) return tell({ kind: "unread", probe: probe.name, atUs, cause: "it did not answer in time" });
    polled.isBusy = true;
    try {
      const { values, pauses = [], gaps = [] } = await probe.read(this.closed.signal);
      polled.last = { atUs, values };
      if (!last || atUs <= last.atUs) return;
      // Only the distance into the past is taken from the wall clock, so an earlier step of it moves nothing.
      const epochUs = this.clock() - Date.now() * 1000;
      tell({
        ...{ kind: "reading", probe: probe.name, fromUs: last.atUs, atUs, gaps },
        values: levelsOf(last.values, values, (atUs - last.atUs) / SECOND_US),
        pauses: pauses.map(({ epochMs, ...pause }) => ({ atUs: Math.round(epochUs + epochMs * 1000), ...pause })),
      });
    } catch (error) {
      // The next answer may come from a new process, whose totals have started again.
      polled.last = undefined;
      tell({ kind: "unread", probe: probe.name, atUs, cause: messageOf(error) });
    } finally {
      polled.isBusy = false;
      // It may have opened a connection since it was closed.
      if (this.closed.signal.aborted) probe.close?.();
    }
  }
}

/** A total that has fallen was reset, and says nothing until the next reading. */
export function levelsOf(
  before: Record<string, Value>,
  now: Record<string, Value>,
  seconds: number,
): Record<string, number> {
  const levels: Record<string, number> = {};
  for (const [name, value] of Object.entries(now)) {
    const earlier = before[name];
    let level = typeof value === "number" ? value : Number.NaN;
    if (typeof value === "object" && typeof earlier === "object") {
      const per = value.per === undefined ? seconds : value.per - earlier.per!;
      if (per > 0 && value.total >= earlier.total) level = (value.total - earlier.total) / per;
    }
    if (Number.isFinite(level)) levels[name] = level;
  }
  return levels;
}
