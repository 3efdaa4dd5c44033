import type { LineRange, RepeatRecord, RunRecord, StreamFigures } from "../record/run-record.js";
import { formatCount, formatMs, plural } from "../record/units.js";
import type { Table } from "./document.js";

const RANGES_SHOWN = 5;
const STREAMS_SHOWN = 5;
/** A stream stands out when its P99 is this many times the total's. */
const STANDS_OUT = 2;

function formatSeconds(valueMs: number): string {
  return `${Number((valueMs / 1000).toFixed(valueMs < 1000 ? 2 : 1))}s`;
}

/** Shown when the streams were not loaded alike, or did not fare alike. */
export function worstStreams({ streams, total, setup: { workload } }: RunRecord): Table[] {
  const missing = ({ lost, pending }: StreamFigures): number => lost + pending;
  const p99 = ({ latencyMs }: StreamFigures): number => latencyMs.p99 ?? 0;
  const standsOut = (stream: StreamFigures): boolean =>
    missing(stream) + stream.duplicates > 0 || p99(stream) > STANDS_OUT * (total.latencyMs.p99 ?? 0);
  if (streams.length < 2 || !(workload.weights || workload.absences || streams.some(standsOut))) return [];
  const worst = streams
    .toSorted((a, b) => missing(b) - missing(a) || b.duplicates - a.duplicates || p99(b) - p99(a))
    .slice(0, STREAMS_SHOWN);
  return [
    {
      kind: "table",
      title: `The worst ${worst.length < streams.length ? `${worst.length} of ${formatCount(streams.length)} streams` : "streams first"}, latency in ms`,
      columns: ["stream", "lines", "P50", "P99", "max", "lost", "duplicates"],
      textColumns: 1,
      rows: worst.map(({ name, written, latencyMs, lost, duplicates }) => [
        name,
        formatCount(written),
        ...[latencyMs.p50, latencyMs.p99, latencyMs.max].map(formatMs),
        formatCount(lost),
        formatCount(duplicates),
      ]),
    },
  ];
}

/** The backlog, the rotations, and the lost and repeated ranges with what happened beside them. */
export function incidentNotes({ repeats, setup: { workload } }: RunRecord): string[] {
  const sum = (of: (repeat: RepeatRecord) => number | undefined): number =>
    repeats.reduce((total, repeat) => total + (of(repeat) ?? 0), 0);
  const rotations = sum((repeat) => repeat.rotations);
  const removedFiles = sum((repeat) => repeat.removedUndelivered?.files);
  const removedLines = sum((repeat) => repeat.removedUndelivered?.lines);
  const remedy = workload.rotation?.mode === "delete" ? "" : ". Raise load.rotation.keep to give it longer";
  return [
    ...repeats.flatMap(backlogNote),
    ...(rotations > 0 ? [`${plural(rotations, "rotation")} by ${workload.rotation?.mode}`] : []),
    ...(removedFiles > 0
      ? [
          `Rotation removed ${plural(removedFiles, "log file")} with ${plural(removedLines, "line")} that the pipeline had not yet delivered${remedy}`,
        ]
      : []),
    ...rangeNotes(
      "Lost",
      repeats.flatMap((repeat) => repeat.lostRanges),
      sum((repeat) => repeat.lostRangeCount),
    ),
    ...rangeNotes(
      "Repeated",
      repeats.flatMap((repeat) => repeat.repeatedRanges ?? []),
      sum((repeat) => repeat.repeatedRangeCount),
    ),
  ];
}

function backlogNote({ backlog, phases: [phase] }: RepeatRecord): string[] {
  if (!backlog || !phase) return [];
  const { firstLineMs, catchUpMs } = backlog;
  const subject = `The backlog of ${plural(phase.written, "line")}`;
  if (firstLineMs === null) return [`${subject} was not read: none of it arrived`];
  const rate = phase.linesPerSecond > 0 ? `, at ${formatCount(phase.linesPerSecond)} lines/s` : "";
  const pace = `${rate} from its first line at ${formatSeconds(firstLineMs)}`;
  return [
    catchUpMs === null
      ? `${subject} was not caught up: ${formatCount(phase.delivered)} arrived${pace}`
      : `${subject} was caught up ${formatSeconds(catchUpMs)} after the pipeline started${pace}`,
  ];
}

/** A line for each range beside an incident, and one for the rest. */
function rangeNotes(what: string, ranges: LineRange[], count: number): string[] {
  const place = ({ stream, from, to }: LineRange): string => `${stream} ${from === to ? from : `${from}-${to}`}`;
  const tied = ranges.filter(({ beside }) => beside).slice(0, RANGES_SHOWN);
  const loose = ranges.filter(({ beside }) => !beside).slice(0, RANGES_SHOWN);
  const notes = tied.map((range) => {
    const causes = range.beside!.map(({ name, atMs }) => `the ${name} at ${formatSeconds(atMs)}`);
    const shown = causes.length > 3 ? [...causes.slice(0, 2), "later ones"] : causes;
    return `${place(range)}, beside ${shown.join(" and ")}`;
  });
  if (loose.length > 0) notes.push(loose.map(place).join(", "));
  const unshown = count - tied.length - loose.length;
  return notes.map((note, index) => {
    const more = unshown > 0 && index === notes.length - 1 ? `, and ${plural(unshown, "more range")}` : "";
    return `${what} sequence numbers: ${note}${more}`;
  });
}
