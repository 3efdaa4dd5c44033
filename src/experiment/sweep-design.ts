import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { workloadDifferences } from "../analysis/differences.js";
import { TOTAL } from "../analysis/sides.js";
import { sum } from "../analysis/statistics.js";
import type { Scope } from "../analysis/sweep.js";
import type { UpgradeRules } from "../analysis/upgrade.js";
import { Failure } from "../failure/failure.js";
import { suggest } from "../failure/nearest.js";
import { formatDuration, plural } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import type { Variant } from "../scenario/variants.js";
import { againstBaseline } from "./baseline-limits.js";
import { planSearch, type Search, type SearchSettings, usualSearchMs } from "./capacity.js";
import { BETWEEN_RUNS_MS } from "./kept-rig.js";
import { secretsOf } from "./secrets.js";

const USUAL_REPEATS = 5;

export interface SweepSettings {
  repeats?: number;
  seed: number;
  /** Go on past `repeats` while the answer is unclear, for this long in all. */
  budgetMs?: number;
  /** Present when each round also finds each variant's capacity. */
  search?: SearchSettings;
  rankedBy: Scope;
  rules: UpgradeRules;
}

export interface Contender extends Variant {
  search?: Search;
}

/** All that is settled before the first run. */
export interface SweepDesign extends Omit<SweepSettings, "search"> {
  repeats: number;
  variants: Contender[];
  roundMs: number;
  notes: string[];
}

export function designSweep(given: readonly Variant[], { search, ...settings }: SweepSettings): SweepDesign {
  const variants = numberNamesakes(given.map((variant) => contenderOf(variant, search)));
  const own = variants[0]!.plan.scenario.repeat as number;
  const repeats = settings.repeats ?? (own > 1 ? own : USUAL_REPEATS);
  const roundMs = sum(
    variants.map(
      ({ plan, search }) =>
        sum(plan.workload.phases.map(({ durationMs }) => durationMs)) +
        BETWEEN_RUNS_MS +
        (search ? usualSearchMs(search) : 0),
    ),
  );
  const loads = variants.map(({ plan }) => plan.workload);
  const isOneLoad = loads.every((load) => workloadDifferences(loads[0]!, load).length === 0);
  checkRanking(variants, settings.rankedBy);
  if (settings.budgetMs !== undefined) {
    if (variants.length !== 2 || !isOneLoad) {
      throw new Failure("usage", "--until-clear is for two variants under one load. Use --repeat for a ranking.");
    }
    if (settings.budgetMs < repeats * roundMs) {
      const first = `The first ${plural(repeats, "round")} would take about ${formatDuration(repeats * roundMs)}`;
      throw new Failure("usage", `${first}. Give --until-clear more time, or lower --repeat.`);
    }
  }
  const notes = [
    ...twinsIn(variants).map((names) => `These variants run the same thing: ${names.join(", ")}.`),
    ...(isOneLoad ? [] : ["The variants' loads differ, so a difference need not be the pipeline's."]),
  ];
  return { ...settings, repeats, variants, roundMs, notes };
}

/** Every variant once, so that none gets more of a slow hour than another. Each round has an order of its own. */
export function orderOf<T>(variants: readonly T[], seed: number, round: number): T[] {
  const random = xoroshiro128plus(createHash("sha256").update(`${seed} ${round}`).digest().readInt32BE());
  // The generator's first numbers follow its seed too closely.
  random.jump();
  const left = [...variants];
  return variants.map(() => left.splice(uniformInt(random, 0, left.length - 1), 1)[0]!);
}

/** Taken after masking, so that it gives no secret away. */
export function fingerprintOf({ variants, repeats, seed, budgetMs, rules }: SweepDesign): string {
  const measured = variants.map((variant) => secretsOf(variant.plan).mask(variant));
  // When to stop depends on the rules, so they cannot change on the way.
  const design = { measured, repeats, seed, ...(budgetMs !== undefined && { budgetMs, rules }) };
  return createHash("sha256").update(JSON.stringify(design)).digest("hex");
}

function contenderOf({ name, settings, plan }: Variant, search: SearchSettings | undefined): Contender {
  if (plan.workload.endless) throw new Failure("usage", "A sweep needs a load that ends. Give the last phase a time.");
  const { variants: _, ...scenario } = plan.scenario;
  const once = { ...plan, scenario, repeat: 1, thresholds: againstBaseline(plan, undefined) };
  const masked = secretsOf(plan).mask({ name, settings });
  return { ...masked, plan: once, search: search && planSearch(once, search) };
}

function numberNamesakes(variants: Contender[]): Contender[] {
  const names = variants.map(({ name }) => name);
  return variants.map((variant, index) =>
    names.indexOf(variant.name) === names.lastIndexOf(variant.name)
      ? variant
      : { ...variant, name: `${variant.name} #${index + 1}` },
  );
}

function checkRanking(variants: Contender[], { phase }: Scope): void {
  for (const { plan } of variants) {
    const names = [TOTAL, ...plan.workload.phases.flatMap(({ name, warmup }) => (warmup ? [] : name))];
    if (!names.includes(phase))
      throw new Failure("usage", `--rank: there is no measured phase "${phase}". ${suggest(phase, names)}`);
  }
}

/** Comparing a thing with itself is a fair test of the noise, but more often a setting that did not take. */
function twinsIn(variants: Contender[]): string[][] {
  const essence = ({ name: _, scenario: __, labels: ___, projectDir: ____, ...rest }: Plan): object => rest;
  const groups: Contender[][] = [];
  for (const variant of variants) {
    const group = groups.find(([first]) => isDeepStrictEqual(essence(first!.plan), essence(variant.plan)));
    if (group) group.push(variant);
    else groups.push([variant]);
  }
  return groups.filter(({ length }) => length > 1).map((group) => group.map(({ name }) => name));
}
