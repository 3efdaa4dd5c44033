import { type ProbeFigures, probeKind, splitSeries, TOGETHER } from "../record/probe.js";

/** Lines delivered each second. It is tallied like a probe's series, so that CPU is divided by the same seconds' lines. */
export const LINES = "lines";

/** CPU that was read for less of the time than this says too little of the whole. */
const LEAST_COVERAGE = 0.8;

interface Tallied {
  sum: number;
  seconds: number;
  max: number;
  min: number;
}

/** Readings over a stretch of time, each weighed by how much of the stretch it covers. Tallies add up exactly. */
export class ProbeTally {
  private readonly series = new Map<string, Tallied>();

  take(values: Record<string, number>, seconds: number): void {
    for (const [name, value] of Object.entries(values))
      this.addTo(name, { sum: value * seconds, seconds, max: value, min: value });
  }

  add(other: ProbeTally): void {
    for (const [name, tally] of other.series) this.addTo(name, tally);
  }

  /** One value for each series. */
  levels(): Record<string, number> {
    const levels = [...this.series].map(([name, { sum, seconds, max, min }]) => [
      name,
      { max, min, mean: sum / seconds }[probeKind(name)?.overTime ?? "mean"],
    ]);
    return Object.fromEntries(levels);
  }

  figures(): ProbeFigures {
    const { [LINES]: linesPerSecond = 0, ...levels } = this.levels();
    const figures: ProbeFigures = {};
    for (const [name, level] of Object.entries(levels)) {
      const { kind, instance } = splitSeries(name);
      const together = instance && probeKind(kind)?.together;
      if (together) figures[kind] = kind in figures ? TOGETHER[together](figures[kind]!, level) : level;
      figures[name] = level;
    }
    const cpus = [...this.series].filter(([name]) => splitSeries(name).kind === "cpu");
    const isCovered =
      linesPerSecond > 0 &&
      cpus.every(([, { seconds }]) => seconds >= LEAST_COVERAGE * this.series.get(LINES)!.seconds);
    if (cpus.length > 0 && isCovered) figures.cpuPerMillion = (1e6 * figures.cpu!) / linesPerSecond;
    return Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, brief(figure, 4)]));
  }

  private addTo(name: string, { sum, seconds, max, min }: Tallied): void {
    const own = this.series.get(name) ?? { sum: 0, seconds: 0, max, min };
    this.series.set(name, {
      sum: own.sum + sum,
      seconds: own.seconds + seconds,
      max: Math.max(own.max, max),
      min: Math.min(own.min, min),
    });
  }
}

/** To so many digits, but a count such as a capacity stays whole and exact. */
export function brief(value: number, digits: number): number {
  return Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
}

/** The tallies of one repeat, or of several added together. The total leaves out warm-up. */
export class ProbeBooks {
  readonly total = new ProbeTally();
  readonly phases: ProbeTally[];

  constructor(phases: number) {
    this.phases = Array.from({ length: phases }, () => new ProbeTally());
  }

  add(other: ProbeBooks): this {
    this.total.add(other.total);
    for (const [index, tally] of this.phases.entries()) tally.add(other.phases[index]!);
    return this;
  }

  /** The same figures, with those of the probes among them. */
  into<T extends { total: object; phases: object[] }>(figures: T): T {
    const withProbes = (load: object, tally: ProbeTally): object => {
      const probes = tally.figures();
      return Object.keys(probes).length > 0 ? { ...load, probes } : load;
    };
    const phases = figures.phases.map((phase, index) => withProbes(phase, this.phases[index]!));
    return { ...figures, total: withProbes(figures.total, this.total), phases };
  }
}
