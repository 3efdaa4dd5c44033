import { Failure, messageOf } from "../failure/failure.js";
import { BrokerError, UNKNOWN_TOPIC } from "./errors.js";

/** Turns what went wrong on the way to a topic into its cause and remedy. */
export function explain(error: unknown, topic: string): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof BrokerError && error.code === UNKNOWN_TOPIC) {
    return new Failure(
      "broken",
      `The cluster has no topic "${topic}".\nCheck its name, or create it: Tailmark creates none on your cluster.`,
    );
  }
  return new Failure("broken", `Cannot reach the topic "${topic}": ${messageOf(error)}.\nCheck kafka.brokers.`);
}
