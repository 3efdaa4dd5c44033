import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Clock, clockFrom, takeAnchor } from "../clock/clock.js";
import { Failure, messageOf } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";
import { formatDuration, plural } from "../record/units.js";
import type { Startup } from "../stack/jars.js";
import { Member, type MemberWire } from "./member.js";
import { fromGenerator, type Hello } from "./messages.js";
import { mismatch, type Terms } from "./terms.js";
import { secureServer, Wire } from "./wire.js";

const LOOK_MS = 100;
const PATIENCE_LOOK_MS = 1000;
const HELLO_MS = 10_000;
const FAREWELL_MS = 3000;
const LOOPBACK = /^(::ffff:)?127\.|^::1$/;

export interface Invitation {
  key: Buffer;
  terms: Terms;
  /** How many generators, or their names. */
  expected: number | string[];
  /** The broker is ours, and can be reached only from this machine. */
  isLoopbackOnly: boolean;
}

export function countOf(expected: Invitation["expected"]): number {
  return typeof expected === "number" ? expected : expected.length;
}

/** The control port of `measure`. It admits generators until the run begins, and after that only those that return. */
export class Muster implements AsyncDisposable {
  readonly anchor = takeAnchor();
  readonly size: number;
  private readonly clock: Clock = clockFrom(this.anchor);
  private readonly members = new Map<string, Member>();
  private readonly sockets = new Set<Socket>();
  private readonly said = new Set<string>();
  private readonly server;
  private readonly watching: NodeJS.Timeout;
  private isOpen = true;

  constructor(
    private readonly invitation: Invitation,
    private readonly startup: Startup,
  ) {
    const { key, expected } = invitation;
    this.size = countOf(expected);
    this.server = secureServer(key, (socket) => this.greet(new Wire(socket, fromGenerator, this.clock)));
    this.server.maxConnections = 2 * this.size + 64;
    this.server.on("connection", (socket: Socket) =>
      this.sockets.add(socket.once("close", () => this.sockets.delete(socket))),
    );
    this.server.on("tlsClientError", (error) => {
      if (/bad record mac/i.test(error.message)) this.sayOnce("Refused a connection with another TAILMARK_TOKEN.");
    });
    // What has come in the meantime is read first, or a stall of our own would pass for their silence.
    const check = (): void => this.members.forEach((member) => void member.checkPatience());
    this.watching = setInterval(() => setImmediate(check), PATIENCE_LOOK_MS);
  }

  async listen({ host, port }: Address): Promise<Address> {
    await once(this.server.listen(port, host), "listening").catch((error: unknown) => {
      throw new Failure("broken", `Cannot listen for generators: ${messageOf(error)}\nChoose another --listen.`);
    });
    return { host, port: (this.server.address() as AddressInfo).port };
  }

  /** All that were expected, in order of name. Those that have not come by the limit are gone from the start. */
  async gather(limitMs: number): Promise<Member[]> {
    const { members, size, startup } = this;
    for (const deadlineMs = performance.now() + limitMs; performance.now() < deadlineMs; await sleep(LOOK_MS)) {
      startup.signal.throwIfAborted();
      // Before the run begins, another can take the place of one that has gone.
      for (const [name, member] of members) if (member.problem) members.delete(name);
      if (members.size === size) break;
    }
    this.isOpen = false;
    const problem = `never joined in ${formatDuration(limitMs)}`;
    if (members.size === 0) {
      throw new Failure(
        "inconclusive",
        `Nothing was measured: ${this.absentees().slice(0, 10).join(", ")} ${problem}.\n` +
          'Start "tailmark generate" on each host, and read what it prints. If they are only slow, raise ready.limit.',
      );
    }
    for (const name of this.absentees()) {
      members.set(name, new Member(name, undefined, this.clock, startup.note));
      members.get(name)!.giveUp(problem);
    }
    return [...members.values()].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.watching);
    const limit = sleep(FAREWELL_MS, undefined, { ref: false });
    await Promise.all([...this.members.values()].map((member) => member.dismiss(limit)));
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private absentees(): string[] {
    const { members, size } = this;
    const { expected } = this.invitation;
    if (typeof expected !== "number") return expected.filter((name) => !members.has(name));
    return Array.from({ length: size - members.size }, (_, index) => `#${members.size + index + 1} of ${size}`);
  }

  private greet(wire: MemberWire): void {
    const { socket } = wire;
    const waiting = setTimeout(() => socket.destroy(), HELLO_MS);
    void wire.closed.then(() => clearTimeout(waiting));
    wire.onFrame = (hello) => {
      if (hello.kind !== "hello") return void socket.destroy();
      const refusal = this.refusalOf(hello, socket.remoteAddress ?? "");
      if (refusal) {
        this.sayOnce(`Refused generator ${hello.name}. ${refusal.cause}`);
        wire.send({ kind: "refused", ...refusal });
        wire.onFrame = () => {};
        return void socket.end();
      }
      clearTimeout(waiting);
      wire.send({ kind: "welcome", hosts: this.size });
      this.memberFor(hello).attach(wire);
    };
  }

  private known({ instance }: Hello): Member | undefined {
    return [...this.members.values()].find(({ hello }) => hello?.instance === instance);
  }

  private memberFor(hello: Hello): Member {
    const known = this.known(hello);
    if (known) return known;
    // Several generators on one machine have one host name.
    let { name } = hello;
    for (let number = 2; this.members.has(name); number++) name = `${hello.name}-${number}`;
    const member = new Member(name, hello, this.clock, this.startup.note);
    this.members.set(name, member);
    this.startup.note(`Generator ${name} joined, ${this.members.size} of ${this.size}.`);
    return member;
  }

  private refusalOf(hello: Hello, from: string): { cause: string; isUsage: boolean } | undefined {
    const { terms, expected, isLoopbackOnly } = this.invitation;
    const known = this.known(hello);
    if (known && !known.problem) return undefined;
    if (known || hello.isReturning) return { cause: "The run has gone on without it.", isUsage: false };
    const isNamed = typeof expected !== "number";
    const cause =
      mismatch(terms, hello.terms) ??
      [
        isLoopbackOnly &&
          !LOOPBACK.test(from) &&
          "The scenario starts its own Kafka, which only the machine of measure can reach. Set kafka.brokers.",
        isNamed && !expected.includes(hello.name) && "Its name is not among --generators. Give it one with --name.",
        isNamed && this.members.get(hello.name)?.hello && "Another generator has that name. Give it one with --name.",
        !this.isOpen && "The run has begun without it. Start it sooner, or raise ready.limit.",
        this.members.size === this.size && `The run has its ${plural(this.size, "generator")}. Raise --generators.`,
      ].find((each) => typeof each === "string");
    return cause === undefined ? undefined : { cause, isUsage: true };
  }

  /** Whoever is refused may keep trying. */
  private sayOnce(text: string): void {
    if (this.said.has(text) || this.said.size > 2 * this.size + 64) return;
    this.said.add(text);
    this.startup.note(text);
  }
}
