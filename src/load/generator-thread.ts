import { type Anchor, clockFrom } from "../clock/clock.js";
import type { Writings } from "../measure/writings.js";
import type { Workload } from "../record/setup.js";
import { serve } from "../thread/thread.js";
import { FileSink } from "./file-sink.js";
import { Generator } from "./generator.js";
import { pace } from "./pacer.js";

export interface GeneratorSettings {
  workload: Workload;
  paths: string[];
  markerId: number;
  anchor: Anchor;
}

/** `written` is the running count; `finished` comes with the last one, when the schedule is over. */
export type GeneratorEvent = { kind: "written" | "finished"; written: number; atUs: number };

export interface GeneratorApi {
  probe(streams: number[]): void;
  start(atUs: number): void;
  /** What has been written so far. */
  writings(): Writings;
  /** Ends the load where it is. */
  stop(): Promise<void>;
}

/** Some shippers know a file by its first KiB, and ignore it until it has one. */
const READY_BYTES = 1024;
const REPORT_MS = 100;

serve<GeneratorSettings, GeneratorEvent>(({ workload, paths, markerId, anchor }, owner): GeneratorApi => {
  const clock = clockFrom(anchor);
  const generator = new Generator(workload, markerId, new FileSink(paths), clock);
  const stopping = new AbortController();
  let pacing: Promise<void> | undefined;
  let endedUs: number | undefined;

  async function run(): Promise<void> {
    const report = (kind: GeneratorEvent["kind"]): void =>
      owner.emit({ kind, written: generator.written(), atUs: clock() });
    const reporting = setInterval(() => report("written"), REPORT_MS);
    try {
      await pace(generator, clock, stopping.signal);
      report("finished");
    } catch (error) {
      owner.fail(error);
    }
    endedUs = clock();
    clearInterval(reporting);
  }

  return {
    probe(streams) {
      for (const stream of streams) generator.probe(stream, READY_BYTES);
    },
    start(atUs) {
      generator.start(atUs);
      pacing = run();
    },
    writings: () => generator.writings(endedUs ?? clock()),
    async stop() {
      stopping.abort();
      await pacing;
    },
  };
});
