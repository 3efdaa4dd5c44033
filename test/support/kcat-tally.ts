// A count of a topic that shares no code with Tailmark: kcat reads it, and markers are decoded from their layout.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const MARKER = /tmk_[a-z]{8}([a-z]{4})([a-z]{2})([a-z]{10})[a-z]{20}/g;
const FIRST_SPECIAL_TAG = 254;

const number = (letters) => [...letters].reduce((sum, letter) => sum * 16 + "bcdfghjklmnpqrst".indexOf(letter), 0);

/** The sequence numbers below `end` for which `holds` is true, as `[first, last]` ranges. */
function rangesWhere(end, holds) {
  const ranges = [];
  for (let sequence = 0; sequence < end; sequence++) {
    if (!holds(sequence)) continue;
    if (ranges.at(-1)?.[1] === sequence - 1) ranges.at(-1)[1] = sequence;
    else ranges.push([sequence, sequence]);
  }
  return ranges;
}

/** Over every phase, warm-up too. The topic must hold one repeat of one run, with each marker once in its record. */
export async function kcatTally({ brokers, topic }, within = []) {
  const [program, ...words] = [...within, "kcat", "-C", "-q", "-e", "-o", "beginning", "-b", brokers, "-t", topic];
  const kcat = spawn(program, words, {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const copies = [];
  createInterface({ input: kcat.stdout }).on("line", (line) => {
    for (const [, stream, tag, sequence] of line.matchAll(MARKER)) {
      if (number(tag) >= FIRST_SPECIAL_TAG) continue;
      copies[number(stream)] ??= [];
      const ofStream = copies[number(stream)];
      ofStream[number(sequence)] = (ofStream[number(sequence)] ?? 0) + 1;
    }
  });
  const [code] = await once(kcat, "close");
  if (code !== 0) throw new Error(`kcat exited with ${code}`);

  const streams = Array.from(copies, (counts = []) => ({
    delivered: counts.reduce((lines) => lines + 1, 0),
    duplicates: counts.reduce((lines, count) => lines + count - 1, 0),
    repeated: rangesWhere(counts.length, (sequence) => counts[sequence] > 1),
    missing: (written) => rangesWhere(written, (sequence) => !counts[sequence]),
  }));
  const sum = (key) => streams.reduce((total, stream) => total + stream[key], 0);
  return { delivered: sum("delivered"), duplicates: sum("duplicates"), streams };
}
