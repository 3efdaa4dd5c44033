/** Side metrics of a phase or a run, by the name that a threshold uses. What could not be probed is absent. */
export type ProbeFigures = Record<string, number>;

/** What a repeat's probes say of themselves. */
export interface ProbeNotes {
  /** How to show each series of the timeline's `probe` entries. */
  series: Record<string, { label: string; unit: string }>;
  missing: { probe: string; cause: string }[];
}

export type ProbeEntry =
  /** Readings, by the name of their series. */
  | { kind: "probe"; atUs: number; values: Record<string, number> }
  /** A stop-the-world pause of a JVM, which began at `atUs`. */
  | { kind: "pause"; atUs: number; ms: number; process: string; full: boolean };
