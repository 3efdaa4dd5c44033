import { type MadeUpLines, meanOf, SAMPLE, spreadSizes, unpackSample } from "../record/line-shape.js";
import type { Workload } from "../record/setup.js";
import { FORMATS, type LineText } from "./formats.js";
import { vocabulary } from "./vocabulary.js";

/** Larger than a producer's batch, so that no codec sees the content repeat, and small enough to stay in cache. */
const POOL_BYTES = 2 * 1024 * 1024;
const FEWEST_LINES = 16;

/** Enough lines to give a distribution its tail and a rare kind of line its share, while they fit in these bytes. */
const VARIED = { lines: 4000, bytes: 32 * 1024 * 1024 };

export type ContentSpec = Pick<Workload, "lineBytes" | "seed" | "filtered" | "content"> & { sample?: string };

/** The lines to go round, and apart from them the giant, if there is one. */
export interface LinePool {
  cycle: LineText[];
  giant?: LineText;
}

export function linePool({ lineBytes, seed, content, sample }: ContentSpec): LinePool {
  if (content?.format === "sample") return { cycle: replay(unpackSample(sample!), lineBytes) };
  const sizes: MadeUpLines["sizes"] = [
    [0, lineBytes],
    [1, lineBytes],
  ];
  return makeUp(content ?? { format: "text", sizes }, seed);
}

/** In the user's order. A short sample is there several times over, so that a write can still be a large one. */
function replay(lines: string[], lineBytes: number): LineText[] {
  const once = lines.map((line) => {
    const [before = "", after = ""] = line.split(SAMPLE.marker);
    return { before, after };
  });
  return Array.from({ length: Math.ceil(POOL_BYTES / 4 / (lines.length * lineBytes)) }, () => once).flat();
}

function makeUp({ format, sizes, nonAscii = 0, stackTraces, giants }: MadeUpLines, seed: number): LinePool {
  const words = vocabulary(seed);
  const { share: traced = 0, bytes: traceBytes = 0 } = stackTraces ?? {};
  const meanBytes = meanOf(spreadSizes(sizes, VARIED.lines)) + traced * traceBytes;
  const isVaried = sizes[0]![1] !== sizes.at(-1)![1] || traced > 0 || nonAscii > 0;
  const count = Math.floor(
    Math.max(FEWEST_LINES, POOL_BYTES / meanBytes, isVaried ? Math.min(VARIED.lines, VARIED.bytes / meanBytes) : 0),
  );
  // Shuffled instead of drawn, so that every seed has the same sizes and shares.
  const shuffled = <T>(items: T[]): T[] => {
    for (let last = isVaried ? items.length - 1 : 0; last > 0; last--) {
      const other = words.upTo(last + 1);
      [items[last], items[other]] = [items[other]!, items[last]!];
    }
    return items;
  };
  const some = (share: number): boolean[] =>
    shuffled(Array.from({ length: count }, (_, line) => share > 0 && line < Math.max(1, Math.round(share * count))));
  const [foreign, traces] = [some(nonAscii), some(traced)];
  const write = FORMATS[format];
  return {
    cycle: shuffled(spreadSizes(sizes, count)).map((bytes, line) =>
      write(words, { bytes, isForeign: foreign[line]!, traceBytes: traces[line] ? traceBytes : 0 }),
    ),
    giant: giants && write(words, { bytes: giants.bytes, isForeign: nonAscii > 0.5, traceBytes: 0 }),
  };
}
