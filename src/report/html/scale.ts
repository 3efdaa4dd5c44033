import { scaleLinear, scaleLog } from "d3-scale";
import { formatCount, formatDuration } from "../../record/units.js";
import type { Axis } from "../document.js";

/** Every chart is drawn in a square of this size, which the browser stretches. Its text is HTML, and is not. */
export const SIZE = 1000;

const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 21_600, 43_200];
const DAY = 86_400;

export interface Scale {
  /** From 0 to `SIZE`. What lies outside, as a zero does on a log scale, goes to the edge. */
  place(value: number): number;
  ticks: { at: number; label: string }[];
  format(value: number): string;
}

/** To about three digits. */
export function formatNumber(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(value) : String(Number(value.toPrecision(3)));
}

function formatTick(value: number): string {
  const size = Math.abs(value);
  const [unit, suffix] = size >= 1e9 ? [1e9, "G"] : size >= 1e6 ? [1e6, "M"] : size >= 1e4 ? [1e3, "k"] : [1, ""];
  return formatNumber(value / unit) + suffix;
}

function formatTime(seconds: number): string {
  return (seconds < 0 ? "-" : "") + formatDuration(Math.abs(seconds) * 1000);
}

/** `count` is about how many ticks there is room for. */
export function scaleOf(axis: Axis, values: number[], count: number): Scale {
  const usable = values.filter((value) => Number.isFinite(value) && (axis.scale !== "log" || value > 0));
  const low = usable.reduce((least, value) => Math.min(least, value), usable[0] ?? 1);
  const high = usable.reduce((most, value) => Math.max(most, value), low);
  const scale =
    axis.scale === "log"
      ? scaleLog(axis.range ?? logRange(low, high), [0, SIZE])
      : scaleLinear(axis.range ?? [Math.min(0, low * 1.04), Math.max(0, high * 1.04) || Number(low >= 0)], [0, SIZE]);
  if (!axis.range && (axis.scale ?? "linear") === "linear") scale.nice(count);
  scale.clamp(true);
  const [from, to] = scale.domain() as [number, number];
  const isTime = axis.scale === "time";
  const round = isTime
    ? timeTicks(from, to, count)
    : axis.scale === "log"
      ? logTicks(from, to, count)
      : linearTicks(scale.ticks, count);
  return {
    place: (value) => Math.round(scale(value)),
    ticks: axis.ticks ?? round.map((at) => ({ at, label: isTime ? formatTime(at) : formatTick(at) })),
    format: isTime ? formatTime : formatNumber,
  };
}

/** With a margin, and wide enough that noise does not look like a cliff. */
function logRange(low: number, high: number): [number, number] {
  const margin = Math.max(1.3, Math.sqrt(6 / (high / low)));
  return [low / margin, high * margin];
}

/** A lone zero gives no sense of size. */
function linearTicks(ticks: (count: number) => number[], count: number): number[] {
  return ticks(count).length > 1 ? ticks(count) : ticks(count + 1);
}

function logTicks(from: number, to: number, count: number): number[] {
  const first = Math.floor(Math.log10(from));
  const decades = Array.from({ length: Math.ceil(Math.log10(to)) - first + 1 }, (_, index) => first + index);
  const choices = [[1, 2, 5], [1, 3], [1]].map((digits) =>
    decades
      .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
      .filter((at) => at >= from && at <= to),
  );
  return choices.find(({ length }) => length <= count + 2) ?? choices.at(-1)!;
}

function timeTicks(from: number, to: number, count: number): number[] {
  const least = (to - from) / (count + 1);
  const step = TIME_STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

export function percent(place: number): string {
  return `${Number(((100 * place) / SIZE).toFixed(2))}%`;
}
