import type { RateSteps } from "../record/load-shape.js";
import { lastAtOrBelow } from "./search.js";

/** The area under a rate that moves in steps, which start again when the last has ended. */
export class Steps {
  /** Each step's start, and last the end of them all. */
  private readonly startsUs = [0];
  private readonly areas = [0];
  private readonly rates: readonly number[];

  constructor({ untilMs, rates }: RateSteps) {
    this.rates = rates;
    for (const [step, rate] of rates.entries()) {
      this.startsUs.push(untilMs[step]! * 1000);
      this.areas.push(this.areas[step]! + (rate * (this.startsUs[step + 1]! - this.startsUs[step]!)) / 1e6);
    }
  }

  at(elapsedUs: number): { area: number; rate: number } {
    const { startsUs, areas, rates } = this;
    const rounds = Math.floor(elapsedUs / startsUs.at(-1)!);
    const restUs = elapsedUs - rounds * startsUs.at(-1)!;
    const step = Math.min(rates.length - 1, lastAtOrBelow(startsUs, Math.max(0, restUs)));
    const rate = rates[step]!;
    return { area: rounds * areas.at(-1)! + areas[step]! + (rate * (restUs - startsUs[step]!)) / 1e6, rate };
  }

  /** When the area grows past `area`: after a silence, and not before it. `slack` allows for rounding. */
  passesUs(area: number, slack: number): number {
    const { startsUs, areas, rates } = this;
    const rounds = Math.floor((area + slack) / areas.at(-1)!);
    const rest = area - rounds * areas.at(-1)!;
    const step = Math.min(rates.length - 1, lastAtOrBelow(areas, Math.max(0, rest + slack)));
    const intoUs = rates[step]! > 0 ? (Math.max(0, rest - areas[step]!) * 1e6) / rates[step]! : 0;
    return rounds * startsUs.at(-1)! + startsUs[step]! + intoUs;
  }
}
