import type { PhaseFigures, RepeatRecord } from "../record/run-record.js";
import { formatBytes, formatCount, formatDuration, formatMs, formatPercent, plural } from "../record/units.js";

const TOLERANCE = 0.01;
const NEIGHBOUR_TOLERANCE = 0.1;
const QUIETER = "Stop other work on this machine, give it more cores, or lower the rate.";

/** The ways in which the harness failed to do its job in one repeat, each with its remedy. */
export function harnessTrouble(repeat: RepeatRecord): string[] {
  const { phases, unreadOffsets, ending } = repeat;
  const trouble = phases.filter(({ warmup }) => !warmup).flatMap(troubleIn);
  if (unreadOffsets > 0) {
    trouble.push(
      `Kafka removed ${plural(unreadOffsets, "offset")} before Tailmark had read them, so missing lines may have been ` +
        "delivered. Raise the topic's retention, or lower the rate.",
    );
  }
  if (ending.kind === "undrained" && ending.readerBehind) {
    trouble.push(
      "Tailmark had not caught up with the topic when the drain's limit came, so missing lines may have been " +
        "delivered. Check that the cluster can be reached, or raise drain.limit.",
    );
  }
  return [...trouble, ...goneHosts(repeat), ...unappliedFaults(repeat), ...quietNeighbours(repeat)];
}

function goneHosts({ hosts = [] }: RepeatRecord): string[] {
  const problems = [...new Set(hosts.flatMap(({ problem }) => problem ?? []))];
  return problems.map((problem) => {
    const names = hosts.filter((host) => host.problem === problem).map(({ name }) => name);
    const remedy = "Lines that were never written are not counted, and those that did not come are pending, not lost.";
    return `${names.length > 1 ? "Each of the generators" : "Generator"} ${names.join(", ")} ${problem}. ${remedy}`;
  });
}

/** A repeat that was cut short has its own reason, and faults that it never came to add nothing to that. */
function unappliedFaults({ faults = [], ending, stoppedEarly }: RepeatRecord): string[] {
  const isCutShort = "cause" in ending || stoppedEarly !== undefined;
  return faults.flatMap(({ name, atMs, problem, effect }) => {
    const subject = `The ${name} at ${formatDuration(atMs)}`;
    if (problem) return `${subject} ${problem}`;
    return effect || isCutShort ? [] : `${subject} was not applied: the run ended first. Bring it forward.`;
  });
}

/** A broker's outage holds the neighbours up too, and that is no shortfall of ours. */
function quietNeighbours({ neighbours, faults = [] }: RepeatRecord): string[] {
  if (!neighbours || faults.some(({ isOutage }) => isOutage)) return [];
  return Object.entries(neighbours)
    .filter(([, { target, achieved }]) => achieved < target * (1 - NEIGHBOUR_TOLERANCE))
    .map(
      ([key, { target, achieved }]) =>
        `The neighbours reached only ${formatBytes(achieved)}/s of the ${formatBytes(target)}/s asked for. ` +
        `Lower neighbours.${key}, or give the machine more cores.`,
    );
}

function troubleIn({ name, written, filtered, harness }: PhaseFigures): string[] {
  const { targetPerSecond, achievedPerSecond, delayedLines, generatorLagMs, readerLagMs } = harness;
  if (achievedPerSecond < targetPerSecond * (1 - TOLERANCE)) {
    const rates = `${formatCount(achievedPerSecond)} lines/s of the ${formatCount(targetPerSecond)} asked for`;
    return [`In "${name}" the generator wrote only ${rates}. ${QUIETER}`];
  }
  if (delayedLines <= (written + filtered) * TOLERANCE) return [];
  const lags = `generator lag reached ${formatMs(generatorLagMs.max)} ms and reader lag ${formatMs(readerLagMs.max)} ms`;
  const share = formatPercent(delayedLines / (written + filtered));
  // Whatever stops the whole machine stops the generator too.
  const isReaderAlone = (readerLagMs.max ?? 0) > 10 * (generatorLagMs.max ?? 0);
  const remedy = isReaderAlone
    ? `Look for a fetch quota, a slow login or a lost connection to Kafka. ${QUIETER}`
    : QUIETER;
  return [`In "${name}" the harness itself held up ${share} of the lines: ${lags}. ${remedy}`];
}
