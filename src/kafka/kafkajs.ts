/**
 * The only file that reaches below kafkajs's public API. Its consumer needs a group and makes an object of every
 * record, so we take its connection, SASL and the encoding of the rare requests, and no more. The version is pinned,
 * and test/real/kafka-wire.test.ts holds it to this contract.
 */
import { createRequire } from "node:module";
import type { Socket } from "node:net";

const require = createRequire(import.meta.url);

interface Call {
  request: unknown;
  response: { decode(payload: Buffer): Promise<unknown>; parse(decoded: unknown): Promise<unknown> };
}

export interface Connection {
  connect(): Promise<unknown>;
  disconnect(): Promise<unknown>;
  send(call: Call): Promise<unknown>;
  setVersions(versions: Record<number, { minVersion: number; maxVersion: number }>): void;
  setSupportAuthenticationProtocol(supported: boolean): void;
  isAuthenticated(): boolean;
  authenticate(): Promise<void>;
  requestQueue: { scheduleCheckPendingRequests(): void };
}

/** Each API that we call through kafkajs, at a version that brokers from 2.1 to 4.x all speak. */
export interface Apis {
  apiVersions: {
    request: Record<string, never>;
    response: { apiVersions: { apiKey: number; minVersion: number; maxVersion: number }[] };
  };
  metadata: {
    request: { topics: string[]; allowAutoTopicCreation: false };
    response: {
      brokers: { nodeId: number; host: string; port: number }[];
      topicMetadata: {
        topicErrorCode: number;
        partitionMetadata: { partitionId: number; leader: number; replicas: number[]; isr: number[] }[];
      }[];
    };
  };
  listOffsets: {
    request: { topics: { topic: string; partitions: { partition: number; timestamp: number }[] }[] };
    response: { responses: { partitions: { partition: number; errorCode: number; offset: string }[] }[] };
  };
  createTopics: {
    request: {
      topics: {
        topic: string;
        numPartitions: number;
        replicationFactor: number;
        configEntries: { name: string; value: string }[];
      }[];
      timeout: number;
    };
    response: { topicErrors: { errorCode: number; errorMessage: string | null }[] };
  };
  deleteTopics: {
    request: { topics: string[]; timeout: number };
    response: { topicErrors: { errorCode: number }[] };
  };
}

const VERSIONS: Record<keyof Apis, number> = {
  apiVersions: 0,
  metadata: 6,
  listOffsets: 3,
  createTopics: 3,
  deleteTopics: 1,
};

/** Error codes come back as data: kafkajs would throw away a whole response for one leaderless partition. */
export async function call<Api extends keyof Apis>(
  connection: Connection,
  api: Api,
  fields: Apis[Api]["request"],
): Promise<Apis[Api]["response"]> {
  const { request, response }: Call = require(`kafkajs/src/protocol/requests/${api}`).protocol({
    version: VERSIONS[api],
  })(fields);
  const parse = async (decoded: unknown): Promise<unknown> => decoded;
  // The broker enforces a throttle itself; kafkajs would also park the next request in its queue.
  const decode = async (payload: Buffer): Promise<unknown> => ({
    ...((await response.decode(payload)) as object),
    clientSideThrottleTime: 0,
  });
  return (await connection.send({ request, response: { decode, parse } })) as Apis[Api]["response"];
}

export function createConnection(host: string, port: number, connect: (onConnect: () => void) => Socket): Connection {
  const { createLogger, LEVELS } = require("kafkajs/src/loggers");
  const KafkaJsConnection = require("kafkajs/src/network/connection");
  const connection: Connection = new KafkaJsConnection({
    host,
    port,
    clientId: "tailmark",
    logger: createLogger({ level: LEVELS.NOTHING, logCreator: () => () => {} }),
    socketFactory: ({ onConnect }: { onConnect: () => void }) => connect(onConnect),
    // The link times out by itself, with no timer running while all is well.
    connectionTimeout: 600_000,
    requestTimeout: 600_000,
    enforceRequestTimeout: false,
  });
  // Left alone, this re-arms a 1 ms timer for ever. It serves a queue that we never fill.
  connection.requestQueue.scheduleCheckPendingRequests = () => {};
  return connection;
}

/** Kafka's name for an error code, such as NOT_LEADER_FOR_PARTITION. */
export function errorName(code: number): string {
  const known: { code: number; type: string }[] = require("kafkajs/src/protocol/error").errorCodes;
  return known.find((error) => error.code === code)?.type ?? `error ${code}`;
}
