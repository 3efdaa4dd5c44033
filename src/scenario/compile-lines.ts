import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { MARKER_BYTES } from "../marker/marker.js";
import {
  type MadeUpLines,
  meanOf,
  packSample,
  SAMPLE,
  SHORTEST_BYTES,
  type Sizes,
  spreadSizes,
} from "../record/line-shape.js";
import type { Workload } from "../record/setup.js";
import { formatBytes } from "../record/units.js";
import { LIMITS } from "./limits.js";
import { readSample } from "./sample.js";
import type { Scenario } from "./schema.js";
import { LINE_BYTES } from "./schema-load.js";
import type { Source } from "./source.js";
import { userPath } from "./user-path.js";

type Load = Scenario["load"];
type Lines = Pick<Workload, "lineBytes" | "content"> & { sample?: string };

const TRACE_BYTES = 2000;

/** The workload and the input both need a sample, which is read once. */
const compiled = new WeakMap<Load, Lines>();

/** What the lines look like, and their mean size. Plain text of one size has no `content`. */
export function compileLines({ load }: Scenario, source: Source): Lines {
  return compiled.getOrInsertComputed(load, () => (load.sample ? compileSample : compileMadeUp)(load, source));
}

function compileMadeUp(load: Load, source: Source): Lines {
  const { format = "text", lineBytes, nonAscii, giants } = load;
  const shortest = SHORTEST_BYTES[format];
  const sizes = sizesOf(lineBytes, shortest);
  if (sizes.some(([, bytes]) => bytes < shortest)) {
    source.report(
      ["load", "lineBytes"],
      `must be at least ${shortest} for ${format} lines to have room for the marker.`,
    );
  } else if (sizes.some(([, bytes], index) => bytes < (sizes[index - 1]?.[1] ?? 0))) {
    source.report(["load", "lineBytes"], "must not fall from min to p50, p90, p99 and max.");
  }
  const largest = sizes.at(-1)![1];
  if (giants && giants.bytes <= largest) {
    source.report(["load", "giants", "bytes"], `must be above the ${formatBytes(largest)} of the largest other line.`);
  }
  const traces =
    typeof load.stackTraces === "string" ? { share: load.stackTraces, bytes: undefined } : load.stackTraces;
  if (traces && format === "access")
    source.report(["load", "stackTraces"], "do not occur in an access log. Remove them.", "key");
  const stackTraces = traces && { share: Number.parseFloat(traces.share) / 100, bytes: traces.bytes ?? TRACE_BYTES };
  if (format === "text" && typeof lineBytes === "number" && !nonAscii && !giants && !traces) return { lineBytes };

  const content: MadeUpLines = {
    format,
    sizes,
    ...(nonAscii && { nonAscii: Number.parseFloat(nonAscii) / 100 }),
    ...(stackTraces && { stackTraces }),
    ...(giants && { giants }),
  };
  const usual = meanOf(spreadSizes(sizes, 10_000)) + (stackTraces ? stackTraces.share * stackTraces.bytes : 0);
  return { lineBytes: Math.round(usual + (giants ? (giants.bytes - usual) / giants.every : 0)), content };
}

function sizesOf(lineBytes: Load["lineBytes"], shortest: number): Sizes {
  const { p50, p90, p99, ...ends } =
    typeof lineBytes === "number"
      ? { min: lineBytes, p50: lineBytes, p90: undefined, p99: undefined, max: lineBytes }
      : lineBytes;
  const min = ends.min ?? Math.min(p50, Math.max(shortest, Math.round(p50 / 2)));
  const max = ends.max ?? Math.min(LIMITS.lineBytes, 2 * (p99 ?? p90 ?? p50));
  const given = [min, p50, p90, p99, max];
  return [0, 0.5, 0.9, 0.99, 1].flatMap((quantile, index): Sizes => (given[index] ? [[quantile, given[index]]] : []));
}

function compileSample(load: Load, source: Source): Lines {
  const madeUp = (["format", "nonAscii", "stackTraces", "giants"] as const).filter((key) => load[key] !== undefined);
  for (const key of [...madeUp, ...(load.lineBytes === LINE_BYTES ? [] : ["lineBytes"])]) {
    source.report(
      ["load", key],
      "does not apply to load.sample, whose lines are replayed as they are. Remove it.",
      "key",
    );
  }
  const { file, firstLine, markAfter } =
    typeof load.sample === "string" ? { file: load.sample, firstLine: undefined, markAfter: undefined } : load.sample!;
  const patternOf = (text?: string): RegExp | undefined => (text === undefined ? undefined : new RegExp(text));
  const rules = { firstLine: patternOf(firstLine), markAfter: patternOf(markAfter) };
  const lines = source.attempt(["load", "sample"], () => readSample(userPath(dirname(source.path), file), rules));
  if (!lines) return { lineBytes: LINE_BYTES };

  const marked = lines.map((line) => line.replace(SAMPLE.marker, "tmk_".padEnd(MARKER_BYTES, "b")));
  const filter = patternOf(load.filtered);
  const dropped = filter && marked.filter((line) => filter.test(line)).length;
  if (dropped === 0 || dropped === lines.length) {
    source.report(
      ["load", "filtered"],
      `matches ${dropped === 0 ? "none" : "all"} of the sample's lines. It must match some.`,
    );
  }
  const sample = packSample(lines);
  return {
    lineBytes: Math.round(meanOf(marked.map((line) => Buffer.byteLength(line) + 1))),
    content: { format: "sample", digest: createHash("sha256").update(sample).digest("hex"), lines: lines.length },
    sample,
  };
}
