/** Loaded into the CLI ahead of its own code. It leaves each line's instants in the file that BENCH_SIGHTINGS names. */
import { writeFileSync } from "node:fs";
import { Accountant } from "#dist/measure/accountant.js";
import type { Sightings } from "#dist/measure/sightings.js";

export type Sighted = [stream: number, tag: number, sequence: number, createdUs: number, arrivedUs: number];

const kept: Sightings[] = [];
const { take } = Accountant.prototype;
Accountant.prototype.take = function (sightings) {
  kept.push(sightings);
  take.call(this, sightings);
};

process.on("exit", () => {
  const lines = kept.flatMap(({ stream, tag, sequence, count, createdUs, arrivedUs }) =>
    [...count].flatMap((lines, row) =>
      Array.from({ length: lines }, (_, line): Sighted => {
        return [stream[row]!, tag[row]!, sequence[row]! + line, createdUs[row]!, arrivedUs[row]!];
      }),
    ),
  );
  writeFileSync(process.env.BENCH_SIGHTINGS!, JSON.stringify(lines));
});
