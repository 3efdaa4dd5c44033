import { Failure } from "../failure/failure.js";
import { errorName } from "./kafkajs.js";

export const OFFSET_OUT_OF_RANGE = 1;
export const UNKNOWN_TOPIC = 3;
export const TOPIC_AUTHORIZATION_FAILED = 29;

/** A broker's refusal that may pass, such as a leader that has moved. */
export class BrokerError extends Error {
  constructor(
    readonly code: number,
    detail?: string | null,
  ) {
    super(detail ? `${errorName(code)}: ${detail}` : errorName(code));
  }
}

export function notAllowed(topic: string, operation: "Describe" | "Read" | "Write"): Failure {
  return new Failure(
    "broken",
    `Kafka does not allow this user to ${operation} the topic "${topic}".\n` +
      `Check the topic's name, and ask for ${operation} on it. No other grant is needed to read it than Describe and Read.`,
  );
}
