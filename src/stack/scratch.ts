import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure, messageOf } from "../failure/failure.js";
import { onHarnessDeath } from "./watchdog.js";

export interface Scratch extends AsyncDisposable {
  dir: string;
}

/** A private folder that goes when the harness does, however it goes. */
export function createScratch(parent: string = tmpdir(), prefix = "tailmark-"): Scratch {
  let dir: string;
  try {
    dir = realpathSync(mkdtempSync(join(parent, prefix)));
  } catch (error) {
    throw new Failure("broken", `Cannot make a scratch folder: ${messageOf(error)}\nSet TMPDIR to a writable folder.`);
  }
  // After a second, by when the processes that write there have been killed.
  const watchdog = onHarnessDeath(["rm", "-rf", "--", dir], 1);
  return {
    dir,
    async [Symbol.asyncDispose]() {
      await rm(dir, { recursive: true, force: true, maxRetries: 3 });
      watchdog[Symbol.dispose]();
    },
  };
}
