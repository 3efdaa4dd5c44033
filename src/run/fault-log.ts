import type { FaultRecord } from "../record/fault.js";
import type { Fault } from "../scenario/plan-faults.js";
import type { FaultEffects, Strike } from "./fault-effects.js";

/** How one fault has gone so far. */
export interface FaultEntry extends Pick<FaultRecord, "detail" | "problem"> {
  fault: Fault;
  strike?: Strike;
}

/** A repeat's faults, in the order of the timetable. */
export class FaultLog {
  readonly entries: FaultEntry[];

  constructor(faults: readonly Fault[]) {
    this.entries = faults.map((fault) => ({ fault }));
  }

  get underWay(): string[] {
    return this.entries.filter(({ strike }) => strike?.untilUs === Infinity).map(({ fault }) => fault.name);
  }

  records(effects: FaultEffects, drained: boolean): FaultRecord[] {
    const strikes = this.entries.flatMap(({ strike }) => strike ?? []);
    const figures = effects.of(strikes, drained);
    return this.entries.map(({ fault: { name, atMs, isOutage }, strike, detail, problem }) => {
      if (!strike) return { name, atMs, isOutage };
      const { atUs, untilUs } = strike;
      const lastedMs = Number.isFinite(untilUs) ? Math.round((untilUs - atUs) / 1000) : undefined;
      const effect = figures[strikes.indexOf(strike)];
      return { name, atMs: Math.round(atUs / 1000), lastedMs, isOutage, detail, problem, effect };
    });
  }
}
