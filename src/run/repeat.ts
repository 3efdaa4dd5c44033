import { randomInt } from "node:crypto";
import { clockFrom, takeAnchor } from "../clock/clock.js";
import { Failure, messageOf } from "../failure/failure.js";
import type { OpenHost, Prepared } from "../host/host.js";
import { LocalHost } from "../host/local-host.js";
import { formatAddress } from "../kafka/access.js";
import { explain } from "../kafka/explain.js";
import { startReader } from "../reader/reader.js";
import type { Ending } from "../record/run-record.js";
import type { ConfigFile, JavaRuntime } from "../record/setup.js";
import type { JournalEntry } from "../record/timeline.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { EarlyEnd } from "./early-end.js";
import { Faults } from "./faults.js";
import { Journal, type RepeatResult } from "./journal.js";
import { startNeighbours } from "./neighbours.js";
import { readerThreads } from "./reader-threads.js";
import { awaitReadiness } from "./readiness.js";
import type { Rig } from "./rig.js";
import { BacklogWatch, probeRig } from "./rig-probes.js";
import { type Standing, watch } from "./watch.js";

/** Long enough for every generator to hear of the start before it comes. */
const START_NOTICE_US = { local: 50_000, fleet: 1_000_000 };

const RUNNING: Ending = { kind: "running", cause: "The run had not finished when this was stored." };

export interface RepeatObserver {
  prepared(prepared: Prepared): void;
  append(entries: JournalEntry[]): void;
  /** Says why the backlog is already too large to wait for, if it is. The repeat then ends at once, and fails. */
  overload?(standing: Standing): string | undefined;
  /** `soFar` gives the result as it would be if the repeat ended now. */
  everySecond(standing: Standing, soFar: () => Promise<RepeatResult>): Promise<void>;
}

export interface MeasuredRepeat extends RepeatResult {
  logs: ConfigFile[];
  /** What start scripts really ran, by process. */
  jvms: Record<string, JavaRuntime>;
}

/** One measurement, with a fresh topic, pipeline and marker. Once the load has started it returns, whatever happens. */
export async function measureRepeat(
  plan: Plan,
  rig: Rig,
  outer: Startup,
  observer: RepeatObserver,
  openHost: OpenHost = (...given) => new LocalHost(...given),
): Promise<MeasuredRepeat> {
  const markerId = randomInt(2 ** 32);
  const anchor = takeAnchor();
  const clock = clockFrom(anchor);
  const journal = new Journal(plan, clock, observer.append);
  const broken = new AbortController();
  const fail = (failure: Failure): void => broken.abort(failure);
  using earlyEnd = new EarlyEnd(plan, journal, clock, outer);
  const startup = { ...outer, signal: AbortSignal.any([earlyEnd.interrupt, rig.broken, broken.signal]) };

  await using topic = await rig.takeTopic("topic");
  const isFed = plan.input.kind === "kafka" && plan.pipeline.length > 0;
  await using inputTopic = isFed ? await rig.takeTopic("inputTopic") : undefined;
  await using neighbours = plan.neighbours && (await startNeighbours(plan.neighbours, rig, startup, fail));
  journal.neighbours = neighbours?.figures;
  const startOffsets = await rig.cluster.offsets(topic.name, "end").catch((error: unknown) => {
    throw explain(error, topic.name);
  });
  await using reader = startReader(
    {
      access: rig.access,
      topic: topic.name,
      startOffsets,
      markerId,
      anchor,
      threads: readerThreads(plan, startOffsets.size),
    },
    { onEvent: (event) => journal.take(event), onFailure: fail },
  );
  await using host = openHost(plan, startup, (event) =>
    event.kind === "failed" ? fail(new Failure("broken", event.cause)) : journal.take(event),
  );
  const brokers = rig.pipelineAccess.brokers.map(formatAddress).join(",");
  // With no pipeline our producer is what is measured, so it pays the added round trip.
  const input = { access: isFed ? rig.access : rig.pipelineAccess, topic: (inputTopic ?? topic).name };
  observer.prepared(
    await host.prepare({ markerId, anchor, brokers, access: rig.pipelineAccess, topic: topic.name, input }),
  );
  journal.pipelineStartedUs = clock();
  using probes = probeRig(plan, rig, [...new Set([topic.name, input.topic])], journal, clock);
  await awaitReadiness(plan, host, journal, topic.name, startup);
  const jvms = await host.jvms();

  const startUs = clock() + START_NOTICE_US[plan.workload.hosts ? "fleet" : "local"];
  journal.start(startUs);
  probes.alignTo(startUs);
  await host.start(startUs);
  startup.signal.throwIfAborted();
  await using faults = new Faults({ ...startup, rig, host, topic: topic.name, journal, reader, clock });
  const soFar = async (): Promise<RepeatResult> => journal.result(await host.writings(), RUNNING);
  const backlog = new BacklogWatch();
  const ending = await watch(plan, journal, reader, clock, startup.signal, async (standing) => {
    journal.saturation ??= observer.overload?.(standing);
    if (earlyEnd.isDue()) await Promise.all([host.finish(), faults.end()]);
    if (backlog.isGrowing(standing)) await host.sampleThreads();
    await observer.everySecond(standing, soFar);
  }).catch(endingOf);

  await host.stop();
  await faults.end();
  // A reader that has crashed has nothing more to give, and the ending already says so.
  await reader.api.flush().catch(() => {});
  const writings = await host.writings();
  const logs = await host.logs();
  // Nothing may wait between these two, or the timeline and the record could differ by a late line.
  journal.close();
  return { ...journal.result(writings, ending), logs, jvms };
}

export function endingOf(error: unknown): Ending {
  const isInterrupt = error instanceof Failure ? error.kind === "interrupted" : (error as Error).name === "AbortError";
  return { kind: isInterrupt ? "interrupted" : "broken", cause: messageOf(error) };
}
