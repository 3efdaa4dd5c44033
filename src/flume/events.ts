import type { Adoption, Bench } from "./adoption.js";
import { type Component, words } from "./agent.js";
import { typeOf } from "./types.js";

/** An interceptor or a selector. `type` is absent for a plugin. */
interface Step {
  kind: "interceptors" | "selectors";
  id: string;
  /** What its keys start with, among the source's. */
  prefix: string;
  type?: string;
}

export function stepsOf(source: Component): Step[] {
  const step = (kind: Step["kind"], key: string, fallback = ""): Step => ({
    kind,
    id: `${source.id}.${key}`,
    prefix: `${key}.`,
    type: typeOf(kind, source.get(`${key}.type`) ?? fallback),
  });
  return [
    ...words(source.get("interceptors")).map((name) => step("interceptors", `interceptors.${name}`)),
    step("selectors", "selector", "replicating"),
  ];
}

/** False only when every event comes from a file, through Flume's own steps, and nothing names the header. */
export function mayCarryHeader(adoption: Adoption, header: string): boolean {
  const names = (source: Component, key: string): boolean =>
    key.endsWith(`.${header}`) || source.get(key) === header || source.get(key)!.includes("${");
  return (
    adoption.all("channels").some(({ type }) => type === undefined || type === "kafka" || type === "jdbc") ||
    adoption
      .all("sources")
      .some(
        (source) =>
          !["taildir", "spooldir", "exec"].includes(source.type ?? "") ||
          adoption.choices.allow.includes(source.id) ||
          stepsOf(source).some(({ type }) => type === undefined) ||
          source.keys().some((key) => names(source, key)),
      )
  );
}

/** Interceptors and selectors are what the user came to measure, so they run as they are. */
export function remarkOnSteps(adoption: Adoption, bench: Bench): void {
  for (const { id, type } of adoption.all("sources").flatMap(stepsOf)) {
    if (type === undefined) adoption.remarks.push(`${id} is a plugin, and runs with its settings as they are.`);
    if (type === "regex_filter" && !bench.declaresFilter) {
      adoption.remarks.push(`${id} filters lines. Any that it drops count as lost, unless load.filtered matches them.`);
    }
  }
}
