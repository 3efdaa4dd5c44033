import { type ProbeEntry, type SeriesKind, splitSeries } from "../../record/probe.js";
import type { LoadFigures, RunRecord } from "../../record/run-record.js";
import type { PhaseStages, StageName } from "../../record/stages.js";
import type { TimelineEntry } from "../../record/timeline.js";
import { median, sum } from "../statistics.js";
import type { Settings } from "./settings.js";

/** The lines created in one second of a repeat, or after an hour in one minute. Times are from the schedule's start. */
export interface Slice {
  fromMs: number;
  toMs: number;
  lines: number;
  minMs: number;
  maxMs: number;
  sumMs: number;
}

/** One repeat's part of the timeline. */
export interface Course {
  slices: Slice[];
  probes: (ProbeEntry & { atMs: number })[];
}

/** The repeats' timelines, with late arrivals merged into their slices. */
export function coursesOf(timeline: TimelineEntry[]): Course[] {
  const repeats = new Map<number, { startUs: number; slices: Map<number, Slice>; probes: ProbeEntry[] }>();
  for (const entry of timeline) {
    if (!repeats.has(entry.repeat)) repeats.set(entry.repeat, { startUs: 0, slices: new Map(), probes: [] });
    const repeat = repeats.get(entry.repeat)!;
    if (entry.kind === "event" && entry.name === "start") repeat.startUs = entry.atUs;
    else if (entry.kind === "probe" || entry.kind === "pause") repeat.probes.push(entry);
    else if (entry.kind === "second" || entry.kind === "minute") {
      const [index, spanMs] = entry.kind === "second" ? [entry.second, 1000] : [entry.minute, 60_000];
      const { count, minUs, maxUs, sumUs } = entry.latency;
      const fromMs = index * spanMs;
      const before = repeat.slices.get(fromMs);
      repeat.slices.set(fromMs, {
        fromMs,
        toMs: fromMs + spanMs,
        lines: count + (before?.lines ?? 0),
        minMs: Math.min(minUs / 1000, before?.minMs ?? Number.POSITIVE_INFINITY),
        maxMs: Math.max(maxUs / 1000, before?.maxMs ?? Number.NEGATIVE_INFINITY),
        sumMs: sumUs / 1000 + (before?.sumMs ?? 0),
      });
    }
  }
  return Array.from(repeats.values(), ({ startUs, slices, probes }) => ({
    slices: [...slices.values()].sort((a, b) => a.fromMs - b.fromMs),
    probes: probes.map((entry) => ({ ...entry, atMs: (entry.atUs - startUs) / 1000 })),
  })).filter(({ slices }) => slices.length > 0);
}

/** What a run shows of some of its lines, of which at least one arrived. */
export class Evidence {
  readonly latency: Record<keyof LoadFigures["latencyMs"], number>;

  constructor(
    readonly record: RunRecord,
    readonly settings: Settings,
    readonly figures: LoadFigures,
  ) {
    this.latency = figures.latencyMs as typeof this.latency;
  }

  /** The harness's own delay, which also shows how much a busy machine delays everything else. */
  harnessMs(figure: "mean" | "p99"): number {
    const { generatorLagMs, readerLagMs } = this.figures.harness;
    return (generatorLagMs[figure] ?? 0) + (readerLagMs[figure] ?? 0);
  }
}

/** One measured phase, over all repeats. */
export class PhaseEvidence extends Evidence {
  readonly name: string;
  readonly fromMs: number;
  readonly durationMs: number;
  readonly passage: PhaseStages | undefined;
  readonly courses: Course[];

  constructor(
    record: RunRecord,
    settings: Settings,
    readonly index: number,
    private readonly wholeCourses: Course[],
  ) {
    super(record, settings, record.phases[index]!);
    const { phases } = record.setup.workload;
    this.name = phases[index]!.name;
    this.passage = record.stages?.phases[index];
    this.fromMs = sum(phases.slice(0, index).map(({ durationMs }) => durationMs));
    const { expectedPerSecond, written } = this.figures;
    // A run may have ended inside the phase.
    this.durationMs = Math.min(phases[index]!.durationMs, (1000 * written) / expectedPerSecond / record.repeats.length);
    const holds = (atMs: number): boolean => atMs >= this.fromMs && atMs < this.fromMs + this.durationMs;
    this.courses = wholeCourses.map(({ slices, probes }) => ({
      slices: slices.filter(({ fromMs, toMs }) => holds((fromMs + toMs) / 2)),
      // A reading is of the second before it.
      probes: probes.filter(({ kind, atMs }) => holds(kind === "probe" ? atMs - 500 : atMs)),
    }));
  }

