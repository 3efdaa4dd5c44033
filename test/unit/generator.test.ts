import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Content, checkFilter } from "../../src/load/content.js";
import { Generator } from "../../src/load/generator.js";
import { PartlyWritten } from "../../src/load/sink.js";
import { createdUsNear, FILTERED_TAG, MarkerReader, PROBE_TAG } from "../../src/marker/marker.js";
import { Distribution } from "../../src/record/distribution.js";
import { MARKER_ID, phase, START_US, viewOf } from "../support/lines.js";

/** A generator in virtual time, whose sink keeps each line with what its marker says. */
function inVirtualTime(workload, room = Number.POSITIVE_INFINITY) {
  const lines = [];
  const reader = new MarkerReader(MARKER_ID);
  let nowUs = START_US;
  const sink = {
    tend: () => Number.POSITIVE_INFINITY,
    write(_stream, { bytes, starts }, from, to) {
      for (let line = from; line < to; line++) {
        if (lines.length === room) throw new PartlyWritten(line - from, "full");
        const text = bytes.subarray(starts[line], starts[line + 1]);
        if (!reader.read(viewOf(text), text.indexOf("tmk_"), text.length)) throw new Error("a damaged marker");
        const { stream, tag, sequence, time } = reader;
        lines.push({ stream, tag, sequence, atUs: createdUsNear(time, nowUs) - START_US, text: text.toString() });
      }
    },
  };
  const generator = new Generator({ streams: 1, lineBytes: 4096, seed: 1, ...workload }, MARKER_ID, sink, () => nowUs);
  /** `wake` says when the thread really wakes, given when it asked to. */
  function run(wake = (askedUs) => askedUs) {
    generator.start(START_US);
    for (let nextUs = generator.step(nowUs); Number.isFinite(nextUs); nextUs = generator.step(nowUs)) {
      nowUs = Math.max(nowUs, Math.ceil(START_US + wake(nextUs - START_US)));
    }
    return generator.writings(nowUs);
  }
  return { generator, lines, run };
}

test("however late it wakes, each phase gets its lines, and each stream's are numbered without a gap", async () => {
  const phases = [phase("a", 100, 1), phase("silence", 0, 1), { ...phase("ramp", 0, 1), toRate: 300 }];
  await fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 9 }),
      fc.iterator(fc.nat(700_000), { minLength: Infinity }),
      (streams, delays) => {
        const { lines, run } = inVirtualTime({ streams, phases });
        const writings = run((askedUs) => askedUs + delays.next().value);
        expect(phases.map((_, index) => lines.filter(({ tag }) => tag === index).length)).toEqual([100, 0, 150]);
        expect(writings.phases.map(({ written }) => written)).toEqual([100, 0, 150]);
        for (const [index, { written }] of writings.streams.entries()) {
          expect(lines.filter(({ stream }) => stream === index).map(({ sequence }) => sequence)).toEqual([
            ...Array(written).keys(),
          ]);
        }
      },
    ),
    { numRuns: 15 },
  );
});

test("after a freeze, lines are not backdated, the lag is recorded, and the schedule has not slipped", () => {
  const { lines, run } = inVirtualTime({ phases: [phase("steady", 10, 4)] });
  const { phases } = run((askedUs) => (askedUs > 1e6 && askedUs < 3e6 ? 3e6 : askedUs));
  expect(lines.slice(9, 13).map(({ atUs }) => atUs)).toEqual([0.9e6, 1e6, 3e6, 3e6]);
  expect(lines.at(-1).atUs).toBe(3.9e6);
  expect(Distribution.decode(phases[0].lag)).toMatchObject({ count: 40, maxUs: 1.9e6 });
});

test("weights set each stream's share", () => {
  const { run } = inVirtualTime({ streams: 3, weights: [8, 1, 1], phases: [phase("steady", 100, 2)] });
  expect(run().streams.map(({ written }) => written)).toEqual([160, 20, 20]);
});

test("probes fill a file past 1 KiB, and are not counted", () => {
  const { generator, lines } = inVirtualTime({ lineBytes: 256, phases: [phase("steady", 1, 1)] });
  generator.probe(0, 1024);
  expect(lines.map(({ tag, sequence }) => [tag, sequence])).toEqual([0, 1, 2, 3, 4].map((each) => [PROBE_TAG, each]));
  expect(generator.written()).toBe(0);
});

test("lines that the pipeline is meant to drop are counted and numbered apart", () => {
  const { lines, run } = inVirtualTime({ filtered: "DEBUG", phases: [phase("steady", 500, 1)] });
  const { phases } = run((askedUs) => askedUs + 50_000);
  const kept = lines.filter(({ text }) => !text.includes("DEBUG"));
  expect(lines.filter(({ tag }) => tag !== FILTERED_TAG)).toEqual(kept);
  expect(kept.map(({ sequence }) => sequence)).toEqual([...kept.keys()]);
  expect(phases[0]).toMatchObject({ written: kept.length, filtered: 500 - kept.length });
  expect(kept.length).toBeLessThan(500);
  expect(() => checkFilter({ lineBytes: 4096, seed: 1, filtered: "TRACE" })).toThrow("matches none");
});

test("when a write fails midway, only its whole lines count as written", () => {
  const { generator, run } = inVirtualTime({ phases: [phase("steady", 100, 1)] }, 7);
  expect(() => run((askedUs) => askedUs + 500_000)).toThrow("full");
  expect(generator.written()).toBe(7);
});

test.each([64, 127, 128, 200, 70_000])(
  "a line of %i bytes is that long, with its marker after the first word",
  (lineBytes) => {
    const lines = new Content({ lineBytes, seed: 1 }, MARKER_ID).bytes.toString().split(/(?<=\n)/);
    expect(lines.filter((line) => line.length !== lineBytes || !/^\S+ .*\btmk_\w{44}\b.*\n$/.test(line))).toEqual([]);
  },
);

test("a seed fixes the content, which compresses about as real logs do", () => {
  const contentOf = (seed) => new Content({ lineBytes: 256, seed }, MARKER_ID).bytes;
  expect(contentOf(1).equals(contentOf(1))).toBe(true);
  expect(contentOf(1).equals(contentOf(2))).toBe(false);
  const { lines, run } = inVirtualTime({ lineBytes: 256, phases: [phase("steady", 2000, 1)] });
  run();
  const text = lines.map((line) => line.text).join("");
  expect(text.length / gzipSync(text).length).toBeGreaterThan(4);
  expect(text.length / gzipSync(text).length).toBeLessThan(12);
});
