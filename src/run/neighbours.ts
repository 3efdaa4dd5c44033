import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Failure } from "../failure/failure.js";
import type { NeighbourFigures, Neighbours } from "../record/fault.js";
import { formatBytes } from "../record/units.js";
import type { Startup } from "../stack/jars.js";
import { createScratch } from "../stack/scratch.js";
import { startService } from "../stack/service.js";
import type { NeighbourSettings } from "./neighbour-process.js";
import type { Rig } from "./rig.js";

const PROGRAM = fileURLToPath(new URL("./neighbour-process.js", import.meta.url));
const START_LIMIT_MS = 10 * 60_000;

export interface RunningNeighbours extends AsyncDisposable {
  figures(): NeighbourFigures;
}

/** Returns once they are at work. They have a process of their own, so neither their CPU nor their garbage is ours. */
export async function startNeighbours(
  neighbours: Neighbours,
  rig: Rig,
  { note, signal }: Startup,
  onFailure: (failure: Failure) => void,
): Promise<RunningNeighbours> {
  await using starting = new AsyncDisposableStack();
  const { dir } = starting.use(createScratch());
  const topic = starting.use(await rig.takeTopic("spare")).name;
  const figuresPath = join(dir, "figures.json");
  const { partitions } = rig.setup;
  const settings: NeighbourSettings = { ...neighbours, access: rig.access, topic, partitions, figuresPath };
  const { behindBytes } = neighbours;
  note(`Starting the neighbours${behindBytes > 0 ? `, with ${formatBytes(behindBytes)} to read` : ""}.`);
  const command = [process.execPath, PROGRAM, JSON.stringify(settings)];
  const service = starting.use(await startService({ command, logPath: join(dir, "output.log") }));
  service.onCrash(({ description }) =>
    onFailure(new Failure("broken", `The neighbours' process ${description}.${service.log.quote()}`)),
  );
  for (const deadlineMs = performance.now() + START_LIMIT_MS; !existsSync(figuresPath); await sleep(50)) {
    signal.throwIfAborted();
    if (performance.now() > deadlineMs) {
      throw new Failure("broken", "The neighbours' topic took too long to fill. Lower neighbours.behind.");
    }
  }
  const owned = starting.move();
  return {
    figures: () => JSON.parse(readFileSync(figuresPath, "utf8")),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
