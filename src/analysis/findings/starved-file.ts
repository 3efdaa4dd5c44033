import { lateStreams } from "../../record/load-shape.js";
import type { StreamFigures } from "../../record/run-record.js";
import { plural } from "../../record/units.js";
import { sum } from "../statistics.js";
import { type Cause, ms, type Suspicion, sentences } from "./cause.js";
import type { Evidence } from "./evidence.js";
import { assignments, numberIn, partsOf } from "./settings.js";

const LEAST_MS = 250;
const STANDS_OUT = 3;

export const starvedFile: Cause = {
  id: "starved-file",
  inRun(run) {
    const { streams, setup } = run.record;
    const { into, faults, rotation, hosts = 1 } = setup.workload;
    // A file can also wait to be found: after a fault or a rotation, or when it is new.
    if (into !== "files" || faults || rotation) return undefined;
    const late = new Set(lateStreams(setup.workload));
    const each = streams.length / hosts;
    const ofHost = (host: number): StreamFigures[] =>
      streams.slice(host * each, (host + 1) * each).filter(({ delivered }, index) => delivered > 0 && !late.has(index));
    const suspicions = Array.from({ length: hosts }, (_, host) => among(ofHost(host), run) ?? []).flat();
    const [worst] = suspicions.toSorted((a, b) => b.spikeMs! - a.spikeMs!);
    return worst && { ...worst, costMs: sum(suspicions.map(({ costMs }) => costMs)) };
  },
};

/** Holds one host's files against the best served of its busiest. */
function among(streams: StreamFigures[], { figures, settings }: Evidence): Suspicion | undefined {
  const most = streams.reduce((lines, { written }) => Math.max(lines, written), 0);
  const [served] = streams.filter(({ written }) => written >= 0.7 * most).sort((a, b) => standstill(a) - standstill(b));
  if (!served) return undefined;
  const exceeds = (valueMs: number, usualMs: number): boolean => valueMs >= Math.max(LEAST_MS, STANDS_OUT * usualMs);
  // A stall of the whole pipeline can fall between two lines of the busy file.
  const gapMs = 1000 / served.linesPerSecond;
  const stoodStill = (stream: StreamFigures): boolean =>
    exceeds(standstill(stream), standstill(served) + gapMs) && stream.latencyMs.p99! >= LEAST_MS;
  const starved = streams
    .filter((stream) => stoodStill(stream) || exceeds(stream.latencyMs.p50!, served.latencyMs.p95!))
    .sort((a, b) => b.latencyMs.p99! - a.latencyMs.p99!);
  const [worst] = starved;
  if (!worst) return undefined;
  // Behind a backlog the busy file's lines are as late, but only the others need not have been.
  const costOf = (stream: StreamFigures): number =>
    stream.delivered * (stream.latencyMs.mean! - Math.min(served.latencyMs.mean!, standstill(served)));
  const greedy = partsOf(settings, "sources", "taildir").filter((part) => numberIn(part, 2, "maxBatchCount") !== 1);
  return {
    costMs: sum(starved.map(costOf)) / figures.delivered,
    spikeMs: worst.latencyMs.p99!,
    summary: `${starved.length > 1 ? `${plural(starved.length, "file")} wait` : `${worst.name} waits`} while ${served.name} is read`,
    evidence: sentences(
      stoodStill(worst) &&
        `Nothing came from ${worst.name} for ${ms(standstill(worst))} while it had lines waiting; ` +
          `${served.name} never stood for over ${ms(standstill(served))}.`,
      `P99 is ${ms(worst.latencyMs.p99!)} for ${worst.name}, and ${ms(served.latencyMs.p99!)} for ${served.name}.`,
    ),
    remedy:
      greedy.length > 0
        ? `Taildir reads one file to its end before the next. Try:${assignments(greedy, { maxBatchCount: 1 })}`
        : "Limit how much the shipper reads from one file at a turn, or give the busy file an input of its own.",
  };
}

function standstill({ standstillMs = 0 }: StreamFigures): number {
  return standstillMs;
}
