import { hostname } from "node:os";
import { generateForFleet } from "../experiment/fleet.js";
import { loadPlan } from "../scenario/compile.js";
import { addressOf } from "./address.js";
import { hostName, takeKey } from "./fleet-flags.js";
import type { GenerateFlags } from "./generate.js";
import { interruptSignal } from "./interrupt.js";
import { say } from "./output.js";

export async function generate(scenario: string, flags: GenerateFlags): Promise<void> {
  const address = addressOf("--join", flags.join, "bench-1:7117");
  const name = hostName("--name", flags.name ?? hostname().split(".")[0]!);
  const port = { address, key: takeKey(), name };
  await generateForFleet(loadPlan(scenario, flags.set), port, { signal: interruptSignal(), note: say });
  say("Done. The result is with measure.");
}
