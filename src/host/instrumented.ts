import { basename, join } from "node:path";
import { messageOf } from "../failure/failure.js";
import { GcLog } from "../probes/gc-log.js";
import { pipelineJmxProbe } from "../probes/jmx.js";
import { missingProbe, type Probe } from "../probes/probe.js";
import { StackSampler } from "../probes/stacks.js";
import type { ProcessSetup } from "../record/setup.js";
import type { ProcessSpec } from "../scenario/plan-pipeline.js";
import type { Startup } from "../stack/jars.js";
import { findJava, majorOf } from "../stack/java.js";
import { type Agent, gcLogging, installAgent } from "../stack/jvm-probes.js";
import { type Launch, quoteOptions } from "../stack/launch.js";
import type { Service } from "../stack/service.js";

export interface Instrumented {
  launch: Launch;
  agent?: Agent;
  sampler?: StackSampler;
  /** `instance` names the process in a pipeline of several. */
  probes(service: Service, instance?: string): Probe[];
}

/**
 * Gives a process's JVM a GC log and an agent. Only the launch changes, so the recorded setup is the user's own.
 * A script may start any JVM, so what reaches one through the environment must be safe on all: JDK 8 would not start
 * with `-Xlog`, but never reads JDK_JAVA_OPTIONS. A program that nothing says is a JVM gets that variable alone.
 */
export async function instrument(
  spec: ProcessSpec,
  { java }: ProcessSetup,
  launch: Launch,
  workDir: string,
  startup: Startup,
): Promise<Instrumented> {
  const { name, jvm, inputThreads } = spec;
  const dir = join(workDir, ".probes");
  const jmxName = `JMX metrics of ${name}`;
  const isNamedJava = spec.command[0] === "{{java}}";
  const isJvm = jvm !== undefined || basename(launch.command[0] ?? "") === "java";
  let gc: ReturnType<typeof gcLogging>;
  try {
    gc = gcLogging(dir);
  } catch (error) {
    return { launch, probes: () => (isJvm ? [missingProbe(`GC log and ${jmxName}`, messageOf(error))] : []) };
  }
  const agent = isJvm ? await installAgent(dir, startup).catch(messageOf) : undefined;
  const installed = typeof agent === "object" ? agent : undefined;
  const agentOptions = installed ? [installed.option] : [];
  const expected =
    java ??
    (isJvm && !launch.container
      ? await findJava().then(
          ({ runtime }) => runtime,
          () => {},
        )
      : undefined);
  const isOld = expected ? majorOf(expected) < 9 : false;

  const forAll = [...agentOptions, ...(isOld ? gc.old.slice(0, 1) : [])];
  const prefixes = {
    ...(!isOld && { JDK_JAVA_OPTIONS: quoteOptions([gc.unified]) }),
    ...(forAll.length > 0 && { JAVA_TOOL_OPTIONS: quoteOptions(forAll) }),
  };
  const command = launch.command.toSpliced(1, 0, ...agentOptions, ...(isOld ? gc.old : [gc.unified]));
  return {
    launch: isNamedJava ? { ...launch, command } : { ...launch, envPrefixes: prefixes },
    agent: installed,
    sampler:
      installed && inputThreads ? new StackSampler(name, installed.connect(), new RegExp(inputThreads)) : undefined,
    probes(service, instance) {
      const log = new GcLog(gc.path, { process: name, instance, isExpected: () => isJvm || Boolean(service.java()) });
      if (typeof agent === "string") return [log, missingProbe(jmxName, agent)];
      return agent ? [log, pipelineJmxProbe(jmxName, agent.connect(), instance)] : [log];
    },
  };
}
