import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Distribution } from "../../src/record/distribution.js";
import { renderHtml } from "../../src/report/html/page.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { runPage } from "../../src/report/pictures/run-page.js";
import { simulatedRun } from "../support/ledger.js";

function encoded(...pairs) {
  const latency = new Distribution(2);
  for (const [ms, count] of pairs) latency.record(ms * 1000, count);
  return latency.encode();
}

function chartsOf(entries) {
  const timeline = [{ kind: "event", name: "start", atUs: 0 }, ...entries].map((entry) => ({ repeat: 0, ...entry }));
  const histograms = { total: { latency: encoded() }, phases: [] };
  const page = runPage({ record: simulatedRun(), histograms, timeline: () => timeline });
  return Object.fromEntries(page.map((block) => [block.title, block]));
}

const sample = (second, written, delivered) => ({ kind: "sample", atUs: second * 1e6, written, delivered });
const heights = (trace) => trace.points.map(({ y }) => y && Math.round(y));

test("a day is drawn in few columns, whose percentiles come from merged histograms, and no line is left out", () => {
  const charts = chartsOf([
    { kind: "second", second: 0, latency: encoded([1, 995]) },
    { kind: "second", second: 100, latency: encoded([5000, 5]) },
    { kind: "minute", minute: 1439, latency: encoded([-2, 1], [7, 9]) },
  ]);
  expect(charts.Latency.traces.map(heights)).toEqual([
    [1, null, 7],
    [1, null, 7],
    [5000, null, 7],
  ]);
  const { counts } = charts["Every line's latency"];
  expect([counts.length, counts.flat().reduce((all, count) => all + count)]).toEqual([480, 1010]);
});

test("rate and backlog follow the samples, and a drain in which nothing moved is cut off", () => {
  const charts = chartsOf([
    sample(1, 100, 100),
    sample(3, 300, 100),
    { kind: "event", name: "written", atUs: 3e6 },
    sample(4, 300, 290),
    sample(150, 300, 290),
  ]);
  expect(charts.Rate.traces.map(heights)).toEqual([
    [100, 0, 0, 190],
    [100, 100, 100, 0],
  ]);
  expect([heights(charts.Backlog.traces[0]), charts.Rate.x.range]).toEqual([
    [0, 200, 10],
    [0, 4],
  ]);
});

test("any plot is drawn inside its frame, and the other formats skip it", async () => {
  const value = fc.oneof(
    fc.constantFrom(0, 1, Number.NaN, Number.POSITIVE_INFINITY),
    fc.integer().map((n) => n / 1000),
  );
  const axis = fc.record({ label: fc.constant(""), scale: fc.constantFrom("linear", "log", "time") });
  const trace = fc.record({
    name: fc.constant("a"),
    style: fc.constantFrom("line", "area", "points"),
    points: fc.array(fc.record({ x: value, y: fc.option(value), label: fc.constant("b") }), { maxLength: 4 }),
  });
  await fc.assert(
    fc.property(axis, axis, fc.array(trace, { maxLength: 2 }), (x, y, traces) => {
      const plot = { kind: "plot", title: "t", x, y, traces };
      const [drawn] = /<main>.*<\/main>/s.exec(renderHtml([plot]));
      expect(drawn).not.toMatch(/NaN|Infinity|undefined/);
      const places = [...drawn.matchAll(/ d="([^"]*)"/g)].flatMap(([, path]) => path.match(/-?[\d.]+/g) ?? []);
      expect(places.filter((place) => place < 0 || place > 1000)).toEqual([]);
      expect(renderMarkdown([plot])).toBe("\n");
    }),
  );
});
