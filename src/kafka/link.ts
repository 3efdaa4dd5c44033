import type { Socket } from "node:net";
import { Failure } from "../failure/failure.js";
import type { Address, Security } from "./access.js";
import { type Stage, UnreachableError } from "./errors.js";
import { Frames } from "./frames.js";
import { type Apis, encodeCall } from "./kafkajs.js";
import { type Caller, logIn } from "./sasl.js";
import { certificateFailure, openSocket } from "./socket.js";

const CLIENT_ID = "tailmark";
const CALL_TIMEOUT_MS = 5000;
const EXCHANGE_TIMEOUT_MS = 30_000;

/** A broker answers in the order asked, so every request can have the same id. */
const CORRELATION = -1;

/** The rest of a session is left for the requests under way: a broker hangs up on one that it reads too late. */
const SESSION_SHARE = 0.75;
/** A broker refuses two logins within a second. */
const SHORTEST_SESSION_MS = 1100;

export const REQUEST_HEADER_BYTES = 14 + CLIENT_ID.length;
export const RESPONSE_HEADER_BYTES = 8;

/** Fills in the start of a request whose body follows, to the end of `frame`. */
export function writeRequestHeader(frame: Buffer, apiKey: number, apiVersion: number): void {
  frame.writeInt32BE(frame.length - 4, 0);
  frame.writeInt16BE(apiKey, 4);
  frame.writeInt16BE(apiVersion, 6);
  frame.writeInt32BE(CORRELATION, 8);
  frame.writeInt16BE(CLIENT_ID.length, 12);
  frame.write(CLIENT_ID, 14, "latin1");
}

interface Exchange {
  request: Buffer;
  /** Absent for a request that has no response. */
  answer?(frame: Buffer): void;
  written?(error?: Error | null): void;
  reject(error: Error): void;
}

/**
 * One connection to one broker. Once it has failed it stays failed; open another. It fails with a `Failure` when the
 * credentials are at fault, which no retry mends, and otherwise with an `UnreachableError`.
 */
export class Link implements Disposable {
  /** How long, in all, requests have been held back while the session was renewed. That is the harness's delay. */
  heldUs = 0;

  private socket: Socket | undefined;
  private stage: Stage = "connecting";
  private readonly sent: Exchange[] = [];
  /** Present during a login, when the broker takes nothing else. */
  private held: Exchange[] | undefined;
  private renewAtMs = Number.POSITIVE_INFINITY;
  private readonly silence: NodeJS.Timeout;
  private failure: Error | undefined;

  constructor(
    readonly address: Address,
    private readonly security: Security = {},
  ) {
    this.silence = setTimeout(() => {
      if (this.sent.length > 0) this.fail(new Error(`no answer in ${EXCHANGE_TIMEOUT_MS / 1000} s`));
    }, EXCHANGE_TIMEOUT_MS).unref();
  }

  get hasEnded(): boolean {
    return this.failure !== undefined;
  }

  async open(): Promise<this> {
    this.connect();
    await this.call("apiVersions", {});
    this.stage = "talking";
    await this.logIn(CALL_TIMEOUT_MS);
    if (this.failure) throw this.failure;
    return this;
  }

  call<Api extends keyof Apis>(
    api: Api,
    fields: Apis[Api]["request"],
    timeoutMs = CALL_TIMEOUT_MS,
  ): Promise<Apis[Api]["response"]> {
    return this.caller(timeoutMs, (exchange) => this.submit(exchange))(api, fields);
  }

  /**
   * Sends a request that we encoded, which must stay unchanged until it is answered. Any number may be under way, and
   * they keep their order. `read` runs the moment the response is whole, and must not keep the frame.
   */
  exchange<T>(request: Buffer, read: (frame: Buffer) => T): Promise<T> {
    return this.ask(request, read, (exchange) => this.submit(exchange));
  }

