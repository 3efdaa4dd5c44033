import { isUtf8 } from "node:buffer";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Content } from "../../src/load/content.js";
import { FORMATS } from "../../src/load/formats.js";
import { vocabulary } from "../../src/load/vocabulary.js";
import { SHORTEST_BYTES } from "../../src/record/line-shape.js";
import { sampleHider } from "../../src/record/sample-quotes.js";
import { MARKER_ID, marker } from "../support/lines.js";
import { planWith, refusalOf } from "../support/plans.js";
import { markersIn, virtualLoad } from "../support/virtual-load.js";

const MARKER = /tmk_\w{44}/;
const WELL_FORMED = {
  text: (line) => /^\S+ [^\n]* M\b[^\n]*(\n[^\n]+)*$/.test(line) && line === line.trim(),
  json: (line) => !line.includes("\n") && JSON.parse(line).message.startsWith("M"),
  access: (line) =>
    /^[\d.]+ - - \[\d\d\/\w{3}\/\d{4}(:\d\d){3} \+0000\] "[A-Z]+ \/\S*\?id=M\S* HTTP\/1\.1" \d{3} \d+ "-" "[^"]+"$/.test(
      line,
    ),
};

function linesOf({ workload, input }) {
  const { bytes, starts, lines } = new Content({ ...workload, sample: input.sample }, MARKER_ID);
  return Array.from({ length: lines }, (_, line) => bytes.toString("utf8", starts[line], starts[line + 1]));
}

test.each(Object.keys(FORMATS))("in the %s format a line of any size is that long, and parses", async (format) => {
  const bytes = fc.integer({ min: SHORTEST_BYTES[format], max: 500 });
  const traceBytes =
    format === "access" ? fc.constant(0) : fc.oneof(fc.constant(0), fc.integer({ min: 200, max: 900 }));
  await fc.assert(
    fc.property(fc.nat(), fc.record({ bytes, isForeign: fc.boolean(), traceBytes }), (seed, order) => {
      const { before, after } = FORMATS[format](vocabulary(seed), order);
      expect(Buffer.byteLength(before + after) + 49).toBe(order.bytes + order.traceBytes);
      expect(after).not.toContain("\uFFFD");
      expect(WELL_FORMED[format](`${before}M${after}`), `${before}M${after}`).toBe(true);
    }),
    { numRuns: 3000 },
  );
});

test("sizes have the percentiles asked for, kinds of line their shares, and the workload knows the mean", () => {
  const sized = planWith({ lineBytes: { p50: 200, p90: 500, p99: "2KB" } });
  const sizes = linesOf(sized)
    .map((line) => line.length)
    .sort((a, b) => a - b);
  for (const [quantile, bytes] of [
    [0, 100],
    [0.5, 200],
    [0.9, 500],
    [0.99, 2000],
  ]) {
    expect(sizes[Math.floor(quantile * sizes.length)] / bytes).toBeCloseTo(1, 1);
  }
  const mixed = planWith({ lineBytes: { p50: 200, p99: "2KB" }, nonAscii: "30%", stackTraces: "2%" });
  const lines = linesOf(mixed);
  const shareOf = (pattern) => lines.filter((line) => pattern.test(line)).length / lines.length;
  expect(shareOf(/\P{ASCII}/u)).toBeCloseTo(0.3, 2);
  expect(shareOf(/^\S+ ERROR .*\njava\.\S+Exception: .*\n\tat /)).toBeCloseTo(0.02, 3);
  expect(Buffer.byteLength(lines.join("")) / lines.length / mixed.workload.lineBytes).toBeCloseTo(1, 2);
});

test("the same seed gives the same content, and another seed other content", () => {
  const load = { format: "json", lineBytes: { p50: 300 }, nonAscii: "10%", stackTraces: "1%" };
  const text = (seed) => linesOf(planWith({ ...load, seed })).join("");
  expect(new Set([1, 1, 2].map(text)).size).toBe(2);
});

test.each([1, 300_000])(
  "giants come at their turn and are numbered like any line, waking every %i µs",
  async (tickUs) => {
    const plan = planWith({
      files: 2,
      nonAscii: "100%",
      giants: { every: 100, bytes: "200KB" },
      phases: [{ rate: 600, duration: "1s" }],
    });
    const load = await virtualLoad(plan);
    load.run(tickUs);
    const files = Object.values(load.files());
    const giantsOf = (bytes) =>
      bytes
        .toString()
        .split("\n")
        .flatMap((line, at) => (Buffer.byteLength(line) === 199_999 ? at : []));
    expect(files.map(giantsOf)).toEqual([
      [25, 125, 225],
      [75, 175, 275],
    ]);
    expect(markersIn(files[0]).map(({ sequence }) => sequence)).toEqual([...Array(300).keys()]);
    expect(isUtf8(files[0])).toBe(true);
    expect(files[0].length / 300).toBeCloseTo(plan.workload.lineBytes, 0);
  },
);

function replayed(text, rules = {}) {
  const plan = planWith({ sample: { file: "app.log", ...rules } }, { files: { "app.log": text } });
  return linesOf(plan)
    .slice(0, plan.workload.content.lines)
    .map((line) => line.replace(MARKER, "M").slice(0, -1));
}

