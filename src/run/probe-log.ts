import { phaseStartsUs } from "../load/schedule.js";
import type { ProbeEvent } from "../probes/probe.js";
import { CUSTOM, type ProbeNotes, probeKind, probeLabel, type StackSample, seriesName } from "../record/probe.js";
import type { Phase } from "../record/setup.js";
import type { EndpointSpec } from "../scenario/plan-probes.js";
import { ProbeBooks } from "./probe-tally.js";
import { ProbeTimeline } from "./probe-timeline.js";

/** A reading that only grazes a phase is the next one's, and must not set its maximum. */
const LEAST_SHARE = 0.2;
const MOST_STACKS = 200;
const STACKS_SHOWN = 8;

/** Each is absent, or 0, until it has happened. */
export interface Landmarks {
  startUs: number;
  /** The load's end, which may come before the schedule's. */
  finishedUs?: number;
  /** A backlog's phase lasts from the pipeline's start until its last line has arrived. */
  caughtUpUs?: number;
}

/** The fold over all that a repeat's probes report, in memory that does not grow with its length. */
export class ProbeLog {
  readonly books: ProbeBooks;
  readonly timeline = new ProbeTimeline();
  private readonly startsUs: number[];
  private readonly health = new Map<string, { read: number; unread: number; cause: string; gaps?: string[] }>();
  private readonly stacks = new Map<string, StackSample>();
  private stackCount = 0;

  constructor(
    private readonly phases: readonly Phase[],
    private readonly endpoints: readonly EndpointSpec[] = [],
  ) {
    this.books = new ProbeBooks(phases.length);
    this.startsUs = phaseStartsUs(phases);
  }

  take(event: ProbeEvent, landmarks: Landmarks): void {
    if (event.kind === "stacks") this.sampled(event.stacks);
    else this.heard(event, landmarks);
  }

  private heard(event: Exclude<ProbeEvent, { kind: "stacks" }>, landmarks: Landmarks): void {
    const { startUs, finishedUs = Infinity, caughtUpUs = Infinity } = landmarks;
    const health = this.health.get(event.probe) ?? { read: 0, unread: 0, cause: "" };
    this.health.set(event.probe, health);
    if (event.kind === "unread") {
      // A process that is still starting answers nothing, and that is no fault.
      if (startUs > 0) health.unread++;
      health.cause = event.cause;
      return;
    }
    health.read++;
    health.gaps = event.gaps.filter((gap) => health.gaps?.includes(gap) ?? true);
    if (startUs > 0) this.timeline.take(event, startUs);

    const { fromUs, atUs, values } = event;
    const overlapsUs = this.phases.map(({ lines }, index) => {
      if (lines !== undefined) return Math.min(atUs, caughtUpUs) - fromUs;
      const [beginsUs, endsUs] = [startUs + this.startsUs[index]!, startUs + this.startsUs[index + 1]!];
      return startUs > 0 ? Math.min(atUs, endsUs, finishedUs) - Math.max(fromUs, beginsUs) : 0;
    });
    let measuredUs = 0;
    for (const [index, overlapUs] of overlapsUs.entries()) {
      const { warmup, durationMs } = this.phases[index]!;
      if (overlapUs <= LEAST_SHARE * Math.min(atUs - fromUs, 1000 * durationMs)) continue;
      this.books.phases[index]!.take(values, overlapUs / 1e6);
      if (!warmup) measuredUs += overlapUs;
    }
    // A backlog is caught up with during other phases, and those seconds count once.
    if (measuredUs > 0) this.books.total.take(values, Math.min(measuredUs, atUs - fromUs) / 1e6);
  }

  notes(): ProbeNotes | undefined {
    const units = new Map(
      this.endpoints.flatMap(({ series }) => series.map(({ name, unit }) => [seriesName(CUSTOM, name), unit])),
    );
    const series = [...this.timeline.written].map((name) => [
      name,
      { label: probeLabel(name), unit: units.get(name) ?? probeKind(name)?.unit ?? "" },
    ]);
    const missing = [...this.health].flatMap(([probe, { read, unread, cause, gaps = [] }]) => {
      const causes =
        read === 0 ? [cause] : unread > read ? [`${unread} of ${read + unread} readings failed: ${cause}`] : [];
      return [...causes, ...gaps].map((each) => ({ probe, cause: each }));
    });
    if (series.length + missing.length === 0) return undefined;
    const stacks = [...this.stacks.values()].sort((a, b) => b.count - a.count).slice(0, STACKS_SHOWN);
    return {
      series: Object.fromEntries(series),
      missing,
      ...(stacks.length > 0 && { stacks, stackCount: this.stackCount }),
    };
  }

  private sampled(stacks: Omit<StackSample, "count">[]): void {
    for (const stack of stacks) {
      const key = JSON.stringify(stack);
      const count = this.stacks.get(key)?.count ?? 0;
      if (count > 0 || this.stacks.size < MOST_STACKS) this.stacks.set(key, { ...stack, count: count + 1 });
      this.stackCount++;
    }
  }
}
