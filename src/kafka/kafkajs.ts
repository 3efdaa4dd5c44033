/**
 * The only file that reaches below kafkajs's public API. Its consumer needs a group and makes an object of every
 * record, so we take SCRAM and the encoding of the rare requests, and no more. The version is pinned, and the tests
 * against real brokers hold it to this contract.
 */
import { createRequire } from "node:module";
import type { PasswordLogin } from "./access.js";

const require = createRequire(import.meta.url);

/** Each API that we call through kafkajs, at a version that brokers from 2.2 to 4.x all speak. */
export interface Apis {
  apiVersions: {
    request: Record<string, never>;
    response: { apiVersions: { apiKey: number; minVersion: number; maxVersion: number }[] };
  };
  saslHandshake: {
    request: { mechanism: string };
    response: { errorCode: number; enabledMechanisms: string[] };
  };
  /** `authBytes` starts with its own length, both ways. */
  saslAuthenticate: {
    request: { authBytes: Buffer };
    response: { errorCode: number; errorMessage: string | null; authBytes: Buffer; sessionLifetimeMs: string };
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
  findCoordinator: {
    request: { groupId: string };
    response: { errorCode: number; coordinator: { host: string; port: number } };
  };
  offsetFetch: {
    request: { groupId: string; topics: { topic: string; partitions: { partition: number }[] }[] };
    response: { errorCode: number; responses: { partitions: { partition: number; offset: string }[] }[] };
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
  alterPartitionReassignments: {
    request: {
      topics: { topic: string; partitionAssignment: { partition: number; replicas: number[] }[] }[];
      timeout: number;
    };
    response: { errorCode: number; responses: { partitions: { errorCode: number }[] }[] };
  };
  deleteTopics: {
    request: { topics: string[]; timeout: number };
    response: { topicErrors: { errorCode: number }[] };
  };
}

const VERSIONS: Record<keyof Apis, number> = {
  apiVersions: 0,
  saslHandshake: 1,
  saslAuthenticate: 1,
  metadata: 6,
  listOffsets: 3,
  findCoordinator: 1,
  offsetFetch: 3,
  createTopics: 3,
  alterPartitionReassignments: 0,
  deleteTopics: 1,
};

export interface EncodedCall<Response> {
  apiKey: number;
  apiVersion: number;
  body: Buffer;
  /** Error codes come back as data: kafkajs's own `parse` would throw away a response for one leaderless partition. */
  decode(body: Buffer): Promise<Response>;
}

export async function encodeCall<Api extends keyof Apis>(
  api: Api,
  fields: Apis[Api]["request"],
): Promise<EncodedCall<Apis[Api]["response"]>> {
  const apiVersion = VERSIONS[api];
  const { protocol } = require(`kafkajs/src/protocol/requests/${api}`);
  const { request, response } = protocol({ version: apiVersion })(fields);
  const body: Buffer = (await request.encode()).buffer;
  // kafkajs writes an empty list as null, which asks for every topic of the cluster.
  if (api === "metadata" && body.readInt32BE(0) < 0) body.writeInt32BE(0, 0);
  return { apiKey: request.apiKey, apiVersion, body, decode: response.decode };
}

interface ScramStep {
  request: { encode(): Promise<Buffer> };
  response: { decode(bytes: Buffer): Promise<unknown>; parse(decoded: unknown): Promise<unknown> };
}

/** Proves the password, and checks that the broker knows it too. `say` takes and gives `authBytes`. */
export function scram(login: PasswordLogin, say: (authBytes: Buffer) => Promise<Buffer>): Promise<void> {
  const provider = require(`kafkajs/src/broker/saslAuthenticator/scram${login.mechanism.slice(-3)}`);
  const saslAuthenticate = async ({ request, response }: ScramStep): Promise<unknown> =>
    response.parse(await response.decode(await say(await request.encode())));
  return provider(login)({ logger: { debug() {}, error() {} }, saslAuthenticate }).authenticate();
}

/** Kafka's name for an error code, such as NOT_LEADER_FOR_PARTITION. */
export function errorName(code: number): string {
  const known: { code: number; type: string }[] = require("kafkajs/src/protocol/error").errorCodes;
  return known.find((error) => error.code === code)?.type ?? `error ${code}`;
}
