import { appendFileSync, lstatSync } from "node:fs";
import { Failure } from "../failure/failure.js";

export function refuseExisting(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  throw new Failure(
    "usage",
    `${path} already exists, and Tailmark writes only to files that it creates.\n` +
      "Choose another load.fileName or load.dir, or remove the file if it is left from an earlier run.",
  );
}

/**
 * Makes a free name ours, before its file is created. The manifest lists such names, each ended by a NUL, and is all
 * that the clean-up goes by, whether the harness ends or is killed.
 */
export function claim(manifest: string, path: string): void {
  refuseExisting(path);
  appendFileSync(manifest, `${path}\0`);
}
