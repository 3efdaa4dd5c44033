export interface Row {
  what: string;
  measured: string;
  target?: { text: string; isMet: boolean };
}

/** The default export of each file in `cases`. */
export type Benchmark = () => Promise<Row[]>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function millions(value: number): string {
  return `${(value / 1e6).toFixed(2)} million`;
}
