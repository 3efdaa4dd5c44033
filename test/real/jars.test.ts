import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveJars } from "#dist/stack/jars.js";
import { startup } from "../support/startup.js";
import { workspace } from "../support/workspace.js";

const SMALL = ["org.hdrhistogram:HdrHistogram:2.2.2"];

test("two runs that start at once fetch once, and after that Maven is not needed", async () => {
  vi.stubEnv("TAILMARK_CACHE", workspace().dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const notes = [];
  const fetch = () => resolveJars("small", SMALL, { ...startup, note: (text) => notes.push(text) });
  const [first, second] = await Promise.all([fetch(), fetch()]);
  expect([second, readdirSync(first)]).toEqual([first, ["HdrHistogram-2.2.2.jar"]]);
  expect(notes.filter((text) => text.startsWith("Fetching"))).toHaveLength(1);
  vi.stubEnv("PATH", "");
  expect(await fetch()).toBe(first);
});
