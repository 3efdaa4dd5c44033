import { expect } from "vitest";
import { loadPlan } from "../../src/scenario/compile.js";
import { workspace } from "./workspace.js";

const PIPELINE = { command: ["true"] };

/** The plan of a scenario with this `load`, and `files` beside it. By default it writes 1,000 lines/s for 10 s. */
export function planWith(load, { files = {}, ...more } = {}) {
  const space = workspace();
  for (const [name, content] of Object.entries(files)) space.write(name, content);
  const phases = [{ name: "steady", rate: 1000, duration: "10s" }];
  return loadPlan(space.write("scenario.yaml", { load: { phases, ...load }, pipeline: PIPELINE, ...more }));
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
