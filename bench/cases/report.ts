import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { formatBytes } from "#dist/record/units.js";
import { createScratch } from "#dist/stack/scratch.js";
import { launchBrowser } from "../support/browser.js";
import { CLI } from "../support/cli.js";
import { storeLongRun } from "../support/long-run.js";
import { median, type Row } from "../support/row.js";

const DAY_SECONDS = 86_400;
const OPENINGS = 5;

export default async function report(): Promise<Row[]> {
  await using scratch = createScratch();
  const [folder, path] = [storeLongRun(scratch.dir, DAY_SECONDS), join(scratch.dir, "report.html")];
  const beganMs = performance.now();
  execFileSync(process.execPath, [CLI, "report", folder, "--out", path], { stdio: "pipe" });
  const writeSeconds = (performance.now() - beganMs) / 1000;
  const [bytes, openSeconds] = [statSync(path).size, await timeToOpen(path)];
  return [
    {
      what: "page of a synthetic 24-hour run, size",
      measured: formatBytes(bytes),
      target: { text: "under 3 MB", isMet: bytes < 3e6 },
    },
    {
      what: "to load and paint it in Chromium",
      measured: `${openSeconds.toFixed(2)} s`,
      target: { text: "under 1 s", isMet: openSeconds < 1 },
    },
    { what: "to write it", measured: `${writeSeconds.toFixed(1)} s` },
  ];
}

async function timeToOpen(path: string): Promise<number> {
  await using browser = await launchBrowser();
  const times: number[] = [];
  while (times.length < OPENINGS) {
    await using page = await browser.newPage();
    const beganMs = performance.now();
    await page.goto(pathToFileURL(path).href);
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    times.push((performance.now() - beganMs) / 1000);
  }
  return median(times);
}
