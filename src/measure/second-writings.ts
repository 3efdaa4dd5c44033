/** What a generator wrote in part of one second of the schedule. */
export interface SecondWritings {
  second: number;
  lines: number;
  /** At index `n`, how many lines were written less than 2 ** n microseconds late. */
  lags: Uint32Array;
}

const MOST_LAG_US = 2 ** 32 - 1;

/** Counts lines by the second of their creation, so that a second's missing lines are known exactly. */
export class SecondCounts {
  private seconds: SecondWritings[] = [];

  at(elapsedUs: number): SecondWritings {
    const second = Math.floor(elapsedUs / 1e6);
    if (this.seconds.at(-1)?.second !== second) this.seconds.push({ second, lines: 0, lags: new Uint32Array(33) });
    return this.seconds.at(-1)!;
  }

  lagged(elapsedUs: number, lagUs: number, lines: number): void {
    this.at(elapsedUs).lags[32 - Math.clz32(Math.min(lagUs, MOST_LAG_US))]! += lines;
  }

  /** What has been counted since the last call. */
  take(): SecondWritings[] {
    return this.seconds.splice(0);
  }
}