  /** Sends a request that has no response, and resolves when the socket has taken it. */
  post(request: Buffer): Promise<undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.submit({ request, reject, written: (error) => (error ? reject(this.fail(error)) : resolve(undefined)) });
    });
  }

  [Symbol.dispose](): void {
    this.fail(new Error("the connection was closed"));
  }

  private ask<T>(request: Buffer, read: (frame: Buffer) => T, route: (exchange: Exchange) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      const answer = (frame: Buffer): void => {
        try {
          resolve(read(frame));
        } catch (error) {
          reject(error);
        }
      };
      route({ request, answer, reject });
    });
  }

  private caller(timeoutMs: number, route: (exchange: Exchange) => void): Caller {
    return async (api, fields) => {
      const { apiKey, apiVersion, body, decode } = await encodeCall(api, fields);
      const request = Buffer.concat([Buffer.alloc(REQUEST_HEADER_BYTES), body]);
      writeRequestHeader(request, apiKey, apiVersion);
      let timer: NodeJS.Timeout | undefined;
      const timed = (exchange: Exchange): void => {
        timer = setTimeout(() => this.fail(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
        route(exchange);
      };
      try {
        return await decode(
          await this.ask(request, (frame) => Buffer.from(frame.subarray(RESPONSE_HEADER_BYTES)), timed),
        );
      } catch (error) {
        throw this.fail(error);
      } finally {
        clearTimeout(timer);
      }
    };
  }

  private submit(exchange: Exchange): void {
    if (!this.held && performance.now() >= this.renewAtMs) void this.renew();
    if (this.held) this.held.push(exchange);
    else this.send(exchange);
  }

  private send(exchange: Exchange): void {
    if (exchange.answer && this.sent.push(exchange) === 1) this.silence.refresh();
    this.socket!.write(exchange.request, exchange.written);
  }

  /** The login queues behind the requests under way, so none of them is lost or sent twice. */
  private async renew(): Promise<void> {
    const held: Exchange[] = [];
    this.held = held;
    const beganMs = performance.now();
    await this.logIn(EXCHANGE_TIMEOUT_MS);
    this.heldUs += Math.ceil((performance.now() - beganMs) * 1000);
    this.held = undefined;
    for (const exchange of held) this.send(exchange);
  }

  private async logIn(timeoutMs: number): Promise<void> {
    const { sasl } = this.security;
    if (!sasl) return;
    try {
      const call = this.caller(timeoutMs, (exchange) => this.send(exchange));
      const sessionMs = await logIn(sasl, this.address, call);
      this.renewAtMs = performance.now() + Math.max(SHORTEST_SESSION_MS, sessionMs * SESSION_SHARE);
    } catch (error) {
      this.fail(error);
    }
  }

  private connect(): void {
    const frames = new Frames((frame) => {
      const exchange = this.sent.shift();
      if (this.sent.length > 0) this.silence.refresh();
      exchange?.answer?.(frame);
    });
    const callback = (bytes: number): boolean => {
      try {
        frames.received(bytes);
      } catch (error) {
        this.fail(error);
      }
      return true;
    };
    const reach = (stage: Stage) => (): void => {
      this.stage = stage;
    };
    const { tls } = this.security;
    this.socket = openSocket(this.address, tls, { buffer: () => frames.space(), callback })
      .on("connect", reach(tls ? "securing" : "greeting"))
      .on("secureConnect", reach("greeting"))
      .on("error", (error) => this.fail((tls && certificateFailure(error, this.address, tls)) ?? error))
      .on("close", () => this.fail(new Error("it closed the connection")))
      .on("end", () => this.fail(new Error("it closed the connection")));
  }

  /** Returns the first cause, since the later ones follow from it. */
  private fail(cause: unknown): Error {
    if (this.failure) return this.failure;
    this.failure = cause instanceof Failure ? cause : new UnreachableError(this.address, this.stage, cause);
    clearTimeout(this.silence);
    this.socket?.destroy();
    for (const exchange of [...this.sent.splice(0), ...(this.held?.splice(0) ?? [])]) exchange.reject(this.failure);
    return this.failure;
  }
}
