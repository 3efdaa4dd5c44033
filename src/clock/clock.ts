/** One reading of both the wall clock and the monotonic one. Plain data, so that every thread can share it. */
export interface Anchor {
  wallUs: number;
  monotonic: [seconds: number, nanoseconds: number];
  /** On a host that follows another's clock, the microseconds there to one here. */
  rate?: number;
}

/** Whole microseconds since the epoch, as the wall clock had it when the anchor was taken. */
export type Clock = () => number;

/**
 * Taken on a tick of `Date.now()`, which would otherwise leave the anchor up to a millisecond out. A tick that was seen
 * late is passed over, since the stages set this clock against other processes' wall clocks.
 */
export function takeAnchor(): Anchor {
  for (let allowedUs = 10; ; allowedUs *= 2) {
    const { anchor, doubtUs } = nextTick();
    if (doubtUs <= allowedUs) return anchor;
  }
}

function nextTick(): { anchor: Anchor; doubtUs: number } {
  let earliest = process.hrtime();
  const beforeMs = Date.now();
  for (;;) {
    const asked = process.hrtime();
    const wallMs = Date.now();
    if (wallMs === beforeMs) earliest = asked;
    else {
      const monotonic = process.hrtime();
      const doubtUs = (monotonic[0] - earliest[0]) * 1e6 + (monotonic[1] - earliest[1]) / 1000;
      return { anchor: { wallUs: wallMs * 1000, monotonic }, doubtUs };
    }
  }
}

export function clockFrom({ wallUs, monotonic: [seconds, nanoseconds], rate = 1 }: Anchor): Clock {
  return () => {
    const now = process.hrtime();
    return wallUs + Math.floor(((now[0] - seconds) * 1e6 + (now[1] - nanoseconds) / 1000) * rate);
  };
}

/** A clock that can be given a better anchor. Where that is behind, it waits instead of going back. */
export function steerableClock(anchor: Anchor): { clock: Clock; steer(anchor: Anchor): void } {
  let read = clockFrom(anchor);
  let floorUs = 0;
  const clock = (): number => Math.max(floorUs, read());
  return {
    clock,
    steer(better) {
      floorUs = clock();
      read = clockFrom(better);
    },
  };
}

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** Blocks the thread, for waits that are too short for a timer. */
export function sleepUs(us: number): void {
  if (us > 0) Atomics.wait(neverSet, 0, 0, us / 1000);
}
