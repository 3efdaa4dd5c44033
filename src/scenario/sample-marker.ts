import { SAMPLE } from "../record/line-shape.js";

const { marker: MARKER } = SAMPLE;
const FIELD = "tailmark";

/** The field of a JSON line that a pipeline is surest to keep, likeliest first. */
const MESSAGE_KEYS = ["message", "msg", "log", "short_message", "body", "text", "MESSAGE", "Message", "@message", "@m"];

const REQUEST = /"[A-Z]{3,7} ([^\s"]+)(?= HTTP\/[\d.]+")/;
const PAIRS = /^[\w.-]+=(?:"[^"]*"|\S*) +[\w.-]+=/;

/** Puts the marker where the line's format has room for one more value, so that whatever parses it still can. */
export function placeMarker(line: string): string {
  const object = asObject(line);
  if (object) return placeInJson(line, object);
  // Of several rows, the first is the one that a pipeline parses.
  const [, head = "", rest = ""] = /^([^\n]*)(.*)$/s.exec(line)!;
  const row = head.trimEnd();
  return placeInRow(row) + head.slice(row.length) + rest;
}

function placeInRow(row: string): string {
  const insert = (at: number, text: string): string => row.slice(0, at) + text + row.slice(at);
  const request = REQUEST.exec(row);
  if (request)
    return insert(request.index + request[0].length, `${request[1]!.includes("?") ? "&" : "?"}${FIELD}=${MARKER}`);
  if (PAIRS.test(row)) return `${row} ${FIELD}=${MARKER}`;
  // JSON after a prefix, as syslog and container runtimes write it.
  const brace = row.indexOf("{");
  const object = brace > 0 && asObject(row.slice(brace));
  if (object) return row.slice(0, brace) + placeInJson(row.slice(brace), object);
  if (/^<\w/.test(row) && /<\/[\w:.-]+>$/.test(row)) return insert(row.indexOf("</"), ` ${MARKER}`);
  return insert(row.endsWith('"') ? row.length - 1 : row.length, ` ${MARKER}`);
}

/** The text is edited, since writing the object out again would change its spacing and round its large numbers. */
function placeInJson(line: string, object: Record<string, unknown>): string {
  const key = MESSAGE_KEYS.find((each) => typeof object[each] === "string");
  for (const match of key
    ? line.matchAll(new RegExp(`("${key}"\\s*:\\s*)("[^"\\\\]*(?:\\\\.[^"\\\\]*)*")`, "g"))
    : []) {
    const start = match.index + match[1]!.length;
    // The message may have a format of its own, as in Docker's log files.
    const message = placeMarker(object[key!] as string);
    const edited = line.slice(0, start) + JSON.stringify(message) + line.slice(start + match[2]!.length);
    // An object further in may have a key of the same name.
    if (asObject(edited)?.[key!] === message) return edited;
  }
  const end = line.slice(0, line.lastIndexOf("}")).trimEnd().length;
  return `${line.slice(0, end)}${Object.keys(object).length > 0 ? "," : ""}"${FIELD}":"${MARKER}"${line.slice(end)}`;
}

function asObject(text: string): Record<string, unknown> | undefined {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
