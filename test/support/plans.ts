import { parse } from "dot-properties";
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
