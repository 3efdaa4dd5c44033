/** One reading of both the wall clock and the monotonic one. Plain data, so that every thread can share it. */
export interface Anchor {
  wallUs: number;
  monotonic: [seconds: number, nanoseconds: number];
}

/** Whole microseconds since the epoch, as the wall clock had it when the anchor was taken. */
export type Clock = () => number;

/** Taken on a tick of `Date.now()`, which would otherwise leave the anchor up to a millisecond out. */
export function takeAnchor(): Anchor {
  const before = Date.now();
  let wallMs = before;
  while (wallMs === before) wallMs = Date.now();
  return { wallUs: wallMs * 1000, monotonic: process.hrtime() };
}

export function clockFrom({ wallUs, monotonic: [seconds, nanoseconds] }: Anchor): Clock {
  return () => {
    const now = process.hrtime();
    return wallUs + (now[0] - seconds) * 1e6 + Math.floor((now[1] - nanoseconds) / 1000);
  };
}
