import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../failure/failure.js";
import { formatDuration } from "../record/units.js";
import type { Launch } from "./launch.js";
import { startService } from "./service.js";

interface Terms {
  signal: AbortSignal;
  limitMs: number;
  /** Opens the message if it fails or outlasts the limit. */
  failed: string;
  remedy?: string;
}

export async function runToEnd(launch: Launch, { signal, limitMs, failed, remedy = "" }: Terms): Promise<void> {
  signal.throwIfAborted();
  await using service = await startService(launch);
  signal.throwIfAborted();
  const done = new AbortController();
  const waiting = { signal: done.signal };
  const overdue = { code: null, description: `did not end within ${formatDuration(limitMs)}` };
  const { code, description } = await Promise.race([
    service.exited,
    sleep(limitMs, overdue, waiting),
    once(signal, "abort", waiting).then(() => overdue),
  ]).finally(() => done.abort());
  signal.throwIfAborted();
  if (code !== 0) throw new Failure("broken", `${failed}: it ${description}.${service.log.quote()}\n${remedy}`.trim());
}
