import { join } from "node:path";
import { formatDuration } from "../record/units.js";
import { measureRepeat } from "../run/repeat.js";
import type { Rig } from "../run/rig.js";
import { BUNDLED_DIR } from "../scenario/bundled.js";
import { loadPlan } from "../scenario/compile.js";
import type { Startup } from "../stack/jars.js";

/** On two cores a broker spends about this long compiling. Short work waits for only part of that. */
const WARMING = { share: 0.5, mostMs: 30_000 };

/** For a broker that will serve `expectedMs` of measurements, of which the first would else meet a slower one. */
export async function warmBroker(rig: Rig, expectedMs: number, startup: Startup): Promise<void> {
  const durationMs = Math.min(WARMING.mostMs, Math.ceil(WARMING.share * expectedMs));
  if (!rig.setup.started || durationMs === 0) return;
  startup.note(`Warming the broker up, for ${formatDuration(durationMs)}.`);
  const load = `load.phases=[{ rate: 10000, duration: ${durationMs}ms }]`;
  const partitions = `kafka.partitions=${rig.setup.partitions}`;
  const plan = loadPlan(join(BUNDLED_DIR, "kafka.yaml"), [load, partitions, "thresholds=", "drain.quiet=2s"]);
  // A topic that the scenario names is kept, and its pipeline may read it from the start.
  const aside = { ...rig, takeTopic: () => rig.takeTopic("spare") };
  await measureRepeat(plan, aside, startup, { prepared() {}, append() {}, async everySecond() {} });
  startup.signal.throwIfAborted();
}
