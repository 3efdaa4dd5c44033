import { dirname, join } from "node:path";
import { messageOf } from "../failure/failure.js";
import { GcLog } from "../probes/gc-log.js";
import { brokerJmxProbe } from "../probes/jmx.js";
import { missingProbe, type Probe } from "../probes/probe.js";
import type { NodePlace } from "./broker-settings.js";
import type { Startup } from "./jars.js";
import { gcLogging, installAgent } from "./jvm-probes.js";
import type { Launch } from "./launch.js";

/** A node's launch with our agent and GC log, and the way to read them: anew in each repeat. */
export async function instrumentNode(
  launch: Launch,
  { id, dataDir, controller }: NodePlace,
  startup: Startup,
): Promise<{ launch: Launch; probes(): Probe[] }> {
  const dir = join(dirname(dataDir), "probes");
  const name = `request times of broker ${id}`;
  const { container, command, env } = launch;
  const options: string[] = [];
  const makers: (() => Probe)[] = [];
  try {
    // An image's user could not write the log here, and its script splits KAFKA_OPTS at spaces.
    if (container && dir.includes(" ")) throw new Error("the path of TMPDIR has a space");
    if (!container) {
      const { path, unified } = gcLogging(dir);
      options.push(unified);
      makers.push(() => new GcLog(path, { process: `broker ${id}`, broker: true }));
    }
    const agent = await installAgent(dir, startup);
    options.push(agent.option);
    makers.push(() => brokerJmxProbe(name, agent.connect(), id, controller ? 2 : 1));
  } catch (error) {
    makers.push(() => missingProbe(name, messageOf(error)));
  }
  const probes = (): Probe[] => makers.map((make) => make());
  if (!container || options.length === 0)
    return { launch: { ...launch, command: command.toSpliced(1, 0, ...options) }, probes };
  const mounts = [...container.mounts, { source: dir, target: dir, mode: "ro" as const }];
  return {
    launch: { ...launch, container: { ...container, mounts }, env: { ...env, KAFKA_OPTS: options.join(" ") } },
    probes,
  };
}
