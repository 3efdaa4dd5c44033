import { Secrets } from "../record/secrets.js";
import type { Plan } from "../scenario/plan.js";

/** The pipeline inherits our environment, and may print it. PWD only sounds like a password. */
export function secretsOf(plan: Plan): Secrets {
  return new Secrets().learn([plan, { ...process.env, PWD: "" }]);
}
