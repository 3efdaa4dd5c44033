import type { RepeatRecord, ThresholdResult } from "../record/run-record.js";
import type { WindowResult, WindowThreshold } from "../record/threshold.js";
import { formatDuration, formatMs, plural } from "../record/units.js";

const WORST_FIRST = ["fail", "inconclusive", "pass"];

/** Each repeat judged its own windows as it went, and the worst of them speaks for the run. */
export function judgeWindows(
  { text }: WindowThreshold,
  repeats: RepeatRecord[],
): ThresholdResult & { reason?: string } {
  const rank = ({ verdict }: WindowResult): number => WORST_FIRST.indexOf(verdict);
  const worstOf = ({ worstMs }: WindowResult): number => worstMs ?? Number.MAX_VALUE;
  const [result] = repeats
    .flatMap(({ windows = [] }) => windows.filter((each) => each.text === text))
    .sort((a, b) => rank(a) - rank(b) || worstOf(b) - worstOf(a));
  if (!result?.windows) {
    return { text, verdict: "inconclusive", actual: "no lines", reason: `"${text}" had no window to judge.` };
  }
  const { verdict, windows, limitMs, worstMs, breach, isTooShort } = result;
  const limit = `${formatMs(limitMs)} ms`;
  const worst = worstMs === null ? "had lines that had not come by then" : `measured ${formatMs(worstMs)} ms`;
  const above = breach && `above ${limit} for ${formatDuration(breach.forMs)} from ${formatDuration(breach.atMs)}`;
  const reasons = {
    pass: undefined,
    fail: `"${text}": it was ${above}, and the worst window ${worst}.`,
    inconclusive: isTooShort
      ? `"${text}" could not be judged: the run ended after ${plural(windows, "window")}. Let it run longer.`
      : `"${text}" is too close to call: allowing for the harness's own delay, it may have been ${above}. ` +
        "Stop other work on this machine, or leave the threshold more room.",
  };
  const actual = above ? `${verdict === "inconclusive" ? "maybe " : ""}${above}` : `at most ${formatMs(worstMs)} ms`;
  return { text, verdict, actual, reason: reasons[verdict] };
}
