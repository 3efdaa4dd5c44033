import { connect, type Socket } from "node:net";
import { Frames } from "./frames.js";
import { type Apis, type Connection, call, createConnection } from "./kafkajs.js";

export interface Address {
  host: string;
  port: number;
}

/** All that it takes to reach a cluster. Plain data, so that a thread can be handed it. */
export interface Access {
  brokers: Address[];
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

const CLIENT_ID = "tailmark";
const CALL_TIMEOUT_MS = 5000;
const EXCHANGE_TIMEOUT_MS = 30_000;

/** kafkajs counts its correlation ids up from 0, so this one tells our own responses from its. */
const OWN_CORRELATION = -1;

export const REQUEST_HEADER_BYTES = 14 + CLIENT_ID.length;
export const RESPONSE_HEADER_BYTES = 8;

/** Fills in the start of a request whose body follows, to the end of `frame`. */
export function writeRequestHeader(frame: Buffer, apiKey: number, apiVersion: number): void {
  frame.writeInt32BE(frame.length - 4, 0);
  frame.writeInt16BE(apiKey, 4);
  frame.writeInt16BE(apiVersion, 6);
  frame.writeInt32BE(OWN_CORRELATION, 8);
  frame.writeInt16BE(CLIENT_ID.length, 12);
  frame.write(CLIENT_ID, 14, "latin1");
}

interface Waiter {
  answer(frame: Buffer): void;
  reject(error: Error): void;
}

/** One connection to one broker. Once it has failed it stays failed; open another. */
export class Link implements Disposable {
  private readonly connection: Connection;
  private socket: Socket | undefined;
  /** A broker answers in the order asked. */
  private readonly waiters: Waiter[] = [];
  private readonly silence: NodeJS.Timeout;
  private failure: Error | undefined;

  constructor(readonly address: Address) {
    this.connection = createConnection(address.host, address.port, (onConnect) => this.connect(onConnect));
    this.silence = setTimeout(() => {
      if (this.waiters.length > 0) this.fail(new Error(`no answer in ${EXCHANGE_TIMEOUT_MS / 1000} s`));
    }, EXCHANGE_TIMEOUT_MS).unref();
  }

  async open(): Promise<this> {
    await this.inTime(this.connection.connect());
    const { apiVersions } = await this.call("apiVersions", {});
    this.connection.setVersions(Object.fromEntries(apiVersions.map((range) => [range.apiKey, range])));
    return this;
  }

  call<Api extends keyof Apis>(
    api: Api,
    fields: Apis[Api]["request"],
    timeoutMs = CALL_TIMEOUT_MS,
  ): Promise<Apis[Api]["response"]> {
    return this.inTime(call(this.connection, api, fields), timeoutMs);
  }

  /** Sends a request that we encoded. `read` runs the moment the response is whole, and must not keep the frame. */
  exchange<T>(request: Buffer, read: (frame: Buffer) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      const answer = (frame: Buffer): void => {
        try {
          resolve(read(frame));
        } catch (error) {
          reject(error);
        }
      };
      if (this.waiters.push({ answer, reject }) === 1) this.silence.refresh();
      this.socket!.write(request);
    });
  }

  /** Sends a request that has no response, and resolves when the socket has taken it. */
  post(request: Buffer): Promise<undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.socket!.write(request, (error) => (error ? reject(error) : resolve(undefined)));
    });
  }

  [Symbol.dispose](): void {
    this.fail(new Error("the connection was closed"));
  }

  private connect(onConnect: () => void): Socket {
    const frames = new Frames((frame) => this.dispatch(frame));
    const callback = (bytes: number): boolean => {
      try {
        frames.received(bytes);
      } catch (error) {
        this.fail(error as Error);
      }
      return true;
    };
    const onread = { buffer: () => frames.space(), callback };
    this.socket = connect({ ...this.address, noDelay: true, onread }, onConnect)
      .on("error", (error) => this.fail(error))
      .on("end", () => this.fail(new Error("it closed the connection")));
    return this.socket;
  }

  private dispatch(frame: Buffer): void {
    if (frame.readInt32BE(4) !== OWN_CORRELATION) {
      this.socket!.emit("data", Buffer.from(frame));
      return;
    }
    const waiter = this.waiters.shift();
    if (this.waiters.length > 0) this.silence.refresh();
    waiter?.answer(frame);
  }

  /** Reports the socket's own error, which kafkajs would reword. */
  private async inTime<T>(work: Promise<T>, timeoutMs = CALL_TIMEOUT_MS): Promise<T> {
    const timer = setTimeout(() => this.fail(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      return await work;
    } catch (error) {
      this.fail(error as Error);
      throw this.failure;
    } finally {
      clearTimeout(timer);
    }
  }

  private fail(error: Error): void {
    if (this.failure) return;
    this.failure = error;
    clearTimeout(this.silence);
    // With an error, so that kafkajs rejects whatever it is waiting for.
    this.socket?.destroy(error);
    for (const waiter of this.waiters.splice(0)) waiter.reject(error);
  }
}
