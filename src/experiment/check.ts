import { Failure } from "../failure/failure.js";
import { checkFilter } from "../load/content.js";
import { phaseStartsUs } from "../load/schedule.js";
import type { CheckStep, Checkup } from "../record/checkup.js";
import type { RepeatRecord } from "../record/run-record.js";
import { formatBytes, formatCount, formatDuration, formatMs, plural } from "../record/units.js";
import { describeProcess, describeSetup } from "../report/run-document.js";
import { checkDiskSpace, loadSize } from "../run/disk.js";
import { withPartitionStreams } from "../run/partition-streams.js";
import { measureRepeat } from "../run/repeat.js";
import { type Rig, startRig } from "../run/rig.js";
import type { Plan } from "../scenario/plan.js";
import type { Startup } from "../stack/jars.js";
import { findJava } from "../stack/java.js";
import { secretsOf } from "./secrets.js";

/** In the order that a line meets them. */
const STEPS = ["scenario", "Java", "disk", "Kafka", "pipeline", "probe line", "other traffic"];

/** Long enough to see how busy the topic is. */
const LISTEN_MS = 3000;

/** Takes a scenario as far as a run would go before its load, then sends one line. It stores nothing. */
export async function checkPlan(given: Plan, options: Startup): Promise<Checkup> {
  const secrets = secretsOf(given);
  const startup: Startup = { ...options, note: (text) => options.note(secrets.mask(text)) };
  const steps: CheckStep[] = [];
  const report = (status: CheckStep["status"], detail: string): void => {
    steps.push({ name: STEPS[steps.length]!, status, detail: secrets.mask(detail) });
  };
  let otherTraffic: Checkup["otherTraffic"];
  try {
    checkFilter(given.workload);
    report("ok", describeLoad(given));
    report("ok", await describeJava(given));
    checkDiskSpace(given);
    report("ok", "enough for the whole run");
    await using rig = await startRig(given, startup);
    const plan = await withPartitionStreams(given);
    report("ok", describeRig(rig));
    otherTraffic = await sendOneLine(plan, rig, startup, (detail) => report("ok", detail));
    const { recordsPerSecond, bytesPerSecond } = otherTraffic;
    const busy = `${formatCount(recordsPerSecond)} records and ${formatBytes(bytesPerSecond)} a second, which a run reads and ignores`;
    report("ok", recordsPerSecond > 0 ? busy : "none");
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === "interrupted" || steps.length === 0) throw error;
    report("failed", error.message);
  }
  const verdict = steps.every(({ status }) => status === "ok") ? "pass" : "fail";
  while (steps.length < STEPS.length) report("not tried", "");
  const findings = secrets.mask(given.pipeline.flatMap((spec) => spec.findings ?? []));
  return { scenario: given.name, verdict, steps, findings, otherTraffic };
}

function describeLoad({ workload }: Plan): string {
  if (workload.endless) return `${formatCount(workload.phases.at(-1)!.toRate)} lines/s, with no end`;
  const { lines, bytes } = loadSize(workload);
  const duration = formatDuration(phaseStartsUs(workload.phases).at(-1)! / 1000);
  return `${plural(lines, "line")} (${formatBytes(bytes)}) in ${duration}`;
}

async function describeJava({ kafka, pipeline }: Plan): Promise<string> {
  const homes = pipeline.flatMap(({ jvm, container }) => (jvm && !container ? [jvm.home] : []));
  if (kafka.kind === "own" && !kafka.container) homes.push(undefined);
  const found = await Promise.all(homes.map((home) => findJava(home)));
  return [...new Set(found.map(({ runtime }) => `${runtime.version} (${runtime.vendor})`))].join(", ") || "not needed";
}

function describeRig({ setup }: Rig): string {
  const { started, nodes, partitions } = setup;
  const size = `${plural(nodes, "node")}, ${plural(partitions, "partition")}`;
  return started
    ? `started ${describeSetup({ pipeline: [], kafka: setup })}, ${size}`
    : `connected, and may describe and read the topic; ${size}`;
}

/** An ordinary repeat, of one line. `passed` hears when the pipeline has started, and when the line has arrived. */
async function sendOneLine(
  plan: Plan,
  rig: Rig,
  startup: Startup,
  passed: (detail: string) => void,
): Promise<NonNullable<Checkup["otherTraffic"]>> {
  const rate = 1000 / LISTEN_MS;
  const phases = [{ name: "check", fromRate: rate, toRate: rate, durationMs: LISTEN_MS, warmup: false }];
  const { rotation: _, absences: __, ...lines } = plan.workload;
  const { streams } = lines;
  const oneLine: Plan = { ...plan, faults: [], neighbours: undefined, thresholds: [], workload: { ...lines, phases } };
  const seen: { atMs: number; record: RepeatRecord }[] = [];
  const { record } = await measureRepeat(oneLine, rig, startup, {
    prepared: ({ pipeline }) => passed(pipeline.map(describeProcess).join(", ") || "none"),
    append: () => {},
    everySecond: async (_, soFar) => void seen.push({ atMs: performance.now(), record: (await soFar()).record }),
  });
  const { ending, total } = record;
  if ("cause" in ending) throw new Failure(ending.kind === "interrupted" ? "interrupted" : "broken", ending.cause);
  if (total.delivered < total.written) {
    throw new Failure(
      "broken",
      "Every stream delivered at first, but the next line never came.\nCheck the pipeline's log.",
    );
  }
  const took = total.latencyMs.max === null ? "" : `; one more took ${formatMs(total.latencyMs.max)} ms`;
  passed(`arrived from ${streams > 1 ? `each of ${streams} streams` : "the one stream"}${took}`);

  const [first, last] = [seen[0]!, seen.at(-1)!];
  const perSecond = (count: (each: RepeatRecord) => number): number =>
    (1000 * (count(last.record) - count(first.record))) / Math.max(1, last.atMs - first.atMs);
  return {
    recordsPerSecond: perSecond(({ foreignRecords }) => foreignRecords),
    bytesPerSecond: perSecond(({ foreignBytes = 0 }) => foreignBytes),
  };
}
