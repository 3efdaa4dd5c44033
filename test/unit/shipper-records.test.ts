import { expect, test } from "vitest";
import { MARKER_BYTES, signatureOf, stampMarkers } from "../../src/marker/marker.js";
import { Scanner } from "../../src/reader/scanner.js";
import { held, viewOf } from "../support/lines.js";

const markerId = 77;

function line(sequence) {
  const marker = Buffer.concat([signatureOf(markerId)], MARKER_BYTES);
  stampMarkers(viewOf(marker), Int32Array.of(0), 0, 1, { markerId, stream: 0, tag: 0, sequence, createdUs: 1000 });
  return `09:00:00 INFO  ${marker} agent="storefront/4.1"`;
}

const time = "2026-01-15T09:00:00.000Z";
const path = "/logs/tailmark-1.log";
const each = (wrap) => (lines) => lines.map(wrap);
const json = (wrap) => each((text) => JSON.stringify(wrap(text)));

/** The shippers that no test here runs, in their presets' formats and in their usual others. */
test.each([
  ["the bare line", each((text) => text)],
  ["Fluent Bit's JSON", json((log) => ({ "@timestamp": 1768467600.0, log }))],
  ["Filebeat's JSON", json((message) => ({ "@timestamp": time, log: { offset: 0, file: { path } }, message }))],
  ["Vector's JSON", json((message) => ({ file: path, host: "web", message, source_type: "file", timestamp: time }))],
  ["Logstash's plain text", each((text) => `${time} {name=web} ${text}`)],
  ["Logstash's JSON, with the line twice", json((message) => ({ event: { original: message }, message }))],
  ["StreamSets' JSON", json((text) => ({ text }))],
  ["StreamSets' one message for a batch", (lines) => [`${lines.join("\n")}\n`]],
])("each line is one delivery in %s", (_, records) => {
  const seen = [];
  const scanner = new Scanner(markerId, ({ rows, sequence, count }) => {
    for (let row = 0; row < rows; row++)
      seen.push(...Array.from({ length: count[row] }, (_, at) => sequence[row] + at));
  });
  scanner.begin(0, 2000, 0);
  for (const bytes of records([0, 1, 2].map(line)).map((text) => Buffer.from(text))) {
    scanner.record(0, held(bytes));
  }
  scanner.flush();
  expect({ seen, foreign: scanner.foreignRecords }).toEqual({ seen: [0, 1, 2], foreign: 0 });
});
