import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** The text on either side of a line's marker. */
export interface LineText {
  before: string;
  after: string;
}

const FIRST_TIME_MS = Date.UTC(2026, 0, 15, 9);
/** Shorter lines have room for the time and the level only. */
const FULL_PREFIX_FROM_BYTES = 128;

const LEVELS = [...Array<string>(14).fill("INFO"), "DEBUG", "DEBUG", "DEBUG", "WARN", "WARN", "ERROR"];
const THREADS = ["http-worker", "http-worker", "http-worker", "scheduler", "db-pool", "event-loop"];
const LOGGERS = ["CartService", "OrderController", "PaymentClient", "StockRepository", "SessionFilter", "PriceCache"];
const THINGS = ["order", "cart", "invoice", "shipment", "customer", "product", "refund", "coupon"];
const METHODS = ["GET", "GET", "GET", "POST", "PUT", "DELETE"];
const STATUSES = [200, 200, 200, 200, 200, 201, 204, 304, 400, 404, 503];
const REGIONS = ["eu-west", "eu-north", "us-east", "ap-south"];
const OUTCOMES = ["accepted", "stored", "validated", "queued for retry", "loaded from cache", "published"];

/**
 * Endless lines in the manner of a web service's log: a few templates, with ids and numbers that vary, so that they
 * compress about as real logs do. The text's own time is made up; the real one is in the marker.
 */
export function applicationLog(seed: number): (textBytes: number, lineBytes: number) => LineText {
  const random = xoroshiro128plus(seed);
  const upTo = (limit: number): number => uniformInt(random, 0, limit - 1);
  const pick = <T>(choices: readonly T[]): T => choices[upTo(choices.length)]!;
  const hex = (): string => (random.next() >>> 0).toString(16).padStart(8, "0");
  const clauses = [
    () => `${pick(METHODS)} /api/v2/${pick(THINGS)}s/${upTo(100_000)} returned ${pick(STATUSES)} in ${upTo(400)} ms`,
    () => `${pick(THINGS)} ${upTo(100_000)} ${pick(OUTCOMES)}`,
    () => `query on ${pick(THINGS)}s matched ${upTo(50)} rows`,
    () => `connection pool has ${upTo(32)} of 32 in use`,
    () => `request=${hex()}`,
    () => `user=${upTo(5000)} region=${pick(REGIONS)}`,
    () => `client=192.0.2.${upTo(255)} agent="storefront/4.${upTo(4)}"`,
  ];
  let timeMs = FIRST_TIME_MS;

  return (textBytes, lineBytes) => {
    timeMs += upTo(4);
    const time = new Date(timeMs).toISOString();
    const level = pick(LEVELS).padEnd(5);
    const before =
      lineBytes < FULL_PREFIX_FROM_BYTES
        ? `${time.slice(11, 19)} ${level} `
        : `${time} ${level} [${pick(THREADS)}-${1 + upTo(8)}] `;
    const room = textBytes - before.length;
    let after = ` ${pick(LOGGERS)} - ${pick(clauses)()}`;
    while (after.length < room) after += `, ${pick(clauses)()}`;
    // A shipper that trims lines must not change their size.
    return { before, after: after.slice(0, room).replace(/ $/, ".") };
  };
}
