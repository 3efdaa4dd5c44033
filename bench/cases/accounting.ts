import { fileURLToPath } from "node:url";
import { formatBytes, formatCount } from "#dist/record/units.js";
import type { Row } from "../support/row.js";
import { timed } from "../support/timed.js";

const LINES = 1e9;
const ACCOUNT = fileURLToPath(new URL("../support/account-half.js", import.meta.url));

/** The accounting's worst case, in a process of its own so that the peak memory is all its doing. */
export default async function accounting(): Promise<Row[]> {
  const { cpuSeconds, stdout } = await timed(process.execPath, ACCOUNT, String(LINES));
  const { lost, lostRangeCount, peakBytes } = JSON.parse(stdout);
  if (lost !== LINES / 2 || lostRangeCount !== LINES / 2) throw new Error(`The counts are wrong: ${stdout}`);
  return [
    {
      what: `${formatCount(LINES)} lines, every other one lost`,
      measured: `${formatBytes(peakBytes)} at the peak, in ${Math.round(cpuSeconds)} CPU-seconds`,
      target: { text: "under 500 MB", isMet: peakBytes < 500e6 },
    },
  ];
}
