import type { Absence } from "../record/load-shape.js";
import type { Workload } from "../record/setup.js";
import { formatCount } from "../record/units.js";
import { LIMITS } from "./limits.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import { isExistingCluster } from "./schema-kafka.js";
import type { Source } from "./source.js";

type Streams = Pick<Workload, "streams" | "weights" | "absences">;
type Group = Exclude<Scenario["load"]["files"], number | undefined>[number];

/** Shares are met to within this part of each. */
const SHARE_TOLERANCE = 0.001;

/** How many streams there are, and each one's part of the rate over a schedule of `durationMs`. */
export function compileStreams({ load, kafka }: Scenario, durationMs: number, source: Source): Streams {
  if (Array.isArray(load.files)) {
    if (load.weights) source.report(["load", "weights"], "cannot go with groups of files. Give them a share.", "key");
    return compileGroups(load.files, durationMs, source);
  }
  const ownPartitions = isExistingCluster(kafka) ? undefined : (kafka.partitions ?? 1);
  const streams = (load.into === "kafka" ? ownPartitions : load.files) ?? load.weights?.length ?? 1;
  const weights = load.weights && source.attempt(["load", "weights"], () => wholeWeights(load.weights!, streams));
  return { streams, ...(weights && { weights }) };
}

export function busiestShare({ streams, weights }: Streams): number {
  return weights ? Math.max(...weights) / weights.reduce((sum, weight) => sum + weight) : 1 / streams;
}

function compileGroups(groups: Group[], durationMs: number, source: Source): Streams {
  const path = ["load", "files"];
  const absences: Absence[] = [];
  let streams = 0;
  for (const [index, { count, appears, idle }] of groups.entries()) {
    const add = (key: string, kind: Absence["kind"], fromMs: number, untilMs: number): void => {
      if ((kind === "late" ? untilMs : fromMs) >= durationMs) {
        source.report([...path, index, key], "comes after the last phase has ended. Bring it forward.");
      }
      absences.push({ firstStream: streams, streams: count, fromMs, untilMs, kind });
    };
    if (appears) add("appears", "late", 0, parseDurationMs(appears));
    if (idle) add("idle", "idle", parseDurationMs(idle.at), parseDurationMs(idle.at) + parseDurationMs(idle.for));
    streams += count;
  }
  if (streams > LIMITS.streams) {
    source.report(path, `add up to ${formatCount(streams)}, and the limit is ${formatCount(LIMITS.streams)}.`);
    return { streams: 1 };
  }
  const absentGroupsAt = (atMs: number): number =>
    new Set(absences.filter((each) => each.fromMs <= atMs && atMs < each.untilMs).map((each) => each.firstStream)).size;
  if (absences.some(({ fromMs }) => absentGroupsAt(fromMs) === groups.length)) {
    source.report(path, "are at times all idle or yet to appear. For silence, use a phase with a rate of 0.");
  }
  // The generator lays out a round of turns for each stretch between two changes.
  const stretches = new Set([0, ...absences.flatMap(({ fromMs, untilMs }) => [fromMs, untilMs])]).size;
  const weights = groups.some(({ share }) => share !== undefined)
    ? source.attempt(path, () => weightsOfShares(groups, LIMITS.weights / stretches))
    : undefined;
  return { streams, ...(weights && { weights }), ...(absences.length > 0 && { absences }) };
}

/** Small whole numbers, one for each file. The files of groups without a share split what is left evenly. */
function weightsOfShares(groups: Group[], mostInAll: number): number[] {
  const left = 100 - groups.reduce((percent, { share = "0" }) => percent + Number.parseFloat(share), 0);
  const others = groups.reduce((files, { share, count }) => files + (share === undefined ? count : 0), 0);
  if (others > 0 ? left < 1e-9 : Math.abs(left) > 0.1) {
    const rule = others > 0 ? "must leave some of the rate for the other files" : "must add up to 100%";
    throw new Error(`have shares that add up to ${Number((100 - left).toFixed(6))}%. They ${rule}.`);
  }
  const perFile = groups.map(({ share, count }) => (share ? Number.parseFloat(share) / count : left / others));
  const least = Math.min(...perFile);
  for (let turns = 1; (turns * 100) / least <= mostInAll; turns++) {
    const exact = perFile.map((percent) => (percent / least) * turns);
    if (exact.some((weight) => Math.abs(weight - Math.round(weight)) > weight * SHARE_TOLERANCE)) continue;
    return groups.flatMap(({ count }, index) => Array<number>(count).fill(Math.round(exact[index]!)));
  }
  throw new Error(`have shares that are too fine. Each file needs at least one line in ${formatCount(mostInAll)}.`);
}

/** The smallest whole numbers in the same proportions. */
function wholeWeights(weights: number[], streams: number): number[] {
  if (weights.length !== streams || streams > LIMITS.streams || streams === 0) {
    throw new Error(
      `has ${weights.length} weights for ${streams} streams. Give one for each, up to ${LIMITS.streams}.`,
    );
  }
  const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
  const scaled = weights.map((weight) => Math.round(weight * 1e6));
  const divisor = scaled.reduce(gcd);
  const whole = scaled.map((weight) => weight / divisor);
  if (whole.reduce((sum, weight) => sum + weight) > LIMITS.weights) {
    throw new Error(`are too fine. As whole numbers they can add up to at most ${formatCount(LIMITS.weights)}.`);
  }
  return whole;
}
