import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../failure/failure.js";
import { jarCacheDir, resolveJars, type Startup } from "./jars.js";

/** The last line that runs on JDK 8. It runs on 25 too, so both sides of an upgrade carry the same agent. */
const VERSION = "1.7.2";
const LIMIT_MS = 30_000;
const RETRY_MS = 3_600_000;

let fetched: Promise<string> | undefined;

/** The path of Jolokia's agent. It throws why there is none, and a repository that hangs is not waited for again soon. */
export function agentJar(startup: Startup): Promise<string> {
  fetched ??= fetchAgent(startup);
  return fetched;
}

async function fetchAgent({ signal, note }: Startup): Promise<string> {
  const gaveUp = join(jarCacheDir(), ".jolokia-timed-out");
  const isTooSoon = Date.now() - (statSync(gaveUp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RETRY_MS;
  const limit = isTooSoon ? AbortSignal.abort() : AbortSignal.timeout(LIMIT_MS);
  try {
    const startup = { signal: AbortSignal.any([signal, limit]), note: isTooSoon ? () => {} : note };
    const dir = await resolveJars(`Jolokia ${VERSION}`, [`org.jolokia:jolokia-jvm:${VERSION}`], startup);
    return join(dir, `jolokia-jvm-${VERSION}.jar`);
  } catch (error) {
    if (!limit.aborted) throw new Error(`its agent could not be fetched (${messageOf(error).split("\n")[0]})`);
    if (!isTooSoon) writeFileSync(gaveUp, "");
    throw new Error(`Maven did not fetch its agent within ${LIMIT_MS / 1000} s, and is asked again after an hour`);
  }
}
