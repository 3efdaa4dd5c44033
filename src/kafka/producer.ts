import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../clock/clock.js";
import { Failure } from "../failure/failure.js";
import { type Address, formatAddress } from "./access.js";
import type { Cluster } from "./cluster.js";
import { BrokerError, notAllowed, TOPIC_AUTHORIZATION_FAILED } from "./errors.js";
import type { Link } from "./link.js";
import { decodeProduce, encodeProduce, produceBytes, requestProducerId } from "./produce.js";
import type { ProduceBatch } from "./produce-batch.js";
import type { ProduceQueue, ProducerSettings } from "./produce-queue.js";

const REQUEST_BYTES = 1024 * 1024;
const RETRY_MS = 25;

const DUPLICATE_SEQUENCE = 46;
const CLUSTER_AUTHORIZATION_FAILED = 31;
/** A leader that has moved or lacks replicas, a time-out, and a batch that overtook one of those. */
const MAY_PASS = new Set([3, 5, 6, 7, 9, 13, 19, 20, 45, 56, 74, 75]);

interface Route {
  /** Absent while connecting or broken. */
  link?: Link;
  inFlight: number;
  spare: Buffer[];
}

interface Sent {
  partition: number;
  batch: ProduceBatch;
  wire: Buffer;
}

/** Moves a queue's batches to their leaders, again and again until they are acknowledged. */
export class Producer {
  /** Why the last attempt failed, if it did. */
  trouble: unknown;
  private readonly routes = new Map<string, Route>();
  /** A partition has none while its leader is in doubt. */
  private readonly routeOf = new Map<number, Route>();
  private isRouting = false;

  constructor(
    private readonly topic: string,
    private readonly queue: ProduceQueue,
    private readonly settings: ProducerSettings,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
    private readonly onFailure: (failure: Failure) => void,
  ) {
    void this.findRoutes();
  }

  /** Sends what may go now, and returns when the next batch may: 0 if one is only waiting for its broker. */
  send(nowUs: number): number {
    const { queue } = this;
    let nextUs = Number.POSITIVE_INFINITY;
    const requests = new Map<Route, { sent: Sent[]; bytes: number }>();
    for (const partition of [...queue.waiting]) {
      const route = this.routeOf.get(partition);
      const request = route && (requests.get(route) ?? { sent: [], bytes: 0 });
      const isOpen = route?.link && request && route.inFlight < this.settings.inFlight && request.bytes < REQUEST_BYTES;
      if (isOpen && queue.dueUs(partition) <= nowUs) {
        const batch = queue.take(partition);
        request.sent.push({ partition, batch, wire: batch.wire! });
        request.bytes += batch.wire!.length;
        requests.set(route, request);
        // To the back, so that a busy partition cannot starve the others.
        if (queue.waiting.delete(partition)) queue.waiting.add(partition);
      }
      if (queue.waiting.has(partition)) nextUs = Math.min(nextUs, queue.dueUs(partition));
    }
    for (const [route, { sent }] of requests) void this.request(route, route.link!, sent);
    return requests.size > 0 && nextUs <= nowUs ? this.send(nowUs) : nextUs;
  }

  private async request(route: Route, link: Link, sent: Sent[]): Promise<void> {
    const { topic, queue } = this;
    const { acks } = this.settings;
    const bytes = produceBytes(topic, sent);
    const spare = route.spare.pop();
    const buffer = spare && spare.length >= bytes ? spare : Buffer.allocUnsafeSlow(bytes * 2);
    const frame = encodeProduce(buffer.subarray(0, bytes), topic, acks, sent);
    route.inFlight++;
    try {
      const answer = acks === 0 ? await link.post(frame) : await link.exchange(frame, decodeProduce);
      if (answer?.throttleMs) throw throttled();
      route.spare.push(buffer);
      this.trouble = undefined;
      for (const { partition, batch } of sent) {
        const code = answer?.errors.get(partition) ?? 0;
        if (code === 0 || code === DUPLICATE_SEQUENCE) queue.acknowledge(partition, batch);
        else if (MAY_PASS.has(code)) this.retry(partition, batch, new BrokerError(code));
        else this.onFailure(refusal(topic, code));
      }
    } catch (error) {
      if (error instanceof Failure) return this.onFailure(error);
      if (route.link === link) route.link = undefined;
      link[Symbol.dispose]();
      for (const { partition, batch } of sent) this.retry(partition, batch, error);
    }
    route.inFlight--;
    if (queue.waiting.size > 0) this.send(this.clock());
  }

  private retry(partition: number, batch: ProduceBatch, error: unknown): void {
    this.trouble = error;
    this.queue.retry(partition, batch);
    this.routeOf.delete(partition);
    void this.findRoutes();
  }

  private async findRoutes(): Promise<void> {
    if (this.isRouting) return;
    this.isRouting = true;
    for (let isWhole = false; !isWhole;) {
      await sleep(RETRY_MS);
      try {
        const { partitions } = await this.cluster.describe(this.topic);
        const leaders = new Set(partitions.flatMap(({ leader }) => leader ?? []));
        await Promise.all([...leaders].map((leader) => this.open(leader)));
        for (const { partition, leader } of partitions) {
          const route = leader && this.routes.get(formatAddress(leader));
          if (!route?.link) continue;
          // As in Kafka's own producer, only acks=all is idempotent.
          if (this.settings.acks === -1) this.queue.identity ??= await requestProducerId(route.link);
          this.routeOf.set(partition, route);
        }
        isWhole = partitions.every(({ partition }) => this.routeOf.get(partition)?.link);
      } catch (error) {
        if (error instanceof Failure) return this.onFailure(error);
        if (error instanceof BrokerError && error.code === CLUSTER_AUTHORIZATION_FAILED) {
          const older = "Before Kafka 2.8, acks=all takes IdempotentWrite on the cluster too; acks=1 does not.";
          return this.onFailure(new Failure("broken", `${notAllowed(this.topic, "Write").message}\n${older}`));
        }
        this.trouble = error;
      }
      this.send(this.clock());
    }
    this.isRouting = false;
  }

  private async open(address: Address): Promise<void> {
    const key = formatAddress(address);
    const route = this.routes.get(key) ?? { inFlight: 0, spare: [] };
    this.routes.set(key, route);
    if (route.link) return;
    try {
      route.link = await this.cluster.connect(address);
    } catch (error) {
      if (error instanceof Failure) throw error;
      this.trouble = error;
    }
  }
}

/** Our own wait for a quota would pass for the pipeline's latency. */
function throttled(): Failure {
  return new Failure(
    "broken",
    "The cluster's quota throttles Tailmark's producer, so the load was stopped.\n" +
      "Lower the rate, or ask for a higher producer_byte_rate or request_percentage.",
  );
}

function refusal(topic: string, code: number): Failure {
  if (code === TOPIC_AUTHORIZATION_FAILED) return notAllowed(topic, "Write");
  return new Failure(
    "broken",
    `Kafka refused a batch for "${topic}": ${new BrokerError(code).message}.\n` +
      "Check load.lineBytes and load.producer against the topic's settings.",
  );
}
