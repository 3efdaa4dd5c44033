import { figuresIn, TOTAL } from "../analysis/sides.js";
import { mean } from "../analysis/statistics.js";
import { Failure } from "../failure/failure.js";
import { metricNamed } from "../record/metric.js";
import type { RunRecord } from "../record/run-record.js";
import type { Threshold } from "../record/threshold.js";
import { formatMs } from "../record/units.js";
import type { Plan } from "../scenario/plan.js";
import { BASELINE } from "../scenario/thresholds.js";

/** Turns each multiple of the baseline into a limit. Without `runs`, it is left to the phase of that name. */
export function againstBaseline({ thresholds, workload }: Plan, runs: readonly RunRecord[] | undefined): Threshold[] {
  return thresholds.map((threshold) => {
    const { text, times, phase = TOTAL } = threshold;
    if (times?.toLowerCase() !== BASELINE) return threshold;
    if (!runs) {
      if (workload.phases.some(({ name }) => name === times)) return threshold;
      throw new Failure("usage", `"${text}" needs a baseline. Pass --baseline NAME, or call a phase "${BASELINE}".`);
    }
    const values = runs.flatMap((run) => metricNamed(threshold.metric)!.of(figuresIn(run, phase)!) ?? []);
    if (values.length === 0) throw new Failure("usage", `"${text}" needs a baseline in which some lines arrived.`);
    const limit = threshold.limit * mean(values);
    return { ...threshold, text: `${text} (${formatMs(limit)} ms)`, limit, times: undefined };
  });
}
