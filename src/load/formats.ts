import { MARKER_BYTES } from "../marker/marker.js";
import type { LineFormat } from "../record/line-shape.js";
import type { Vocabulary } from "./vocabulary.js";

/** The text on either side of a line's marker, without the newline. */
export interface LineText {
  before: string;
  after: string;
}

/** `bytes` counts the marker and the newline. A stack trace adds `traceBytes`, if that is above 0. */
export interface LineOrder {
  bytes: number;
  isForeign: boolean;
  traceBytes: number;
}

type Format = (words: Vocabulary, order: LineOrder) => LineText;

/** Shorter lines leave out fields, so that some of their message is left. */
const FULL_FROM_BYTES = { text: 128, json: 200, access: 224 };

/** `first`, and as many of `next` as fit, in exactly `bytes`. */
function fill(bytes: number, first: string, next: () => string): string {
  let text = first;
  while (text.length < bytes) text += next();
  const room = Buffer.alloc(bytes, ".");
  // Only whole characters are written, and dots make up the rest.
  room.write(text);
  // A shipper that trims lines must not change their size.
  return room.toString().replace(/\s+$/, (space) => ".".repeat(space.length));
}

/** The same for the inside of a JSON string, which must not end in half an escape. */
function fillQuoted(bytes: number, first: string, next: () => string): string {
  const quote = (text: string): string => JSON.stringify(text).slice(1, -1);
  return fill(bytes, quote(first), () => quote(next())).replace(/\\$/, ".");
}

function roomLeft({ bytes }: LineOrder, ...parts: string[]): number {
  return bytes - MARKER_BYTES - 1 - Buffer.byteLength(parts.join(""));
}

function clauses(words: Vocabulary, { isForeign }: LineOrder): () => string {
  return () => `, ${isForeign ? `${words.foreign()} ` : ""}${words.clause()}`;
}

const text: Format = (words, order) => {
  const time = words.time().toISOString();
  const level = (order.traceBytes > 0 ? "ERROR" : words.level()).padEnd(5);
  const before =
    order.bytes < FULL_FROM_BYTES.text ? `${time.slice(11, 19)} ${level} ` : `${time} ${level} [${words.thread()}] `;
  const first = ` ${order.isForeign ? words.foreign() : words.logger()} - ${words.clause()}`;
  const message = fill(roomLeft(order, before), first, clauses(words, order));
  if (order.traceBytes === 0) return { before, after: message };
  return { before, after: message + fill(order.traceBytes, `\n${words.error()}`, () => `\n\t${words.frame()}`) };
};

/** The marker is in the message, the one field that every pipeline keeps. */
const json: Format = (words, order) => {
  const time = words.time().toISOString();
  const level = order.traceBytes > 0 ? "ERROR" : words.level();
  const fields =
    order.bytes < FULL_FROM_BYTES.json ? { level } : { time, level, thread: words.thread(), logger: words.logger() };
  const before = `${JSON.stringify(fields).slice(0, -1)},"message":"`;
  const first = ` ${order.isForeign ? words.foreign() : words.clause()}`;
  const message = fillQuoted(roomLeft(order, before, '"}'), first, clauses(words, order));
  if (order.traceBytes === 0) return { before, after: `${message}"}` };
  const key = '","stack_trace":"';
  const trace = fillQuoted(order.traceBytes - key.length, words.error(), () => `\n\t${words.frame()}`);
  return { before, after: `${message}${key}${trace}"}` };
};

/** The combined format of Apache and nginx. The marker is a parameter of the request. */
const access: Format = (words, order) => {
  const [, day, month, year, clock] = words.time().toUTCString().split(" ");
  const isFull = order.bytes >= FULL_FROM_BYTES.access;
  const request = isFull ? words.request() : "GET /";
  const before = `192.0.2.${words.upTo(255)} - - [${day}/${month}/${year}:${clock} +0000] "${request}?id=`;
  const agent = isFull ? `storefront/4.${words.upTo(4)}` : "-";
  const end = ` HTTP/1.1" ${words.status()} ${words.upTo(20_000)} "-" "${agent}"`;
  const parameter = (): string => `&${order.isForeign ? `q=${words.foreign()}` : words.parameter()}`;
  return { before, after: fill(roomLeft(order, before, end), "", parameter) + end };
};

export const FORMATS: Record<LineFormat, Format> = { text, json, access };
