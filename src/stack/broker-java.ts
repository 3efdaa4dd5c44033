import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "dot-properties";
import { Failure } from "../failure/failure.js";
import { resolveJars, type Startup } from "./jars.js";
import { findJava, type Java } from "./java.js";
import type { Launch } from "./launch.js";
import { runToEnd } from "./run-to-end.js";

const LOGGING = "org.apache.logging.log4j:log4j-slf4j-impl:2.26.1";

/** The broker's pauses and compiling land in the pipeline's latency, so these keep both down. */
const JVM_OPTIONS = [
  ...["-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError"],
  // A pause is mostly a scan of roots. Held to a goal that it misses, G1 shrinks the nursery and pauses ten times as often.
  "-Xmn600m",
  // With less inlining the optimising compiler needs a third of the CPU, and requests cost the same.
  ...["-XX:MaxInlineLevel=4", "-XX:FreqInlineSize=60", "-XX:InlineSmallCode=600"],
];

const FORMAT_LIMIT_MS = 5 * 60_000;

export const START_REMEDY = "Check kafka.version and kafka.config.";

export interface JavaKafka {
  java: Java;
  jars: string;
}

export async function fetchKafka(version: string, startup: Startup): Promise<JavaKafka> {
  const java = await findJava();
  if (java.major < 17) {
    throw new Failure(
      "broken",
      `Kafka needs Java 17 or later, and this is ${java.runtime.version}.\n` +
        "Point JAVA_HOME at a newer JDK. The pipeline can keep the old one, through pipeline.java.",
    );
  }
  return {
    java,
    jars: await resolveJars(`Kafka ${version}`, [`org.apache.kafka:kafka_2.13:${version}`, LOGGING], startup),
  };
}

/** Formats a node's storage, and says how to start it: now, or again after a stop. `dir` is the node's alone. */
export async function formatNode(
  { java, jars }: JavaKafka,
  clusterId: string,
  settings: Record<string, string>,
  dir: string,
  signal: AbortSignal,
): Promise<Launch> {
  mkdirSync(dir, { recursive: true });
  const configPath = join(dir, "server.properties");
  // Kafka reads this file as Latin-1, and `stringify` escapes only what that lacks.
  writeFileSync(configPath, stringify(settings, { lineWidth: null }), { mode: 0o600, encoding: "latin1" });
  const jvm = [
    java.program,
    `-Djava.io.tmpdir=${dir}`,
    "-XX:-UsePerfData",
    "-Dlog4j2.level=WARN",
    "-cp",
    join(jars, "*"),
  ];
  const format = ["-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format", "-t", clusterId, "-c", configPath];
  const place = { cwd: dir, logPath: join(dir, "broker.log") };
  await runToEnd(
    { command: [...jvm, ...format], ...place },
    { signal, limitMs: FORMAT_LIMIT_MS, failed: "Kafka would not start", remedy: START_REMEDY },
  );
  return { command: [...jvm, ...JVM_OPTIONS, "kafka.Kafka", configPath], ...place };
}
