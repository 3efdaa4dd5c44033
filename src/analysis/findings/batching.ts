import { formatCount } from "../../record/units.js";
import { type Cause, ms, sentences } from "./cause.js";
import type { PhaseEvidence } from "./evidence.js";
import { producerAdvice, producerValues } from "./settings.js";

/** Without a setting to confirm it, a shorter wait could be a busy machine's. */
const LEAST_UNCONFIRMED_MS = 10;

export const batching: Cause = {
  id: "batching",
  inPhase(phase) {
    const { producing, passage, settings, roundTripMs } = phase;
    if (!producing || !passage?.batches) return undefined;
    const { meanLines, firstWaitMs: first, lastWaitMs: last } = passage.batches;
    const travelMs = (roundTripMs ?? 0) / 2;
    const lingers = producerValues(settings, "linger");
    const lingerMs = lingers.length > 0 ? Math.max(...lingers) : first.p50 - travelMs;
    // A batch that queues holds its last line as long as its first. One that lingers does not, unless it has but one.
    const isFilling = meanLines < 2 ? roundTripMs !== undefined : last.p50 - travelMs <= (first.p50 - travelMs) * 0.6;
    const isClockwork = first.p25 - 2 * travelMs >= LEAST_UNCONFIRMED_MS && first.p75 <= 1.3 * first.p25;
    if (!isFilling || (lingers.length === 0 && !isClockwork)) return undefined;
    const isVouched = producing.name.startsWith("producing");
    return {
      costMs: Math.min(lingerMs, first.p50 - travelMs, producing.meanMs - travelMs),
      summary: `The ${isVouched ? "producer" : "shipper"} waits to fill its batches`,
      evidence: sentences(
        `Lines spent ${ms(producing.meanMs)} in ${producing.name}.`,
        `A batch held ${meanLines < 10 ? meanLines : formatCount(meanLines)} lines on average:`,
        `its first waited ${ms(first.p50)} and its last ${ms(last.p50)}.`,
        lingers.length > 0 && `The producer lingers for up to ${formatCount(lingerMs)} ms.`,
        atOtherRate(phase),
      ),
      remedy: `${isVouched ? "Try" : "Shorten the shipper's flush interval, or try"}${producerAdvice(settings, { linger: 0 })}`,
    };
  },
};

/** Batches fill sooner under more load. */
function atOtherRate(phase: PhaseEvidence): string | undefined {
  const busiest = phase.producingByRate.at(-1);
  if (!busiest || busiest.perSecond < 2 * phase.figures.expectedPerSecond) return undefined;
  if (busiest.meanMs >= phase.producing!.meanMs) return undefined;
  return `At ${formatCount(busiest.perSecond)} lines/s the stage took only ${ms(busiest.meanMs)}.`;
}
