import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure/failure.js";
import type { Host } from "../host/host.js";
import { hasBacklog, lateStreams } from "../record/load-shape.js";
import { formatDuration, plural } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import type { Journal } from "./journal.js";

const LOOK_MS = 50;
const PROBE_MS = 250;
const FIRST_NOTE_MS = 15_000;
const NAMES_SHOWN = 5;

/**
 * Writes probe lines until every stream that has a file has delivered one. A shipper may skip those written before it
 * looked. Behind a backlog they would come only once it was caught up, so there the first line of any kind will do.
 */
export async function awaitReadiness(
  plan: Plan,
  host: Host,
  journal: Journal,
  topic: string,
  { signal, note }: Startup,
): Promise<void> {
  const beganMs = performance.now();
  const { accountant } = journal;
  const late = new Set(lateStreams(plan.workload));
  const awaited = [...plan.streams.keys()].filter((stream) => !late.has(stream % plan.workload.streams));
  let probeAtMs = 0;
  let noteAtMs = FIRST_NOTE_MS;
  for (; ; await sleep(LOOK_MS)) {
    signal.throwIfAborted();
    const silent = awaited.filter((stream) => !accountant.readyStreams.has(stream) && !journal.isGone(stream));
    if (silent.length === 0 || (hasBacklog(plan.workload) && accountant.lastMarkerUs > 0)) return;
    const waitedMs = performance.now() - beganMs;
    if (waitedMs >= plan.readyLimitMs) {
      const { cause, remedy } = explainSilence(plan, silent, journal, topic);
      const waited = `The pipeline was not ready after ${formatDuration(plan.readyLimitMs)}`;
      throw new Failure("broken", `${waited}: ${cause}.${await host.complaints()}\n${remedy}`);
    }
    if (waitedMs >= noteAtMs) {
      noteAtMs += 2 * FIRST_NOTE_MS;
      const { cause } = explainSilence(plan, silent, journal, topic);
      note(`Still waiting, for up to ${formatDuration(plan.readyLimitMs)}: ${cause}.${await host.complaints()}`);
    }
    if (waitedMs >= probeAtMs) {
      probeAtMs = waitedMs + PROBE_MS;
      await host.probe(silent);
    }
  }
}

function explainSilence(
  plan: Plan,
  silent: number[],
  { reader, accountant }: Journal,
  topic: string,
): { cause: string; remedy: string } {
  const { streams: names, input } = plan;
  const other = input.kind === "kafka" ? "{{inputTopic}}" : "the output of each generator";
  const source = input.kind === "files" ? `${input.dir ?? "{{logDir}}"}/${input.glob}` : other;
  const slow = "If it is only slow to start, raise ready.limit.";
  if (reader.trouble) {
    return { cause: `Tailmark cannot read the topic "${topic}" (${reader.trouble})`, remedy: "Check the cluster." };
  }
  if (accountant.readyStreams.size > 0) {
    const shown = silent.slice(0, NAMES_SHOWN).map((stream) => names[stream]);
    const more = silent.length > NAMES_SHOWN ? ` and ${silent.length - NAMES_SHOWN} more` : "";
    return {
      cause: `nothing arrived from ${shown.join(", ")}${more}, though other streams delivered`,
      remedy: `Check that it follows all of ${source}. ${slow}`,
    };
  }
  if (reader.foreignRecords > 0) {
    return {
      cause: `${plural(reader.foreignRecords, "record")} reached the topic "${topic}", but none with a marker of this run`,
      remedy: `Check that it reads ${source}, and that it keeps the whole line, not encoded or encrypted.`,
    };
  }
  return {
    cause: `nothing arrived in the topic "${topic}"`,
    remedy: `Check that it reads ${source}, and writes to {{topic}} at {{brokers}}. ${slow}`,
  };
}
