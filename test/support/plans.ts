import { parse } from "dot-properties";
import { expect } from "vitest";
import { loadPlan } from "../../src/scenario/compile.js";
import { steady } from "./test-shipper.js";
import { workspace } from "./workspace.js";

/** Compiles a scenario that has `files` beside it. */
export function planOf({ load, ...scenario }, files = {}) {
  const { write } = workspace();
  for (const [name, text] of Object.entries(files)) write(name, text);
  return loadPlan(write("scenario.yaml", { load: steady(100, "1s", load), ...scenario }));
}

/** What Flume would read from a process's config. */
export const settingsOf = (spec) => parse(spec.configs[0].text);

const PIPELINE = { command: ["true"] };

/** The plan of a scenario with this `load`, and `files` beside it. By default it writes 1,000 lines/s for 10 s. */
export function planWith(load, { files = {}, ...more } = {}) {
  return planOf({ load: steady(1000, "10s", load), pipeline: PIPELINE, ...more }, files);
}

export function refusalOf(load, more) {
  try {
    planWith(load, more);
  } catch (error) {
    expect(error.kind, error.stack).toBe("usage");
    return error.message;
  }
  throw new Error("The scenario was accepted.");
}
