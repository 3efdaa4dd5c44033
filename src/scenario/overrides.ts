import { parse } from "yaml";
import { suggest } from "../failure/nearest.js";

export type Path = (string | number)[];

type Container = Record<string | number, unknown>;

/** Maps whose keys are the user's own, and may hold dots. */
const FREE_MAP = /^(vars|labels|kafka\.config|pipeline(\.\d+)?\.env)$/i;

/** Applies `path.to.key=value` to a scenario's data, and returns the path. A list's item goes by number or name. */
export function applyOverride(data: unknown, assignment: string): Path {
  const equals = assignment.indexOf("=");
  if (equals < 1) throw new Error("Write it as path.to.key=value.");
  const steps = assignment
    .slice(0, equals)
    .trim()
    .replace(/\[([^\]]*)\]/g, ".$1")
    .split(".");
  const text = assignment.slice(equals + 1);
  const isYaml = /^(\[|\{(?!\{))/.test(text);

  const path: Path = [];
  let container = data as Container;
  while (true) {
    if (typeof container !== "object") throw new Error(`${path.join(".") || "The file"} has no keys of its own.`);
    const isFree = FREE_MAP.test(path.join("."));
    const step = isFree ? steps.splice(0).join(".") : steps.shift()!;
    if (step === "" || step in Object.prototype) throw new Error(`"${step}" cannot be a key.`);
    const key = Array.isArray(container) ? indexIn(container, step) : isFree ? step : keyIn(container, step);
    path.push(key);
    if (steps.length === 0) {
      // A pretty error would quote the value, which may be a password.
      container[key] =
        isYaml && !isFree ? parse(text, { schema: "failsafe", logLevel: "error", prettyErrors: false }) : text;
      return path;
    }
    // A copy, since a YAML alias may share this part with another.
    container[key] = structuredClone(container[key]) || (/^\d+$/.test(steps[0]!) ? [] : {});
    container = container[key] as Container;
  }
}

function keyIn(container: Container, step: string): string {
  return Object.keys(container).find((key) => key.toLowerCase() === step.toLowerCase()) ?? step;
}

function indexIn(items: unknown[], step: string): number {
  const names = items.map((item) => String((item as Container | null)?.name ?? ""));
  const index = /^\d+$/.test(step) ? Number(step) : names.indexOf(step);
  if (index >= 0 && index <= items.length) return index;
  const advice = index < 0 ? suggest(step, names.filter(Boolean)) : "";
  throw new Error(`The list has no item "${step}". ${advice || `It has ${items.length}, numbered from 0.`}`);
}
