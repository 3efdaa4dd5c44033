import { scryptSync } from "node:crypto";
import { connect, createServer, type Server, type TLSSocket } from "node:tls";
import split from "split2";
import type * as z from "zod";
import type { Clock } from "../clock/clock.js";
import { Failure } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";

export const FRAME_CHARACTERS = 1024 * 1024;
const SHORTEST_TOKEN = 16;
const HANDSHAKE_MS = 10_000;

/** The key proves each side to the other without being sent, and a fresh exchange of keys keeps old traffic secret. */
const PRE_SHARED_KEY = { ciphers: "ECDHE-PSK-CHACHA20-POLY1305", maxVersion: "TLSv1.2" } as const;

/** Stretched, since whoever poses as one side can try guesses at leisure against the other's handshake. */
export function keyFrom(token = ""): Buffer {
  if (token.trim().length < SHORTEST_TOKEN) {
    throw new Failure(
      "usage",
      `Set TAILMARK_TOKEN to the same secret, of ${SHORTEST_TOKEN} characters or more, on every host.\n` +
        "To make one: openssl rand -hex 24",
    );
  }
  return scryptSync(token.trim(), "tailmark", 32);
}

export function secureServer(key: Buffer, onSocket: (socket: TLSSocket) => void): Server {
  return createServer({ ...PRE_SHARED_KEY, pskCallback: () => key, handshakeTimeout: HANDSHAKE_MS }, onSocket).on(
    "tlsClientError",
    (_, socket) => socket.destroy(),
  );
}

export function secureSocket(key: Buffer, address: Address): TLSSocket {
  return connect({
    ...address,
    ...PRE_SHARED_KEY,
    pskCallback: () => ({ psk: key, identity: "tailmark" }),
    // The one cipher on offer has no certificate to check.
    checkServerIdentity: () => undefined,
  });
}

/** Lines of JSON over one connection, which ends at the first that is too long or does not fit the schema. */
export class Wire<In, Out> {
  /** `atUs` is from before the line was parsed. */
  onFrame: (frame: In, atUs: number) => void = () => {};
  /** Gives the reason, once the connection has ended. */
  readonly closed: Promise<Error | undefined>;

  constructor(
    readonly socket: TLSSocket,
    schema: z.ZodType<In>,
    clock: Clock,
  ) {
    let cause: Error | undefined;
    const drop = (error: Error): void => {
      cause ??= error;
      socket.destroy();
    };
    this.closed = new Promise((resolve) => socket.once("close", () => resolve(cause)));
    socket.setNoDelay().on("error", drop);
    const lines = split((line) => ({ atUs: clock(), frame: schema.parse(JSON.parse(line)) }), {
      maxLength: FRAME_CHARACTERS,
    });
    socket
      .pipe(lines)
      .on("error", () => drop(new Error("it sent a message that is too long or not valid")))
      .on("data", ({ frame, atUs }) => socket.destroyed || this.onFrame(frame, atUs));
  }

  send(frame: Out): void {
    if (this.socket.writable) this.socket.write(`${JSON.stringify(frame)}\n`);
  }
}
