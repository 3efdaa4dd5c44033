import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Content } from "#dist/load/content.js";
import { FileSink } from "#dist/load/file-sink.js";
import { createScratch } from "#dist/stack/scratch.js";
import { cpuSecondsOf, LINE_BYTES, MARKER_ID, workloadOf, writeFlatOut } from "../support/flat-out.js";
import { median, millions, type Row } from "../support/row.js";

const LINES = 5_000_000;
const ROUNDS = 5;

/** The generator with no pause, against bare `write` calls of the same bytes in pieces of the same size. */
export default async function writing(): Promise<Row[]> {
  await using scratch = createScratch();
  const path = join(scratch.dir, "lines.log");
  const workload = workloadOf(LINES);
  const content = new Content(workload, MARKER_ID);
  const [ours, bare]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    writeFileSync(path, "");
    ours.push(LINES / cpuSecondsOf(() => writeFlatOut(workload, new FileSink([path]), 1e6)));
    writeFileSync(path, "");
    bare.push(LINES / cpuSecondsOf(() => writeBare(path, content)));
  }
  const slowdown = median(bare) / median(ours);
  return [
    {
      what: `${LINE_BYTES}-byte lines`,
      measured: `${millions(median(ours))} per CPU-second; bare writes ${millions(median(bare))} (${slowdown.toFixed(2)}x)`,
      target: { text: "8 million, or within 1.5x", isMet: median(ours) >= 8e6 || slowdown <= 1.5 },
    },
  ];
}

function writeBare(path: string, content: Content): void {
  const descriptor = openSync(path, "a");
  for (let line = 0; line < LINES;) {
    const from = line % content.lines;
    const count = Math.min(LINES - line, content.mostFrom(from));
    writeSync(descriptor, content.bytes, from * LINE_BYTES, count * LINE_BYTES);
    line += count;
  }
  closeSync(descriptor);
}
