import { type Distribution, rankOf } from "../record/distribution.js";
import type { Phase } from "../record/setup.js";
import type { PhaseStages, Quartiles, Stage, StageName, Stages } from "../record/stages.js";
import { formatMs, plural } from "../record/units.js";
import type { Books } from "./books.js";
import { recurrenceUs } from "./silences.js";
import { INSTANTS, type Instant, StageTally } from "./stage-tally.js";

/** What cannot be told from the records themselves. */
export interface Witnesses {
  /** When a record gets its timestamp. A shipper may set it at any time before it sends. */
  stamp: "creation" | "send" | "unknown";
  /** Absent for a shipper that has no header for the time of reading. */
  header?: { isReadTime: true } | { isReadTime: false; cause: string };
  /** Whether each runs on this machine. */
  sharesClock: { shipper: boolean; broker: boolean };
}

/** `sent` is a stamp that is known to be the hand-over to the producer. */
type Border = "created" | "sent" | Instant | "arrived";

const NAMES: Partial<Record<`${Border} ${Border}`, StageName>> = {
  "created read": "reading",
  "created sent": "shipper",
  "created stamped": "shipper",
  "created appended": "shipper and producing",
  "read sent": "channel",
  "read appended": "channel and producing",
  "read arrived": "channel, producing and delivery",
  "sent appended": "producing",
  "sent arrived": "producing and delivery",
  "stamped appended": "queueing and producing",
  "stamped arrived": "queueing, producing and delivery",
  "appended arrived": "delivery",
};

const SUBJECTS = { read: "The header's time", stamped: "The records' timestamp", appended: "The append time" };
const HALF_TICK_US = 500;
/** An instant is used if it is right to within this, or a tenth of typical latency. */
const TOLERANCE_US = 2000;

/** Splits latency at each instant that every measured line has, on a clock that can be shown to agree with ours. */
export function stagesOf(books: Books, phases: readonly Phase[], witnesses: Witnesses): Stages | undefined {
  const total = books.passages
    .filter((_, index) => !phases[index]!.warmup)
    .reduce((sum, { stages }) => sum.add(stages), new StageTally());
  if (total.lines === 0) return undefined;
  const { errorsUs, doubts } = examine(total, witnesses);
  const { stamp, header } = witnesses;
  const borders: Border[] = [stamp === "creation" ? "sent" : "created"];
  if (header?.isReadTime && !doubts.read) borders.push("read");
  // Of a stamp that the shipper chose, it is not even known that it follows the reading.
  if (!doubts.stamped && stamp === "send") borders.push("sent");
  else if (!doubts.stamped && stamp === "unknown" && borders.length === 1) borders.push("stamped");
  if (!doubts.appended) borders.push("appended");
  borders.push("arrived");

  const used = borders.slice(1, -1).map(instantOf) as Instant[];
  const end = doubts.appended ? "arrived" : "appended";
  const phaseStages = ({ name }: Phase, index: number): PhaseStages => {
    const { stages, batches, silences } = books.passages[index]!;
    const { first, last } = batches.until[end];
    const { gaps } = silences;
    const isWhole = stages.lines > 0 && used.every((instant) => stages.margins[instant].absent === 0);
    return {
      name,
      stages: isWhole ? split(stages, borders) : [],
      ...((used.includes("stamped") || stamp === "creation") &&
        first.count > 0 && {
          batches: {
            meanLines: Number((batches.lines / first.count).toFixed(1)),
            firstWaitMs: quartilesOf(first),
            lastWaitMs: quartilesOf(last),
          },
        }),
      ...(gaps.count > 0 && { silenceMs: { ...quartilesOf(gaps), every: toMs(recurrenceUs(gaps)) } }),
    };
  };
  return {
    total: split(total, borders),
    phases: phases.map(phaseStages),
    withinMs: toMs(Math.max(HALF_TICK_US, ...used.map((instant) => errorsUs[instant]))),
    missing: missingOf(doubts, witnesses),
  };
}

type Doubts = Partial<Record<Instant, string>>;

/**
 * An instant lies between a line's creation and its arrival. So the least margin on either side bounds how far
 * another machine's clock can be out, and on our own clock only a negative margin shows anything wrong.
 */
