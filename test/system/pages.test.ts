import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../../bench/support/browser.js";
import { sharedKafka } from "../support/kafka.js";
import { FORMAT_1, ledgerSpace } from "../support/ledger.js";
import { steady, testShipper } from "../support/test-shipper.js";
import { ROOT } from "../support/workspace.js";

const MARKUP = `</title></script><img src=x onerror="document.title='x'"><b id=made>&amp;`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

/** Opens a page, and checks what holds for every one: offline, no errors, and whole on a desk, a phone and paper. */
async function open(path) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  expect(readFileSync(path, "utf8").split("<script>")[0]).not.toMatch(/NaN|Infinity|undefined/);
  const paper = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).toBeLessThan(40);
  await page.emulateMedia({ media: "print" });
  expect(await paper()).toBe(255);
  await page.emulateMedia({ media: "screen" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  for (const width of [340, 1100]) {
    await page.setViewportSize({ width, height: 900 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  expect([troubles, await page.locator("img, #made").count()]).toEqual([[], 0]);
  return page;
}

async function report(space, ...args) {
  const { code, stderr } = await space.cli("report", ...args, "--out", "page.html");
  expect(code, stderr).toBe(0);
  return open(join(space.dir, "page.html"));
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const chart = (page, title) => page.locator("figure", { has: page.getByRole("img", { name: title, exact: true }) });

test("a real run says how to open its page, which has every chart on one time axis", async () => {
  const space = ledgerSpace();
  const run = await space.run({
    load: steady(500, "3s", { rotation: { mode: "rename", every: "2s" } }),
    pipeline: testShipper(),
    kafka: await sharedKafka(),
    faults: [{ at: "1s", target: "pipeline", do: "pause", for: "500ms" }],
    thresholds: ["lost <= 100%"],
    drain: { quiet: "1s" },
    labels: { note: MARKUP },
  });
  const [, hint, file] = /tailmark (report \S+ --format html --out (\S+))/.exec(run.stderr);
  expect((await space.cli(...hint.split(" "))).code).toBe(0);
  const page = await open(join(space.dir, file));

  expect(await texts(page, ".verdict strong")).toEqual([run.record.verdict.toUpperCase()]);
  expect(await page.locator("main").textContent()).toContain(`note=${MARKUP}`);
  const latency = chart(page, "Latency");
  expect(await latency.locator(".mark").evaluateAll((marks) => marks.map(({ title }) => title))).toEqual(
    expect.arrayContaining(["steady", "pause of the pipeline", expect.stringMatching(/^rename of /)]),
  );
  const timed = ["Latency", "Every line's latency", "Rate", "Backlog", "Pipeline CPU"];
  const boxes = await Promise.all(timed.map((title) => chart(page, title).locator(".frame").boundingBox()));
  expect(new Set(boxes.map(({ x, width }) => `${x} ${width}`)).size).toBe(1);
  expect(await texts(page, "figure h3")).toEqual(
    expect.arrayContaining(["Latency by percentile ms", "Latency by stream ms", "Latency by partition ms"]),
  );

  const readout = (await latency.locator(".frame").getAttribute("data-readout"))
    .split(";")
    .map((row) => row.split("|"));
  const maxima = readout.map((row) => Number(row.at(-1).replace(",", "")));
  expect(Math.max(...maxima) / run.record.total.latencyMs.max).toBeCloseTo(1, 1);
  await latency.locator(".frame").hover({ position: { x: (boxes[0].width * readout[1][0]) / 1000, y: 50 } });
  expect(await texts(latency, ".at, .value")).toEqual(readout[1].slice(1));
  expect(await texts(chart(page, "Rate"), ".at")).toEqual([readout[1][1]]);
  expect((await page.pdf()).length).toBeGreaterThan(20_000);
});

test("an old run of five repeats opens; so does a partial one with findings and no timeline", async () => {
  const space = ledgerSpace();
  space.copy(FORMAT_1);
  const old = await report(space, "latest");
  expect(await texts(chart(old, "Latency"), ".x")).toEqual([1, 2, 3, 4, 5].map((repeat) => `repeat ${repeat}`));
  expect(await texts(old, "h2")).not.toContain("Stages");

  const folder = join(space.results, "flume-gate/20270104-210232-b7c3c2");
  const record = JSON.parse(readFileSync(join(folder, "run.json"), "utf8"));
  const findings = Array.from({ length: 9 }, () => ({ id: "x", summary: MARKUP, evidence: MARKUP, remedy: MARKUP }));
  record.phases[1].name = record.streams[0].name = record.setup.pipeline[0].configs[0].text = MARKUP.repeat(3);
  writeFileSync(join(folder, "run.json"), JSON.stringify({ ...record, scenario: MARKUP, partial: true, findings }));
  rmSync(join(folder, "timeline.jsonl"));
  const page = await report(space, folder);
  expect(await page.title()).toContain(MARKUP);
  expect(await texts(page, ".findings strong")).toEqual(findings.map(() => MARKUP));
  const first = await page
    .locator(".verdict, .findings, figure, table")
    .evaluateAll((all) => all.map((each) => each.className));
  expect(first.slice(0, 2)).toEqual(["verdict good", "findings"]);
  expect(await page.locator("main").textContent()).toMatch(/partial run.*No timeline is stored/s);
  expect(statSync(join(space.dir, "page.html")).size).toBeLessThan(100_000);
});

test("a comparison starts with its verdict and what changed, and draws both sides", async () => {
  const space = ledgerSpace();
  space.copy(join(ROOT, "results"));
  const page = await report(space, "--compare", "reference-flume", "reference-linger-20");
  expect(await texts(page, ".verdict strong")).toEqual(["REGRESSION"]);
  expect((await texts(page, "h2"))[0]).toBe("What changed");
  expect(await texts(page, "ins")).toEqual([expect.stringContaining("linger.ms = 20")]);
  for (const title of ["Latency by percentile", "P99 over time"]) {
    const [base, slower] = await chart(page, title).locator("path.line").all();
    expect((await slower.boundingBox()).y).toBeLessThan((await base.boundingBox()).y);
  }
});

test("a history starts with its drift, and marks the shift", async () => {
  const space = ledgerSpace();
  const runs = Array.from({ length: 20 }, (_, hour) =>
    space.add(hour, hour < 10 ? {} : { level: 200, config: MARKUP }, { labels: { note: MARKUP } }),
  );
  const page = await report(space, "--history");
  expect(await texts(page, ".verdict strong")).toEqual(["DRIFTED: WORSE"]);
  const trend = chart(page, "P99, ms");
  const [mark, frame] = [await trend.locator(".mark.shift").boundingBox(), await trend.locator(".frame").boundingBox()];
  await trend.locator(".frame").hover({ position: { x: mark.x - frame.x + 15, y: 50 } });
  expect(await texts(trend, ".at, .value")).toEqual([runs[10].id, "600"]);
  expect(await texts(page, "ins")).toEqual([expect.stringContaining(MARKUP)]);
});
