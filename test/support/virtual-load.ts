import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openInput } from "../../src/host/input.js";
import { Generator } from "../../src/load/generator.js";
import { openSink } from "../../src/load/target.js";
import { createdUsNear, FILTERED_TAG, MarkerReader } from "../../src/marker/marker.js";
import { MARKER_ID, START_US, viewOf } from "./lines.js";
import { workspace } from "./workspace.js";

/** What the whole markers in some bytes say, probes and filtered lines left out. */
export function markersIn(bytes) {
  const reader = new MarkerReader(MARKER_ID);
  const view = viewOf(bytes);
  const markers = [];
  for (let at = bytes.indexOf("tmk_"); at >= 0; at = bytes.indexOf("tmk_", at + 1)) {
    if (!reader.read(view, at, bytes.length)) throw new Error("a damaged marker");
    const { stream, tag, sequence, time } = reader;
    if (tag < FILTERED_TAG) markers.push({ stream, tag, sequence, atUs: createdUsNear(time, START_US) - START_US });
  }
  return markers;
}

/** A plan's load, written to real files in virtual time. */
export async function virtualLoad(plan) {
  let nowUs = START_US;
  const clock = () => nowUs;
  const input = openInput(plan, { markerId: MARKER_ID }, workspace().dir);
  onTestFinished(() => input[Symbol.dispose]());
  const events = [];
  const onChange = (change) => events.push({ kind: "file", atUs: nowUs, ...change });
  const sink = await openSink(input.target, plan.workload, clock, () => {}, onChange);
  const generator = new Generator({ ...plan.workload, sample: plan.input.sample }, MARKER_ID, sink, clock);
  const dir = input.values.logDir;

  /** Wakes every `tickUs` at most. */
  function run(tickUs = 1) {
    while (generator.writeBacklog(100_000));
    generator.start(START_US);
    for (;;) {
      const nextUs = Math.min(generator.step(nowUs), sink.tend(nowUs));
      if (!Number.isFinite(nextUs)) break;
      nowUs = START_US + Math.ceil(Math.max(nextUs - START_US, nowUs - START_US + 1) / tickUs) * tickUs;
    }
    return generator.writings(nowUs);
  }

  /** Every file's bytes, by its path in the log folder. */
  function files() {
    const entries = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
    return Object.fromEntries(paths.map((path) => [path.slice(dir.length + 1), readFileSync(path)]));
  }

  return { dir, input, generator, events, run, files };
}
