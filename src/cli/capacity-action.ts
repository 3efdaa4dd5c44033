import { conditionsOf, findCapacity, planSearch, type SearchSettings, usualSearchMs } from "../experiment/capacity.js";
import { KeptRig } from "../experiment/kept-rig.js";
import { EXIT } from "../failure/failure.js";
import { runsSubject } from "../ledger/subjects.js";
import { formatDuration } from "../record/units.js";
import { loadPlan } from "../scenario/compile.js";
import { duration, number } from "../scenario/fields.js";
import { LIMITS } from "../scenario/limits.js";
import { parseDurationMs } from "../scenario/quantities.js";
import type { CapacityFlags, SearchFlags } from "./capacity.js";
import { LiveOutput } from "./live-output.js";
import { fieldOf, overridesOf, present, runOptionsOf } from "./measuring.js";
import { outputsOf } from "./output.js";

/** It takes three whole seconds to see a slope, and the timeline goes by the second only for an hour. */
const TRIAL_MS = { least: 4000, most: 900_000 };

export async function capacity(scenario: string, flags: CapacityFlags): Promise<number> {
  const thresholds = flags.threshold.length > 0 ? [`thresholds=${JSON.stringify(flags.threshold)}`] : [];
  const search = planSearch(loadPlan(scenario, [...overridesOf(flags), ...thresholds]), searchSettingsOf(flags));
  const outputs = outputsOf(flags);
  const live = new LiveOutput();
  live.note(`Seeking the highest rate with ${conditionsOf(search)}.`);
  if (search.leftOut.length > 0) live.note(`Trials at one rate leave out ${search.leftOut.join(", ")}.`);
  live.note(`It usually takes about ${formatDuration(usualSearchMs(search))}.`);
  const find = async (): ReturnType<typeof findCapacity> => {
    await using rig = new KeptRig([search.plan], usualSearchMs(search));
    return await findCapacity(search, rig, runOptionsOf(flags, live));
  };
  const { folder, record } = await find().finally(() => live.clear());
  await present(runsSubject([{ folder, record }]), outputs, folder);
  return EXIT[record.verdict];
}

export function searchSettingsOf({ minRate, maxRate, warmUp, trial, confirm }: SearchFlags): SearchSettings {
  const rate = number(1, LIMITS.rate);
  const time = (flag: string, text: string | undefined, leastMs: number, mostMs: number): number | undefined =>
    fieldOf(flag, text, duration(leastMs, mostMs).transform(parseDurationMs));
  return {
    minRate: fieldOf("--min-rate", minRate, rate),
    maxRate: fieldOf("--max-rate", maxRate, rate),
    warmUpMs: time("--warm-up", warmUp, 0, TRIAL_MS.most),
    trialMs: time("--trial", trial, TRIAL_MS.least, TRIAL_MS.most),
    confirmMs: time("--confirm", confirm, TRIAL_MS.least, 3 * TRIAL_MS.most),
  };
}
