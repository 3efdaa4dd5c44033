import { mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, Failure, messageOf } from "../failure/failure.js";
import { onHarnessDeath } from "../stack/watchdog.js";

export interface LogFiles extends Disposable {
  paths: string[];
}

/** Creates empty files in `dir`, which may be the user's own. Only what is created here is ever written or removed. */
export function createLogFiles(dir: string, names: readonly string[]): LogFiles {
  const paths: string[] = [];
  let firstNewDir: string | undefined;
  const remove = (): void => {
    for (const path of paths) rmSync(path, { force: true });
    try {
      for (let each = dir; firstNewDir && each.startsWith(firstNewDir); each = dirname(each)) rmdirSync(each);
    } catch {
      // Someone else has put a file there since.
    }
  };
  try {
    firstNewDir = mkdirSync(dir, { recursive: true });
    for (const name of names) {
      writeFileSync(join(dir, name), "", { flag: "wx" });
      paths.push(join(dir, name));
    }
  } catch (error) {
    remove();
    if (codeOf(error) === "EEXIST") {
      throw new Failure(
        "usage",
        `${(error as NodeJS.ErrnoException).path} already exists, and Tailmark writes only to files that it creates.\n` +
          "Choose another load.fileName or load.dir, or remove the file if it is left from an earlier run.",
      );
    }
    throw new Failure(
      "broken",
      `Cannot create the log files: ${messageOf(error)}\nChoose a load.dir that you can write to.`,
    );
  }
  const watchdog = onHarnessDeath(["rm", "-f", "--", ...paths]);
  return {
    paths,
    [Symbol.dispose]() {
      remove();
      watchdog[Symbol.dispose]();
    },
  };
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
