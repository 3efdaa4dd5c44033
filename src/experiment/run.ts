import { Failure } from "../failure/failure.js";
import type { OpenHost } from "../host/host.js";
import { formatAddress } from "../kafka/access.js";
import { RunWriter } from "../ledger/run-writer.js";
import { checkFilter } from "../load/content.js";
import { phaseStartsUs } from "../load/schedule.js";
import type { Ending, StoredRun } from "../record/run-record.js";
import type { Secrets } from "../record/secrets.js";
import { formatBytes, plural } from "../record/units.js";
import type { Progress } from "../report/progress.js";
import { checkDiskSpace, loadSize } from "../run/disk.js";
import { withPartitionStreams } from "../run/partition-streams.js";
import { endingOf, measureRepeat, type RepeatObserver } from "../run/repeat.js";
import { type Rig, startRig } from "../run/rig.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { Recorder } from "./recorder.js";
import { secretsOf } from "./secrets.js";
import { describeSurroundings } from "./surroundings.js";
import { warmBroker } from "./warm-broker.js";

const CHECKPOINT_MS = 10_000;
/** Checkpoints of a large run come less often, so that they never take more than this share of a core. */
const CHECKPOINT_SHARE = 0.005;

export interface RunOptions extends Startup, Pick<RepeatObserver, "overload"> {
  resultsDir: string;
  progress(progress: Progress): void;
  /** One that outlasts this run, and that fits its plan. */
  rig?: Rig;
  /** A run of several repeats has its broker warmed up, so a run that is to be compared with one does too. */
  baselineRepeats?: number;
  /** The hosts, when they are not this machine, and the kinds of hardware that they have. */
  fleet?: { openHost: OpenHost; machines: string[] };
}

export interface FinishedRun extends StoredRun {
  folder: string;
  /** Why the run is partial, if it is. */
  cutShort?: Ending;
}

/** Measures, stores and judges. It throws only when nothing was measured; anything later leaves a partial run. */
export async function runPlan(given: Plan, options: RunOptions): Promise<FinishedRun> {
  const plan = await withPartitionStreams(given);
  const secrets = secretsOf(plan);
  const startup: Startup = { signal: options.signal, note: (text) => options.note(secrets.mask(text)) };
  checkFilter(plan.workload);
  checkDiskSpace(plan);
  using writer = new RunWriter(options.resultsDir, plan.name, new Date());
  const surroundings = await describeSurroundings(plan.projectDir);
  if (options.fleet) surroundings.machine.generators = options.fleet.machines;
  const recorder = new Recorder(plan, surroundings, writer, secrets);

  let cutShort: Ending | undefined;
  try {
    await using own = options.rig ? undefined : await startRig(plan, startup);
    const rig = options.rig ?? own!;
    recorder.kafka = rig.setup;
    const repeats = Math.max(plan.repeat, options.baselineRepeats ?? 1);
    if (own && repeats > 1)
      await warmBroker(own, (repeats * phaseStartsUs(plan.workload.phases).at(-1)!) / 1000, startup);
    if (plan.kafka.kind === "existing")
      startup.note(
        announcement(plan, plan.kafka.inputTopic ?? plan.kafka.topic, rig.access.brokers.map(formatAddress)),
      );
    for (let repeat = 0; repeat < plan.repeat && !cutShort; repeat++) {
      const observer = observe(plan, repeat, recorder, writer, options);
      const result = await measureRepeat(plan, rig, startup, observer, options.fleet?.openHost);
      recorder.add(result);
      recorder.attach([...result.logs, ...rig.logs()]);
      if ("cause" in result.record.ending) cutShort = result.record.ending;
      if (result.record.stoppedEarly) break;
    }
  } catch (error) {
    if (recorder.repeats.length === 0) throw maskedFailure(error, secrets);
    cutShort ??= endingOf(error);
  }
  writer.releaseReserve();
  return { ...(await recorder.save(undefined, cutShort)), folder: writer.folder, cutShort };
}

export function maskedFailure(error: unknown, secrets: Secrets): unknown {
  return error instanceof Failure ? new Failure(error.kind, secrets.mask(error.message)) : error;
}

function announcement({ workload, repeat }: Plan, topic: string, brokers: string[]): string {
  const { lines, bytes } = loadSize(workload);
  const { hosts = 1 } = workload;
  const toRate = workload.phases.at(-1)!.toRate * hosts;
  const load = workload.endless
    ? `${plural(toRate * 3600, "line")} (${formatBytes(toRate * 3600 * workload.lineBytes)}) an hour, with no end,`
    : `${plural(lines * repeat * hosts, "line")} (${formatBytes(bytes * repeat * hosts)})`;
  return `About to send ${load} to the topic "${topic}" at ${brokers.join(",")}.`;
}

function observe(
  plan: Plan,
  repeat: number,
  recorder: Recorder,
  writer: RunWriter,
  options: RunOptions,
): RepeatObserver {
  let checkpointAtMs = performance.now() + CHECKPOINT_MS;
  return {
    prepared: (prepared) => recorder.prepared(prepared),
    append: (entries) => writer.append(entries.map((entry) => ({ repeat, ...entry }))),
    overload: options.overload,
    async everySecond(standing, soFar) {
      if (writer.isFull)
        throw new Failure("broken", `The disk that holds ${options.resultsDir} is full. Free some space.`);
      options.progress({ repeat: repeat + 1, repeats: plan.repeat, ...standing });
      const beganMs = performance.now();
      if (beganMs < checkpointAtMs) return;
      await recorder.save(await soFar());
      checkpointAtMs = beganMs + Math.max(CHECKPOINT_MS, (performance.now() - beganMs) / CHECKPOINT_SHARE);
    },
  };
}
