export const HEARTBEAT_MS = 5;

/** Timers fire a millisecond or so late on an idle machine. */
const SLACK_US = 2000;

/**
 * How long this thread has been unable to take a response: frozen, starved of CPU, collecting garbage or scanning.
 * A response that came during a stall is stamped late, and nothing in the response shows it.
 */
export class Stalls {
  private totalUs = 0;

  constructor(private awakeUs: number) {}

  /** Call it on every heartbeat, and whenever the running total is needed. */
  observe(nowUs: number): number {
    const silenceUs = nowUs - this.awakeUs;
    if (silenceUs > HEARTBEAT_MS * 1000 + SLACK_US) this.totalUs += silenceUs;
    this.awakeUs = nowUs;
    return this.totalUs;
  }
}