function examine(total: StageTally, witnesses: Witnesses): { errorsUs: Record<Instant, number>; doubts: Doubts } {
  const { sharesClock } = witnesses;
  const toleranceUs = Math.max(TOLERANCE_US, total.between(0.4, 0.6).arrived / 10);
  const errorsUs = { read: 0, stamped: 0, appended: 0 };
  const doubts: Doubts = {};
  for (const instant of INSTANTS) {
    const { absent, afterCreationUs, beforeArrivalUs } = total.margins[instant];
    const isOurs = sharesClock[instant === "appended" ? "broker" : "shipper"];
    // A stamp on our clock is a closer witness than the creation.
    const hasStamp = instant === "appended" && sharesClock.shipper && !doubts.stamped;
    const afterUs = hasStamp ? Math.min(afterCreationUs, Math.abs(total.leastProducingUs)) : afterCreationUs;
    const impossibleUs = Math.max(0, -afterUs, -beforeArrivalUs);
    errorsUs[instant] = isOurs ? impossibleUs : Math.max(Math.abs(afterUs), Math.abs(beforeArrivalUs)) + HALF_TICK_US;
    const subject = SUBJECTS[instant];
    if (absent > 0) {
      const remedy = instant === "appended" ? " Set message.timestamp.type=LogAppendTime on the topic." : "";
      doubts[instant] =
        `${subject} is absent from ${absent < total.lines ? plural(absent, "line") : "every line"}.${remedy}`;
    } else if (impossibleUs > toleranceUs) {
      const when = afterUs < beforeArrivalUs ? "before the line was created" : "after the line arrived";
      const other = instant === "appended" ? "" : ", or the shipper sets a time of its own";
      doubts[instant] = `${subject} was up to ${formatMs(impossibleUs / 1000)} ms ${when}: its clock is out${other}.`;
    } else if (errorsUs[instant] > toleranceUs) {
      const error = formatMs(errorsUs[instant] / 1000);
      doubts[instant] = `${subject} may be from another machine's clock, which could be up to ${error} ms out.`;
    }
  }
  return { errorsUs, doubts };
}

function missingOf(doubts: Doubts, { stamp, header }: Witnesses): Stages["missing"] {
  const unknown = "The shipper may stamp a record before it hands it to its producer.";
  const causes: [StageName, string | undefined][] = [
    ["reading", header && (header.isReadTime ? doubts.read : header.cause)],
    ["shipper", stamp === "creation" ? undefined : doubts.stamped],
    ["producing", stamp === "unknown" && !doubts.stamped ? unknown : undefined],
    ["delivery", doubts.appended],
  ];
  return causes.flatMap(([stage, cause]) => (cause ? { stage, cause } : []));
}

function instantOf(border: Border): Instant | "arrived" {
  return border === "sent" || border === "created" ? "stamped" : border;
}

function split(tally: StageTally, borders: Border[]): Stage[] {
  const names = borders.slice(1).map((border, index) => NAMES[`${borders[index]!} ${border}`]);
  const durationsMs = (from: number, to: number): number[] => {
    const offsets = tally.between(from, to);
    let doneUs = 0;
    return borders.slice(1).map((border) => {
      // Rounding to milliseconds can put a border just before the last one.
      const untilUs = Math.min(offsets.arrived, Math.max(doneUs, offsets[instantOf(border)]));
      const durationMs = toMs(untilUs - doneUs);
      doneUs = untilUs;
      return durationMs;
    });
  };
  const [typical, slowest, all] = [durationsMs(0.4, 0.6), durationsMs(0.99, 1), durationsMs(0, 1)];
  return names.flatMap((name, at) =>
    name ? { name, typicalMs: typical[at]!, slowestMs: slowest[at]!, meanMs: all[at]! } : [],
  );
}

function quartilesOf(distribution: Distribution): Quartiles {
  const at = (quantile: number): number => toMs(distribution.atRank(rankOf(quantile, distribution.count)));
  return { p25: at(0.25), p50: at(0.5), p75: at(0.75) };
}

function toMs(valueUs: number): number {
  return Math.round(valueUs) / 1000;
}
