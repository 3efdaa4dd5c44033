import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

const FIRST_TIME_MS = Date.UTC(2026, 0, 15, 9);

const LEVELS = [...Array<string>(14).fill("INFO"), "DEBUG", "DEBUG", "DEBUG", "WARN", "WARN", "ERROR"];
const THREADS = ["http-worker", "http-worker", "http-worker", "scheduler", "db-pool", "event-loop"];
const LOGGERS = ["CartService", "OrderController", "PaymentClient", "StockRepository", "SessionFilter", "PriceCache"];
const THINGS = ["order", "cart", "invoice", "shipment", "customer", "product", "refund", "coupon"];
const METHODS = ["GET", "GET", "GET", "POST", "PUT", "DELETE"];
const STATUSES = [200, 200, 200, 200, 200, 201, 204, 304, 400, 404, 503];
const REGIONS = ["eu-west", "eu-north", "us-east", "ap-south"];
const OUTCOMES = ["accepted", "stored", "validated", "queued for retry", "loaded from cache", "published"];
const ERRORS = ["java.lang.IllegalStateException", "java.net.SocketTimeoutException", "java.sql.SQLException"];
const VERBS = ["load", "save", "handle", "validate", "invoke", "apply"];
/** Characters of two, three and four bytes, and one script that runs from right to left. */
const FOREIGN = [
  "Bestätigung",
  "ödeme",
  "заказ",
  "παραγγελία",
  "注文を保存",
  "订单已发货",
  "결제",
  "طلب",
  "ग्राहक",
  "📦🚚",
];

/**
 * What a web service logs: a few templates, with ids and numbers that vary, so that lines compress about as real logs
 * do. The times are made up; the real one is in the marker.
 */
export function vocabulary(seed: number) {
  const random = xoroshiro128plus(seed);
  const upTo = (limit: number): number => uniformInt(random, 0, limit - 1);
  const pick = <T>(choices: readonly T[]): T => choices[upTo(choices.length)]!;
  const hex = (): string => (random.next() >>> 0).toString(16).padStart(8, "0");
  const request = (): string => `${pick(METHODS)} /api/v2/${pick(THINGS)}s/${upTo(100_000)}`;
  const clauses = [
    () => `${request()} returned ${pick(STATUSES)} in ${upTo(400)} ms`,
    () => `${pick(THINGS)} ${upTo(100_000)} ${pick(OUTCOMES)}`,
    () => `query on ${pick(THINGS)}s matched ${upTo(50)} rows`,
    () => `connection pool has ${upTo(32)} of 32 in use`,
    () => `request=${hex()}`,
    () => `user=${upTo(5000)} region=${pick(REGIONS)}`,
    () => `client=192.0.2.${upTo(255)} agent="storefront/4.${upTo(4)}"`,
  ];
  let timeMs = FIRST_TIME_MS;
  return {
    upTo,
    request,
    time(): Date {
      timeMs += upTo(4);
      return new Date(timeMs);
    },
    level: (): string => pick(LEVELS),
    thread: (): string => `${pick(THREADS)}-${1 + upTo(8)}`,
    logger: (): string => pick(LOGGERS),
    status: (): number => pick(STATUSES),
    clause: (): string => pick(clauses)(),
    foreign: (): string => pick(FOREIGN),
    parameter: (): string => `${pick(THINGS)}=${upTo(100_000)}`,
    error: (): string => `${pick(ERRORS)}: ${pick(THINGS)} ${upTo(100_000)} was not ${pick(OUTCOMES)}`,
    frame(): string {
      const name = pick(LOGGERS);
      return `at com.example.shop.${name}.${pick(VERBS)}(${name}.java:${10 + upTo(400)})`;
    },
  };
}

export type Vocabulary = ReturnType<typeof vocabulary>;
