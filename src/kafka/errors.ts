import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { type Address, formatAddress } from "./access.js";
import { errorName } from "./kafkajs.js";

export const OFFSET_OUT_OF_RANGE = 1;
export const UNKNOWN_TOPIC = 3;
export const TOPIC_AUTHORIZATION_FAILED = 29;
export const UNSUPPORTED_SASL_MECHANISM = 33;
export const ILLEGAL_SASL_STATE = 34;
export const SASL_AUTHENTICATION_FAILED = 58;

/** A broker's refusal that may pass, such as a leader that has moved. */
export class BrokerError extends Error {
  constructor(
    readonly code: number,
    detail?: string | null,
  ) {
    super(detail ? `${errorName(code)}: ${detail}` : errorName(code));
  }
}

/** How far a connection had come: to the port, through TLS, to Kafka's first answer, or past that. */
export type Stage = "connecting" | "securing" | "greeting" | "talking";

/** A connection's failure that may pass, such as a broker that is restarting. */
export class UnreachableError extends Error {
  constructor(
    readonly address: Address,
    readonly stage: Stage,
    override readonly cause: unknown,
  ) {
    super(`${formatAddress(address)}: ${reasonOf(cause)}`);
  }
}

const NETWORK_REASONS: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ECONNRESET: "it closed the connection",
  EPIPE: "it closed the connection",
  ENOTFOUND: "the name does not resolve",
  EAI_AGAIN: "the name does not resolve",
  EHOSTUNREACH: "there is no route to it",
  ENETUNREACH: "there is no route to it",
};

/** A socket's error in plain words. OpenSSL's `message` is mostly its own file names, so its `reason` is taken. */
export function reasonOf(error: unknown): string {
  const code = codeOf(error) ?? "";
  return NETWORK_REASONS[code] ?? (error as { reason?: string }).reason ?? (messageOf(error) || code);
}

export function notAllowed(topic: string, operation: "Describe" | "Read" | "Write"): Failure {
  return new Failure(
    "broken",
    `Kafka does not allow this user to ${operation} the topic "${topic}".\n` +
      `Check the topic's name, and ask for ${operation} on it. Reading it takes Describe and Read, and no other grant.`,
  );
}
