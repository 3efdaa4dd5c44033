import { suggest } from "../failure/nearest.js";
import { CUSTOM, probeKind, splitSeries } from "../record/probe.js";
import type { Threshold } from "../record/threshold.js";
import { asList } from "./fields.js";
import type { Path } from "./overrides.js";
import { isExternal, type ProcessSpec } from "./plan-pipeline.js";
import type { EndpointSpec, ProbePlan } from "./plan-probes.js";
import { parseSelector } from "./prometheus-text.js";
import { parseDurationMs } from "./quantities.js";
import type { Scenario } from "./schema.js";
import type { Source } from "./source.js";
import { fill, placeholdersIn } from "./templates.js";
import { userPath } from "./user-path.js";

type Section = Exclude<Scenario["probes"], boolean | undefined>;
type Endpoint = Exclude<Section["endpoints"], unknown[] | undefined>;

/** Of groups, and of series of the user's own. Each adds to every second of the timeline. */
const MOST = 50;

const PLACE_CHECKS: Record<EndpointSpec["format"], (place: string) => unknown> = {
  prometheus: parseSelector,
  json(place) {
    if (!place.startsWith("/")) throw new Error(`"${place}" is not a JSON Pointer. Write it as /queue/size.`);
  },
  jolokia(place) {
    if (/^[^/:]+:[^/]+\/[^/]/.test(place)) return;
    throw new Error(`"${place}" is not an attribute. Write it as java.lang:type=Memory/HeapMemoryUsage/used.`);
  },
};
const FORMATS = Object.keys(PLACE_CHECKS) as EndpointSpec["format"][];

export function compileProbes(
  { probes = true, vars }: Scenario,
  pipeline: ProcessSpec[],
  baseDir: string,
  source: Source,
): ProbePlan {
  const given: Section = typeof probes === "boolean" ? { builtIn: probes } : probes;
  const { builtIn = true, jvm = builtIn } = given;
  const endpoints = asList(given.endpoints).flatMap((entry, index) => {
    const path = ["probes", "endpoints", ...(Array.isArray(given.endpoints) ? [index] : [])];
    return compileEndpoint(entry, path, vars, source) ?? [];
  });
  const names = endpoints.flatMap(({ series }) => series.map(({ name }) => name));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) source.report(["probes", "endpoints"], `reads "${repeated}" twice. Rename one.`);
  const groups = [...new Set(asList(given.groups))];
  if (names.length > MOST) source.report(["probes", "endpoints"], `can read at most ${MOST} series.`);
  if (groups.length > MOST) source.report(["probes", "groups"], `can name at most ${MOST} groups.`);

  const [gcLog, pidFile] = (["gcLog", "pidFile"] as const).map((key) => {
    if (given[key] && !pipeline.some(isExternal)) {
      source.report(["probes", key], "is for an external pipeline. One that Tailmark starts needs none.", "key");
    }
    return given[key] && userPath(baseDir, fill(given[key], vars));
  });
  return { builtIn, jvm, groups, endpoints, gcLog, pidFile };
}

function compileEndpoint(
  entry: Endpoint,
  path: Path,
  vars: Scenario["vars"],
  source: Source,
): EndpointSpec | undefined {
  const [format, other] = FORMATS.filter((each) => entry[each]);
  if (!format || other) return void source.report(path, `needs exactly one of: ${FORMATS.join(", ")}.`);
  const url = fill(entry[format]!, vars);
  if (!URL.canParse(url) || placeholdersIn(url).length > 0) {
    return void source.report([...path, format], "is not a URL. Only the scenario's own vars are filled into it.");
  }
  const series = Object.entries(entry.read ?? {}).map(([name, given]) => {
    const { from, counter = false, unit } = typeof given === "string" ? { from: given } : given;
    if (!/^\w[\w-]*$/.test(name))
      source.report([...path, "read", name], "may hold only letters, digits, _ and -.", "key");
    source.attempt([...path, "read", name], () => PLACE_CHECKS[format](from));
    return { name, from, isCounter: counter, unit: unit ?? (counter ? "/s" : "") };
  });
  if (format === "prometheus" && series.length === 0) {
    source.report([...path, "read"], "is missing. Name what to take, as in read: { queue: queue_size }.");
  }
  const { user, password, headers = {}, every = "1s" } = entry;
  if (password && !user) source.report([...path, "user"], "is missing, and there is a password.");
  const login = user ? { user, password: password ?? "" } : undefined;
  return { format, url, headers, login, everySeconds: Math.round(parseDurationMs(every) / 1000), series };
}

/** Throws for a threshold's figure that these probes could never give. */
export function requireProbed(threshold: Threshold, probes: ProbePlan): Threshold {
  const { builtIn, jvm, groups, endpoints, gcLog, pidFile } = probes;
  const { metric } = threshold;
  const { kind, instance } = splitSeries(metric);
  const names = endpoints.flatMap(({ series }) => series.map(({ name }) => name));
  if (kind === CUSTOM && !names.includes(instance!)) {
    throw new Error(
      `No endpoint under probes reads "${instance}". ${names.length > 0 ? suggest(instance!, names) : ""}`,
    );
  }
  if (kind.startsWith("group") && !(instance ? groups.includes(instance) : groups.length > 0)) {
    throw new Error(`needs ${instance ? `"${instance}"` : "a consumer group"} under probes.groups.`);
  }
  if (
    probeKind(metric) &&
    !builtIn &&
    !jvm &&
    !gcLog &&
    !pidFile &&
    endpoints.length === 0 &&
    !kind.startsWith("group")
  ) {
    throw new Error("needs probes, and they are switched off.");
  }
  return threshold;
}
