import { homedir } from "node:os";
import { resolve } from "node:path";

/** A path as written in a scenario: relative to its folder, or starting with `~`. */
export function userPath(baseDir: string, path: string): string {
  return resolve(
    baseDir,
    path.replace(/^~(?=\/|$)/, () => homedir()),
  );
}
