/** The Kafka client that comes with each Flume whose keys are known. */
const CLIENTS: Record<string, string> = { "1.9": "2.0", "1.10": "2.7", "1.11": "2.7" };

export const KNOWN_RELEASES: string[] = Object.keys(CLIENTS);

export interface Release {
  name: string;
  /** Such as `1.10`. */
  line: string;
  /** Absent where another may have been put in its place. */
  client?: string;
}

/**
 * Absent for a Flume whose keys are not known. One that does not say its version, as in an image, is taken for the
 * newest. `isStock` says that its jars are those of the Apache release.
 */
export function releaseOf(version: string | undefined, isStock: boolean): Release | undefined {
  const line = version === undefined ? KNOWN_RELEASES.at(-1)! : /^\d+\.\d+/.exec(version)?.[0];
  if (!line || !CLIENTS[line]) return undefined;
  return { name: `Flume ${version ?? line}`, line, client: isStock ? CLIENTS[line] : undefined };
}

export function isBefore(version: string, other: string): boolean {
  const [a, b] = [version, other].map((each) => each.split(".").map(Number)) as [number[], number[]];
  return (a[0]! - b[0]! || a[1]! - b[1]!) < 0;
}
