import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "dot-properties";
import getPort from "get-port";
import { Failure } from "../failure/failure.js";
import { Cluster } from "../kafka/cluster.js";
import type { Access } from "../kafka/link.js";
import type { JavaRuntime } from "../record/setup.js";
import type { OwnKafka } from "../scenario/plan-kafka.js";
import { resolveJars, type Startup } from "./jars.js";
import { findJava } from "./java.js";
import { runToEnd, type Service, startService } from "./service.js";

const LOOPBACK = "127.0.0.1";
const START_LIMIT_MS = 120_000;
const LOGGING = "org.apache.logging.log4j:log4j-slf4j-impl:2.25.5";

/** Kafka's own start script's choices. A fixed heap never pauses to grow. */
const JVM_OPTIONS = ["-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-XX:+ExitOnOutOfMemoryError"];

export interface Broker extends AsyncDisposable {
  access: Access;
  java: JavaRuntime;
  service: Service;
}

/** One KRaft node on free loopback ports, with its data in `dir`. */
export async function startBroker(
  spec: Pick<OwnKafka, "version" | "config">,
  dir: string,
  startup: Startup,
): Promise<Broker> {
  const java = await findJava();
  if (java.major < 17) {
    throw new Failure(
      "broken",
      `Kafka needs Java 17 or later, and this is ${java.runtime.version}.\n` +
        "Point JAVA_HOME at a newer JDK. The pipeline can keep the old one, through pipeline.java.",
    );
  }
  const jars = await resolveJars(
    `Kafka ${spec.version}`,
    [`org.apache.kafka:kafka_2.13:${spec.version}`, LOGGING],
    startup,
  );
  startup.note(`Starting Kafka ${spec.version}.`);
  const [port, controllerPort] = [await getPort({ host: LOOPBACK }), await getPort({ host: LOOPBACK })];
  const configPath = join(dir, "server.properties");
  writeFileSync(
    configPath,
    stringify({ ...settingsFor(port, controllerPort, dir), ...spec.config }, { lineWidth: null }),
  );

  const logPath = join(dir, "broker.log");
  const jvm = [
    java.program,
    `-Djava.io.tmpdir=${dir}`,
    "-XX:-UsePerfData",
    "-Dlog4j2.level=WARN",
    "-cp",
    join(jars, "*"),
  ];
  const clusterId = `c${randomBytes(15).toString("base64url")}A`;
  const format = ["-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format", "-t", clusterId, "-c", configPath];
  const remedy = "Check kafka.version and kafka.config.";
  await runToEnd({ command: [...jvm, ...format], cwd: dir, logPath }, startup.signal, "Kafka would not start", remedy);

  const service = await startService({
    command: [...jvm, ...JVM_OPTIONS, "kafka.Kafka", configPath],
    cwd: dir,
    logPath,
  });
  const access = { brokers: [{ host: LOOPBACK, port }] };
  try {
    await untilServing(service, access, startup.signal, remedy);
  } catch (error) {
    await service[Symbol.asyncDispose]();
    throw error;
  }
  return { access, java: java.runtime, service, [Symbol.asyncDispose]: () => service[Symbol.asyncDispose]() };
}

function settingsFor(port: number, controllerPort: number, dir: string): Record<string, string> {
  return {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.quorum.voters": `1@${LOOPBACK}:${controllerPort}`,
    "controller.listener.names": "CONTROLLER",
    listeners: `PLAINTEXT://${LOOPBACK}:${port},CONTROLLER://${LOOPBACK}:${controllerPort}`,
    "advertised.listeners": `PLAINTEXT://${LOOPBACK}:${port}`,
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
    "log.dirs": join(dir, "data"),
    // A pipeline that writes to the wrong topic then says so in its log.
    "auto.create.topics.enable": "false",
    "offsets.topic.replication.factor": "1",
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "transaction.state.log.num.partitions": "1",
    "group.initial.rebalance.delay.ms": "0",
    // Space is given back promptly, so that the topic's size limit bounds the disk.
    "log.retention.check.interval.ms": "2000",
    "log.initial.task.delay.ms": "2000",
    "log.segment.delete.delay.ms": "1000",
  };
}

async function untilServing(service: Service, access: Access, signal: AbortSignal, remedy: string): Promise<void> {
  let outcome: string | undefined;
  service.onCrash(({ description }) => {
    outcome = description;
  });
  using cluster = new Cluster(access);
  for (const deadline = performance.now() + START_LIMIT_MS; !outcome; await sleep(50)) {
    signal.throwIfAborted();
    if ((await cluster.brokers().catch(() => [])).length > 0) return;
    if (performance.now() > deadline) outcome = `was not serving after ${START_LIMIT_MS / 1000} s`;
  }
  throw new Failure("broken", `Kafka would not start: it ${outcome}.${service.log.quote()}\n${remedy}`);
}
