import type { Clock } from "../clock/clock.js";
import { phaseStartsUs } from "../load/schedule.js";
import { formatDuration } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import type { Journal } from "./journal.js";

/** Decides when a load ends before its schedule does and is drained as usual: on a threshold, or if endless on request. */
export class EarlyEnd implements Disposable {
  private readonly interrupted = new AbortController();
  private isRequested = false;
  private hasEnded = false;

  constructor(
    private readonly plan: Plan,
    private readonly journal: Journal,
    private readonly clock: Clock,
    private readonly outer: Startup,
  ) {
    if (outer.signal.aborted) this.onRequest();
    else outer.signal.addEventListener("abort", this.onRequest);
  }

  /** Aborts on a request to stop, unless that is how this run is meant to end. */
  get interrupt(): AbortSignal {
    return this.interrupted.signal;
  }

  /** True once, when the load should end now. */
  isDue(): boolean {
    const { journal } = this;
    if (this.hasEnded || journal.finishedUs !== undefined) return false;
    const alarm = journal.course.windows.find(({ threshold, hasFailed }) => threshold.window.stops && hasFailed);
    if (alarm) {
      const after = formatDuration((this.clock() - journal.accountant.startUs) / 1000);
      journal.stoppedEarly = `The load was stopped after ${after}, by "${alarm.threshold.text}".`;
      this.outer.note(journal.stoppedEarly);
    }
    this.hasEnded = this.isRequested || alarm !== undefined;
    return this.hasEnded;
  }

  [Symbol.dispose](): void {
    this.outer.signal.removeEventListener("abort", this.onRequest);
  }

  private readonly onRequest = (): void => {
    const { phases, endless } = this.plan.workload;
    const { accountant, stoppedEarly } = this.journal;
    const isInLastPhase = accountant.startUs > 0 && this.clock() > accountant.startUs + phaseStartsUs(phases).at(-2)!;
    this.isRequested = Boolean(endless) && isInLastPhase && stoppedEarly === undefined;
    if (this.isRequested) this.outer.note("Ending the load and waiting for its last lines. Ask again to quit at once.");
    else this.interrupted.abort(this.outer.signal.reason);
  };
}
