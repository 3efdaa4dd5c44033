import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Failure, messageOf } from "../failure/failure.js";
import { claim, refuseExisting } from "../load/manifest.js";
import { onHarnessDeath } from "../stack/watchdog.js";

export interface LogFiles extends Disposable {
  paths: string[];
  /** Where the generator notes the files that it creates later, so that they go too. */
  manifest: string;
}

/** The files that the generator will create: those of `late` streams, and up to `keep` old ones for each stream. */
interface FilesToCome {
  late?: readonly number[];
  keep?: number;
}

const CLEAN_UP = 'xargs -0 rm -f -- <"$0"; rm -f -- "$0"; rmdir -- "$@"';

/** Creates empty files in `dir`, which may be the user's own. Only what is created here is ever written or removed. */
export function createLogFiles(dir: string, names: readonly string[], toCome: FilesToCome = {}): LogFiles {
  const paths = names.map((name) => join(dir, name));
  const folders = [...new Set([dir, ...paths.map((path) => dirname(path))])];
  // Children before their parents.
  const newFolders = [...new Set(folders.flatMap(missingFolders))].sort((a, b) => b.length - a.length);
  const manifest = join(tmpdir(), `tailmark-files-${randomUUID()}`);
  const watchdog = onHarnessDeath(["/bin/sh", "-c", CLEAN_UP, manifest, ...newFolders]);
  const remove = (): void => {
    const claimed = existsSync(manifest) ? readFileSync(manifest, "utf8").split("\0").slice(0, -1) : [];
    for (const path of [...claimed, manifest]) rmSync(path, { force: true });
    for (const folder of newFolders) {
      try {
        rmdirSync(folder);
      } catch {
        // Someone else has put a file there since.
      }
    }
    watchdog[Symbol.dispose]();
  };
  try {
    writeFileSync(manifest, "", { flag: "wx", mode: 0o600 });
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    refuseOldFiles(folders, new Set(paths), toCome.keep ?? 0);
    const late = new Set(toCome.late);
    for (const [stream, path] of paths.entries()) {
      if (late.has(stream)) refuseExisting(path);
      else {
        claim(manifest, path);
        writeFileSync(path, "", { flag: "wx" });
      }
    }
  } catch (error) {
    remove();
    if (error instanceof Failure) throw error;
    throw new Failure(
      "broken",
      `Cannot create the log files: ${messageOf(error)}\nChoose a load.dir that you can write to.`,
    );
  }
  return { paths, manifest, [Symbol.dispose]: remove };
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

/** Now, instead of when rotation gets to them. */
function refuseOldFiles(folders: readonly string[], paths: ReadonlySet<string>, keep: number): void {
  if (keep === 0) return;
  for (const path of folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))) {
    const [, live = "", age] = /^(.*)\.([1-9]\d*)$/s.exec(path) ?? [];
    if (paths.has(live) && Number(age) <= keep) refuseExisting(path);
  }
}

/** Files come and go in a spool, and a shipper may rename them, so ours are known by the tag in their names. */
export function createSpool(dir: string, tag: string): Disposable {
  const folder = createLogFiles(dir, []);
  const watchdog = onHarnessDeath(["find", `${dir}/`, "-maxdepth", "1", "-name", `*${tag}*`, "-delete"], 1);
  return {
    [Symbol.dispose]() {
      for (const name of readdirSync(dir)) if (name.includes(tag)) rmSync(join(dir, name), { force: true });
      watchdog[Symbol.dispose]();
      folder[Symbol.dispose]();
    },
  };
}
