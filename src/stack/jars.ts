import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { lock } from "proper-lockfile";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { COORDINATE } from "../scenario/names.js";
import { runToEnd } from "./run-to-end.js";
import { createScratch } from "./scratch.js";

/** What everything that takes time to start is given. */
export interface Startup {
  signal: AbortSignal;
  /** Tells the user what they are waiting for. */
  note(text: string): void;
}

const FETCH_LIMIT_MS = 20 * 60_000;

export function jarCacheDir(): string {
  return resolve(process.env.TAILMARK_CACHE || envPaths("tailmark", { suffix: "" }).cache, "jars");
}

/**
 * A folder with the jars of `coordinates` (group:artifact:version) and all that they need. Maven runs only the first
 * time, with the user's own settings, mirror and proxy. The folder appears whole or not at all.
 */
export async function resolveJars(label: string, coordinates: readonly string[], startup: Startup): Promise<string> {
  const cacheDir = jarCacheDir();
  const key = createHash("sha256").update(coordinates.join()).digest("hex").slice(0, 12);
  const jarsDir = join(cacheDir, `${label.replace(/[^\w.]+/g, "-").toLowerCase()}-${key}`);
  if (existsSync(jarsDir)) return jarsDir;

  await using _turn = await takeTurn(cacheDir, startup);
  if (existsSync(jarsDir)) return jarsDir;
  startup.note(`Fetching ${label} with Maven. This happens once.`);
  await using work = createScratch(cacheDir, ".fetching-");
  writeFileSync(join(work.dir, "pom.xml"), pomFor(coordinates));
  const remedy = `Check that ${label} exists, and that mvn can reach your Maven repository.`;
  await runToEnd(
    {
      command: ["mvn", "-B", "-q", "dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=lib"],
      cwd: work.dir,
      logPath: join(work.dir, "mvn.log"),
      ifMissing: `Maven is needed once, to fetch ${label}. Install it, and put mvn on the PATH.`,
    },
    { signal: startup.signal, limitMs: FETCH_LIMIT_MS, failed: `Maven could not fetch ${label}`, remedy },
  );
  renameSync(join(work.dir, "lib"), jarsDir);
  return jarsDir;
}

/** One fetch at a time, over all runs: two Mavens can corrupt the local repository that they share. */
async function takeTurn(cacheDir: string, { signal, note }: Startup): Promise<AsyncDisposable> {
  for (let waited = false; ; waited = true) {
    try {
      mkdirSync(cacheDir, { recursive: true });
      const release = await lock(cacheDir, { onCompromised: () => {} });
      return { [Symbol.asyncDispose]: () => release().catch(() => {}) };
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") {
        throw new Failure(
          "broken",
          `Cannot use the cache: ${messageOf(error)}\nSet TAILMARK_CACHE to a writable folder.`,
        );
      }
    }
    if (!waited) note("Waiting for another run that is fetching jars.");
    await sleep(250);
    signal.throwIfAborted();
  }
}

function pomFor(coordinates: readonly string[]): string {
  const dependencies = coordinates.map((coordinate) => {
    const [, group, artifact, version] = COORDINATE.exec(coordinate) ?? [];
    if (!version)
      throw new Failure("usage", `"${coordinate}" is not a Maven coordinate. Write group:artifact:version.`);
    return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
  });
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>tailmark</groupId><artifactId>jars</artifactId><version>1</version>
  <dependencies>
    ${dependencies.join("\n    ")}
  </dependencies>
</project>
`;
}
