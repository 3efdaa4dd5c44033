import { measureFleet } from "../experiment/fleet.js";
import type { runPlan } from "../experiment/run.js";
import { Failure } from "../failure/failure.js";
import { HOST_NAME } from "../fleet/messages.js";
import { countOf } from "../fleet/muster.js";
import { keyFrom } from "../fleet/wire.js";
import { LIMITS } from "../scenario/limits.js";
import { addressOf } from "./address.js";
import type { RunFlags } from "./run.js";

export function fleetOf({ listen = "", generators = "" }: RunFlags): { hosts: number; measure: typeof runPlan } {
  const address = addressOf("--listen", listen, "0.0.0.0:7117");
  const expected = expectedGenerators(generators);
  const port = { address, expected, key: takeKey() };
  return { hosts: countOf(expected), measure: (plan, options) => measureFleet(plan, port, options) };
}

/** The token leaves the environment, which the pipeline inherits and may print. */
export function takeKey(): Buffer {
  const key = keyFrom(process.env.TAILMARK_TOKEN);
  delete process.env.TAILMARK_TOKEN;
  return key;
}

export function hostName(flag: string, name: string): string {
  if (HOST_NAME.test(name)) return name;
  throw new Failure("usage", `${flag}: "${name}" will not do. Use up to 63 letters, digits, dots and dashes.`);
}

function expectedGenerators(text: string): number | string[] {
  const names = [...new Set(text.match(/[^\s,]+/g))];
  const expected = /^\s*-?[\d.]+\s*$/.test(text) ? Number(text) : names.map((name) => hostName("--generators", name));
  const count = countOf(expected);
  if (Number.isInteger(count) && count >= 1 && count <= LIMITS.hosts) return expected;
  throw new Failure("usage", `--generators takes a number from 1 to ${LIMITS.hosts}, or names such as web-1,web-2.`);
}