  /** The lines a second that one host delivered, and was given. */
  get hostRates(): { delivered: number; expected: number } {
    const { hosts = 1 } = this.record.setup.workload;
    return { delivered: this.figures.linesPerSecond / hosts, expected: this.figures.expectedPerSecond / hosts };
  }

  /** Mean time before the producer, where that is known. */
  get shipperMs(): number | undefined {
    return this.stageMs("shipper", "reading", "channel");
  }

  /** The stage that begins at the record's timestamp. */
  get producing(): { name: StageName; meanMs: number } | undefined {
    return this.passage?.stages.find(({ name }) => /^(producing|queueing)/.test(name));
  }

  /** That stage in every measured phase, from the lowest rate up. */
  get producingByRate(): { perSecond: number; meanMs: number }[] {
    const { phases, stages } = this.record;
    return phases
      .flatMap(({ warmup, expectedPerSecond: perSecond }, index) => {
        const stage = stages?.phases[index]?.stages.find(({ name }) => name === this.producing?.name);
        return stage && !warmup ? { perSecond, meanMs: stage.meanMs } : [];
      })
      .sort((a, b) => a.perSecond - b.perSecond);
  }

  /** The least of the whole run, as a busy machine lengthens most readings. */
  get roundTripMs(): number | undefined {
    const byBroker = [...seriesIn(this.wholeCourses, "roundTrip").values()];
    if (byBroker.length === 0) return this.record.setup.kafka.roundTripMs;
    return median(byBroker.map((readings) => readings.reduce((least, each) => Math.min(least, each))));
  }

  stageMs(...names: StageName[]): number | undefined {
    const stages = this.passage?.stages.filter(({ name }) => names.includes(name)) ?? [];
    return stages.length > 0 ? sum(stages.map(({ meanMs }) => meanMs)) : undefined;
  }

  /** Each instance's readings. */
  series(kind: SeriesKind): Map<string, number[]> {
    return seriesIn(this.courses, kind);
  }

  /** The median reading of the instance where that is highest. */
  usual(kind: SeriesKind): number | undefined {
    const medians = Array.from(this.series(kind).values(), median);
    return medians.length > 0 ? Math.max(...medians) : undefined;
  }

  /**
   * How the latency of each second's fastest line rose to the phase's end, if it did in most repeats. Under a timer or
   * after a stall that figure falls instead, so a rise means that lines come faster than they leave.
   */
  get growth(): { fromMs: number; toMs: number } | undefined {
    const growths = this.courses.flatMap(({ slices }) => growthIn(slices) ?? []);
    return growths.length * 2 > this.courses.length ? growths[0] : undefined;
  }
}

const LEAST_GROWTH_MS = 500;

function growthIn(slices: Slice[]): PhaseEvidence["growth"] {
  const floors = slices.map(({ minMs }) => minMs);
  const fromMs = floors.reduce((least, each) => Math.min(least, each), Number.POSITIVE_INFINITY);
  const risen = floors.slice(floors.findLastIndex((floorMs) => floorMs < fromMs + LEAST_GROWTH_MS / 10) + 1);
  const toMs = risen.at(-1) ?? 0;
  const half = risen.length >> 1;
  const isRising = half > 0 && median(risen.slice(-half)) > 1.2 * median(risen.slice(0, half));
  return isRising && toMs >= fromMs + LEAST_GROWTH_MS ? { fromMs, toMs } : undefined;
}

function seriesIn(courses: Course[], wanted: SeriesKind): Map<string, number[]> {
  const series = new Map<string, number[]>();
  for (const entry of courses.flatMap(({ probes }) => probes)) {
    for (const [name, value] of entry.kind === "probe" ? Object.entries(entry.values) : []) {
      const { kind, instance = "" } = splitSeries(name);
      if (kind !== wanted) continue;
      series.getOrInsert(instance, []).push(value);
    }
  }
  return series;
}
