import { Failure, messageOf } from "../failure/failure.js";
import { type Address, formatAddress, type PasswordLogin, type TokenLogin } from "./access.js";
import { BrokerError, ILLEGAL_SASL_STATE, SASL_AUTHENTICATION_FAILED, UNSUPPORTED_SASL_MECHANISM } from "./errors.js";
import { type Apis, scram } from "./kafkajs.js";
import { tokenFor } from "./tokens.js";

export type Caller = <Api extends keyof Apis>(api: Api, fields: Apis[Api]["request"]) => Promise<Apis[Api]["response"]>;

/** Logs in, or in again, and returns how long the session lasts. */
export async function logIn(login: PasswordLogin | TokenLogin, address: Address, call: Caller): Promise<number> {
  // Before the handshake, so that a slow endpoint does not leave the broker waiting halfway through a login.
  const token = login.mechanism === "OAUTHBEARER" ? await tokenFor(login) : "";
  await agreeOn(login.mechanism, address, call);

  let sessionMs = 0;
  let lastError: unknown;
  const say = async (authBytes: Buffer): Promise<Buffer> => {
    try {
      const answer = await call("saslAuthenticate", { authBytes });
      if (answer.errorCode === SASL_AUTHENTICATION_FAILED) throw refused(login, address, answer.errorMessage);
      if (answer.errorCode !== 0) throw new BrokerError(answer.errorCode, answer.errorMessage);
      sessionMs = Number(answer.sessionLifetimeMs);
      return answer.authBytes;
    } catch (error) {
      lastError = error;
      throw error;
    }
  };

  if (login.mechanism === "OAUTHBEARER") {
    const pairs = Object.entries({ auth: `Bearer ${token}`, ...login.extensions });
    const objection = await say(
      withLength(`n,,\x01${pairs.map(([key, value]) => `${key}=${value}\x01`).join("")}\x01`),
    );
    // A broker that rejects a token reports no error at first, only this.
    if (objection.length > 4) throw refused(login, address, objection.toString("utf8", 4));
  } else if (login.mechanism === "PLAIN") {
    await say(withLength(`\0${login.username}\0${login.password}`));
  } else {
    // kafkajs rewords every error, and a lost connection must not pass for a wrong password.
    await scram(login, say).catch((error: unknown) => {
      throw lastError ?? refused(login, address, messageOf(error));
    });
  }
  return sessionMs || Number.POSITIVE_INFINITY;
}

async function agreeOn(mechanism: string, address: Address, call: Caller): Promise<void> {
  const { errorCode, enabledMechanisms } = await call("saslHandshake", { mechanism });
  if (errorCode === UNSUPPORTED_SASL_MECHANISM) {
    throw new Failure(
      "broken",
      `${formatAddress(address)} does not offer the SASL mechanism ${mechanism}.\n` +
        `In kafka.properties, set sasl.mechanism to one that it offers: ${enabledMechanisms.join(", ")}.`,
    );
  }
  if (errorCode === ILLEGAL_SASL_STATE) {
    throw new Failure(
      "broken",
      `${formatAddress(address)} takes no SASL login.\n` +
        "Use the cluster's SASL port, or take SASL_ out of security.protocol in kafka.properties.",
    );
  }
  if (errorCode !== 0) throw new BrokerError(errorCode);
}

function withLength(message: string): Buffer {
  const bytes = Buffer.from(`\0\0\0\0${message}`);
  bytes.writeInt32BE(bytes.length - 4);
  return bytes;
}

function refused(login: PasswordLogin | TokenLogin, address: Address, detail: string | null): Failure {
  const [what, remedy] =
    login.mechanism === "OAUTHBEARER"
      ? [
          "the OAuth token",
          "Check the scope and extensions in kafka.properties, and that the cluster trusts the issuer.",
        ]
      : [
          `the user name or password for ${login.mechanism}`,
          "Check both in kafka.properties, and that the user exists for this mechanism.",
        ];
  return new Failure("broken", `${formatAddress(address)} refused ${what}. It said: ${detail ?? "nothing"}\n${remedy}`);
}
