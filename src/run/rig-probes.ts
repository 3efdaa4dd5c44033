import type { Clock } from "../clock/clock.js";
import { groupLagProbe } from "../probes/group-lag.js";
import { Poller } from "../probes/poller.js";
import { harnessProbe } from "../probes/usage.js";
import type { Plan } from "../scenario/plan.js";
import type { Journal } from "./journal.js";
import { LINES } from "./probe-tally.js";
import type { Rig } from "./rig.js";

/** What the coordinator probes for one repeat: itself, its brokers, and the groups that read `topics`. */
export function probeRig({ probes }: Plan, rig: Rig, topics: string[], journal: Journal, clock: Clock): Poller {
  const poller = new Poller(clock, (event) => journal.take(event));
  poller.add({ name: LINES, read: () => ({ values: { [LINES]: { total: journal.accountant.delivered } } }) });
  if (probes.builtIn) poller.add(harnessProbe());
  poller.add(...rig.nodes.flatMap((node) => node.probes?.() ?? []));
  poller.add(...probes.groups.map((group) => groupLagProbe(group, rig.access, topics)));
  return poller;
}

/** Lines in flight come and go with a pipeline's timers, so only a backlog beyond all earlier ones is growing. */
export class BacklogWatch {
  private most = 0;

  /** To be called once a second. A tenth of a second's lines is no backlog yet. */
  isGrowing({ inFlight, writtenPerSecond }: { inFlight: number; writtenPerSecond: number }): boolean {
    const isGrowing = inFlight > Math.max(this.most, writtenPerSecond / 10);
    // It fades, so that a long run's second backlog is looked into as well.
    this.most = Math.max(0.99 * this.most, inFlight);
    return isGrowing;
  }
}