test.each([
  ["09:00:01 INFO started", "09:00:01 INFO started M"],
  [
    '{"id": 12345678901234567890, "msg": "paid \\"x\\" twice"}',
    '{"id": 12345678901234567890, "msg": "paid \\"x\\" twice M"}',
  ],
  ['{"in":{"message":"a"},"message":"a"}', '{"in":{"message":"a"},"message":"a M"}'],
  ['{"status":200}', '{"status":200,"tailmark":"M"}'],
  ['{"log":"a=1 b=2\\n","stream":"stdout"}', '{"log":"a=1 b=2 tailmark=M\\n","stream":"stdout"}'],
  ['2026-01-15T09:00:00Z stdout F {"msg":"hi"}', '2026-01-15T09:00:00Z stdout F {"msg":"hi M"}'],
  [
    '::1 - - [15/Jan/2026:09:00:00 +0000] "GET /a?b=c HTTP/1.1" 200 5',
    '::1 - - [15/Jan/2026:09:00:00 +0000] "GET /a?b=c&tailmark=M HTTP/1.1" 200 5',
  ],
  ['level=info msg="a b"', 'level=info msg="a b" tailmark=M'],
  ['7,paid,"a, b"', '7,paid,"a, b M"'],
  ["<e><m>hi</m></e>", "<e><m>hi M</m></e>"],
  ["größe|{{marker}}|7", "größe|M|7"],
  ['{\n  "a": 1\n}', '{\n  "a": 1,"tailmark":"M"\n}'],
  [
    "09:00 failed\njava.io.IOException: x\n\tat a.B\nCaused by: y",
    "09:00 failed M\njava.io.IOException: x\n\tat a.B\nCaused by: y",
  ],
])("the marker goes where a parser of %j still works", (line, marked) => {
  expect(replayed(`${line}\n${line}\n`)).toEqual([marked, marked]);
});

test("patterns say where a line starts and where its marker goes", () => {
  expect(replayed("#1 id= a\nmore\n#2 id= b", { firstLine: "^#", markAfter: "id=" })).toEqual([
    "#1 id=M a\nmore",
    "#2 id=M b",
  ]);
});

test("a sample is known by a digest that ignores how it was saved, and its text is in nothing that is stored", () => {
  const planOf = (text) => planWith({ sample: "app.log" }, { files: { "app.log": text } });
  const { workload, scenario } = planOf("card 4111 é\nsecond\n");
  expect(planOf(Buffer.from("\uFEFFcard 4111 é\r\n\r\nsecond", "utf16le")).workload).toEqual(workload);
  expect(planOf("card 4112 é\nsecond\n").workload).not.toEqual(workload);
  expect(JSON.stringify({ workload, scenario })).not.toContain("card");
});

test("a spool takes a backlog of sampled lines, in finished files", async () => {
  const given = {
    sample: "app.log",
    spool: { every: "1s" },
    backlog: { lines: 10 },
    phases: [{ rate: 10, duration: "3s" }],
  };
  const load = await virtualLoad(planWith(given, { files: { "app.log": "one\n two\nthree" } }));
  load.run();
  const files = load.files();
  expect(Object.keys(files).filter((name) => !name.endsWith(".log"))).toEqual([]);
  expect(
    Object.values(files)
      .flatMap(markersIn)
      .map(({ sequence }) => sequence),
  ).toEqual([...Array(40).keys()]);
});

test.each([
  [{ format: "access", lineBytes: 100 }, "must be at least 160 for access lines"],
  [{ format: "access", stackTraces: "1%" }, "do not occur in an access log"],
  [{ lineBytes: { p50: 500, p99: 200 } }, "must not fall"],
  [{ giants: { every: 10, bytes: "5MB" } }, "must be from 64 to 4,194,304"],
  [{ giants: { every: 10, bytes: 200 } }, "must be above the 256 B"],
  [{ sample: "app.log", format: "json" }, "does not apply to load.sample"],
  [{ sample: "app.log", lineBytes: 300 }, "does not apply to load.sample"],
  [{ sample: "app.log", filtered: "DEBUG" }, "matches none of the sample's lines"],
  [{ sample: { file: "app.log", markAfter: "one" } }, "Line 3 of"],
  [{ sample: "latin1.log" }, "is not UTF-8 text"],
  [{ sample: "empty.log" }, "has no lines"],
  [{ sample: "absent.log" }, "there is no such file"],
])("%j is refused", (load, message) => {
  const files = { "app.log": "one\n\ntwo\n", "latin1.log": Buffer.from("größe", "latin1"), "empty.log": "\n" };
  expect(refusalOf(load, { files })).toContain(message);
});

test("rows of a pipeline's output that quote the sample can be hidden, and the others stay", () => {
  const sample = "09:00 payment by card 4111 1111 1111 1111 was declined for Ms Example\n\tiban=DE89370400\n09:01 ok";
  const hide = sampleHider(planWith({ sample: "app.log" }, { files: { "app.log": sample } }).input.sample);
  const output = [
    "WARN cannot parse: by card 4111 1111 1111 1111 was declined for",
    "  iban=DE89370400",
    `ERROR 09:01 ok ${marker()}`,
    "INFO connected to the broker",
  ];
  expect(hide(output.join("\n")).split("\n")).toEqual([...Array(3).fill("[a row that quoted the sample]"), output[3]]);
  expect(sampleHider(undefined)(output[2])).toBe(output[2]);
});
