import { setTimeout as sleep } from "node:timers/promises";
import type { StackSample } from "../record/probe.js";
import type { HttpEndpoint } from "./http.js";
import { askJolokia } from "./jolokia.js";

const THREADING = "java.lang:type=Threading";
/** Each look stops the JVM for a moment, so there are few, at uneven times that no timer can keep step with. */
const LOOKS = 4;
const MOST_GAP_MS = 200;
const MOST_THREADS = 8;
/** A regular expression recurses for each character, and its caller is what tells. */
const DEPTH = 600;
const MOST_FRAMES = 12;
const OF_THE_JDK = /^(java|javax|jdk|sun)\./;

interface ThreadInfo {
  threadId: number;
  threadName: string;
  threadState: string;
  stackTrace: { className: string; methodName: string }[];
}

type Stack = Omit<StackSample, "count">;

/** Finds where the threads that read a JVM's input are. */
export class StackSampler {
  private ids: number[] = [];
  private isBusy = false;

  constructor(
    private readonly process: string,
    private readonly agent: HttpEndpoint,
    private readonly threads: RegExp,
  ) {}

  /** Takes under a second, and gives nothing if the JVM does not answer. */
  async sample(signal: AbortSignal): Promise<Stack[]> {
    if (this.isBusy) return [];
    this.isBusy = true;
    const found: ThreadInfo[] = [];
    try {
      for (let look = 0; look < LOOKS; look++) {
        await sleep(Math.random() * MOST_GAP_MS, undefined, { ref: false });
        found.push(...(await this.look(signal)));
      }
    } catch {
      this.ids = [];
    }
    this.isBusy = false;
    return found.map(({ threadName, threadState, stackTrace }) => ({
      ...{ process: this.process, thread: threadName, state: threadState },
      frames: telling(stackTrace.map(({ className, methodName }) => `${className}.${methodName}`)),
    }));
  }

  close(): void {
    this.agent.close();
  }

  private async look(signal: AbortSignal): Promise<ThreadInfo[]> {
    const infoOf = async (ids: unknown, depth: number): Promise<ThreadInfo[]> => {
      const request = { mbean: THREADING, operation: "getThreadInfo([J,int)", arguments: [ids, depth] };
      const [infos] = await askJolokia(this.agent, [{ type: "exec", ...request }], signal);
      return (infos as (ThreadInfo | null)[]).flatMap((info) =>
        info && this.threads.test(info.threadName) ? info : [],
      );
    };
    if (this.ids.length === 0) {
      const [all] = await askJolokia(
        this.agent,
        [{ type: "read", mbean: THREADING, attribute: "AllThreadIds" }],
        signal,
      );
      this.ids = (await infoOf(all, 0)).slice(0, MOST_THREADS).map(({ threadId }) => threadId);
      if (this.ids.length === 0) throw new Error("no such thread");
    }
    const infos = await infoOf(this.ids, DEPTH);
    // The process has been restarted, and its threads are numbered anew.
    if (infos.length < this.ids.length) this.ids = [];
    return infos;
  }
}

/** Of a stretch inside the JDK only the way in is kept, so that looks at the same work come out equal. */
export function telling(frames: string[]): string[] {
  const kept = frames.filter((frame, index) => !OF_THE_JDK.test(frame) || !OF_THE_JDK.test(frames[index + 1] ?? ""));
  return [...new Set(kept)].slice(0, MOST_FRAMES);
}
