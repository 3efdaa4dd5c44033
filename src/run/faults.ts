import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import { messageOf } from "../failure/failure.js";
import type { Reader } from "../reader/reader.js";
import type { Fault } from "../scenario/plan-faults.js";
import type { Startup } from "../stack/jars.js";
import { actionOf, type Targets, untilBack } from "./fault-actions.js";
import type { FaultEntry } from "./fault-log.js";
import type { Journal } from "./journal.js";

/** Kafka's clients wait up to this long between attempts to reconnect. */
const RECONNECT_MS = 10_000;
/** A timer cannot be set for more than 24 days. */
const LONGEST_SLEEP_MS = 86_400_000;

export interface FaultContext extends Targets, Startup {
  journal: Journal;
  reader: Reader;
  clock: Clock;
}

/** Applies and undoes a repeat's faults, each at its time, from the schedule's start. */
export class Faults implements AsyncDisposable {
  private readonly ending = new AbortController();
  private readonly running: Promise<void>[];

  constructor(private readonly context: FaultContext) {
    setMaxListeners(0, this.ending.signal);
    this.running = context.journal.faults.entries.map((entry) => this.run(entry));
  }

  /** Undoes those under way, and applies no more. */
  async end(): Promise<void> {
    this.ending.abort(new Error("The repeat ended first."));
    await Promise.all(this.running);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.end();
  }

  private async run(entry: FaultEntry): Promise<void> {
    const { journal, reader, clock, note } = this.context;
    const { fault } = entry;
    const { signal } = this.ending;
    await this.until(journal.accountant.startUs + fault.atMs * 1000);
    if (signal.aborted) return;

    const noting = (what: string) => (error: unknown) => {
      const problem = `could not be ${what}. ${messageOf(signal.aborted && what === "applied" ? signal.reason : error)}`;
      entry.problem ??= problem;
      note(`The ${fault.name} ${problem}`);
    };
    const action = actionOf(fault.action, this.context);
    // A reader that has crashed ends the repeat by itself.
    if (fault.isOutage) await reader.api.expectOutage(true).catch(() => {});
    note(`Fault: ${fault.name}.`);
    const end = journal.fault(entry, this.lateMs(fault));
    try {
      entry.detail = await action.apply(signal);
      await this.until(clock() + fault.forMs * 1000);
    } catch (error) {
      noting("applied")(error);
    }
    await action.undo().catch(noting("undone"));
    if (fault.isOutage) {
      const undoneUs = clock();
      const isRead = async (): Promise<boolean> => journal.reader.caughtUpUs > undoneUs;
      await untilBack(isRead, "The topic could still not be read", signal).catch(noting("undone"));
      await reader.api.expectOutage(false).catch(() => {});
    }
    end();
  }

  /** A restarted pipeline needs as long to be ready as it did at first, and more if it has state to recover. */
  private lateMs({ isOutage, action }: Fault): number {
    const { accountant, pipelineStartedUs } = this.context.journal;
    const restartMs = (2 * (accountant.startUs - pipelineStartedUs)) / 1000;
    return isOutage ? RECONNECT_MS : action.kind === "pipeline" && action.how !== "pause" ? restartMs : 0;
  }

  private async until(atUs: number): Promise<void> {
    const { signal } = this.ending;
    const { clock } = this.context;
    while (clock() < atUs && !signal.aborted) {
      await sleep(Math.min(Math.abs(atUs - clock()) / 1000, LONGEST_SLEEP_MS), undefined, { signal }).catch(() => {});
    }
  }
}
