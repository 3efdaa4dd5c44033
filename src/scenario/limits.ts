const DAY_MS = 86_400_000;

/** Each is above what a user needs, and docs/scenarios.md lists them. */
export const LIMITS = {
  rate: 20_000_000,
  streams: 4000,
  partitions: 4000,
  hosts: 1000,
  readers: 64,
  phases: 200,
  lineBytes: 4 * 2 ** 20,
  weights: 1_000_000,
  durationMs: 30 * DAY_MS,
  lines: 2 ** 40,
  fileGroups: 50,
  rotationsPerSecond: 1000,
  keep: 1000,
  backlogBytes: 1e12,
  /** Half of what a topic on our own broker keeps, which is shared out among up to eight partitions. */
  topicBacklogBytes: 1e9,
  sampleBytes: 16e6,
  csvRows: 20_000,
  repeats: 1000,
} as const;
