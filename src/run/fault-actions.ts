import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host/host.js";
import { formatAddress } from "../kafka/access.js";
import { Cluster } from "../kafka/cluster.js";
import { reassign } from "../kafka/reassign.js";
import { plural } from "../record/units.js";
import type { FaultAction } from "../scenario/plan-faults.js";
import { fill } from "../scenario/templates.js";
import { disrupt, restore } from "../stack/disrupt.js";
import { runToEnd } from "../stack/run-to-end.js";
import { createScratch } from "../stack/scratch.js";
import { onHarnessDeath } from "../stack/watchdog.js";
import type { Rig } from "./rig.js";

const COMMAND_LIMIT_MS = 5 * 60_000;
const RETURN_LIMIT_MS = 5 * 60_000;
const LOOK_MS = 100;

/** What faults act on. */
export interface Targets {
  rig: Rig;
  host: Host;
  topic: string;
  /** Aborts when the whole run is ending, so that what is down need not be started again. */
  signal: AbortSignal;
}

export interface Action {
  /** Returns anything that the user should know of how it went. `ending` aborts when the repeat no longer needs it. */
  apply(ending: AbortSignal): Promise<string | undefined>;
  /** Called once after `apply`, whether or not that succeeded. */
  undo(): Promise<void>;
}

type Of<Kind> = Extract<FaultAction, { kind: Kind }>;

export function actionOf(action: FaultAction, targets: Targets): Action {
  if (action.kind === "pipeline") return onPipeline(action, targets);
  if (action.kind === "broker") return onBroker(action, targets);
  if (action.kind === "command") return byCommand(action, targets);
  const { rig, topic } = targets;
  return {
    async apply(ending) {
      using cluster = new Cluster(rig.access);
      await reassign(cluster, topic, rig.nodes.length, ending);
      return undefined;
    },
    // The new places are as good as the old.
    async undo() {},
  };
}

/** Polls until `isBack`. Throws with `problem` if that takes too long. */
export async function untilBack(isBack: () => Promise<boolean>, problem: string, signal: AbortSignal): Promise<void> {
  const deadlineMs = performance.now() + RETURN_LIMIT_MS;
  while (!signal.aborted && !(await isBack())) {
    if (performance.now() > deadlineMs) throw new Error(`${problem} ${RETURN_LIMIT_MS / 60_000} minutes later.`);
    await sleep(LOOK_MS);
  }
}

function onPipeline({ how, processes }: Of<"pipeline">, { host, signal }: Targets): Action {
  let isApplied = false;
  return {
    async apply() {
      const detail = await host.disrupt(processes, how);
      isApplied = true;
      return detail;
    },
    async undo() {
      if (isApplied && (how === "pause" || !signal.aborted)) await host.restore(processes, how);
    },
  };
}

function onBroker({ how, node }: Of<"broker">, { rig, topic, signal }: Targets): Action {
  let struck: Rig["nodes"][number] | undefined;
  return {
    async apply() {
      const { id, detail } = node || rig.nodes.length === 1 ? { id: node ?? 1 } : await leaderOf(rig, topic);
      const chosen = rig.nodes.find((each) => each.id === id)!;
      const forced = await disrupt([chosen.service], how);
      struck = chosen;
      return [detail, forced].filter(Boolean).join(" ") || undefined;
    },
    async undo() {
      if (!struck || (how !== "pause" && signal.aborted)) return;
      const { id, service } = struck;
      await restore([service], how);
      // Only the node itself is asked: the others may not have noticed that it was gone.
      const address = rig.access.brokers[rig.nodes.indexOf(struck)]!;
      const isInStep = async (): Promise<boolean> => {
        using cluster = new Cluster({ brokers: [address] });
        const layout = await cluster.describe(topic).catch(() => undefined);
        return (
          layout?.partitions.every((each) => !each.replicaIds.includes(id) || each.inSyncIds.includes(id)) ?? false
        );
      };
      await untilBack(isInStep, `Broker ${id} was not serving`, signal);
    },
  };
}

async function leaderOf(rig: Rig, topic: string): Promise<{ id: number; detail?: string }> {
  // A new connection, since the rig's own may be to a broker that an earlier fault has paused.
  using cluster = new Cluster(rig.access);
  const { partitions } = await cluster.describe(topic);
  const [busiest] = rig.nodes
    .map(({ id }) => ({ id, led: partitions.filter(({ leaderId }) => leaderId === id).length }))
    .sort((a, b) => b.led - a.led);
  const { id, led } = busiest!;
  if (led === 0) throw new Error("No partition had a leader. Leave more time after the fault before it.");
  return { id, detail: `It struck broker ${id}, which led ${led} of ${plural(partitions.length, "partition")}.` };
}

function byCommand({ run, undo, cwd }: Of<"command">, { rig, topic }: Targets): Action {
  const values = { brokers: rig.access.brokers.map(formatAddress).join(","), topic };
  const render = (words: string[]): string[] => words.map((word) => fill(word, values));
  const execute = async (words: string[], signal: AbortSignal): Promise<undefined> => {
    await using scratch = createScratch();
    const launch = { command: render(words), cwd, logPath: join(scratch.dir, "output.log") };
    await runToEnd(launch, { signal, limitMs: COMMAND_LIMIT_MS, failed: `"${words[0]}" failed` });
  };
  let watchdog: Disposable | undefined;
  return {
    apply(ending) {
      // After a second, by when `run` has been killed too.
      watchdog = undo && onHarnessDeath(["/bin/sh", "-c", 'cd "$0" && exec "$@"', cwd, ...render(undo)], 1);
      return execute(run, ending);
    },
    // A command that failed may have done half of its work.
    async undo() {
      using _watchdog = watchdog;
      if (undo) await execute(undo, new AbortController().signal);
    },
  };
}
