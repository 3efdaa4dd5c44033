import { formatMs } from "#dist/record/units.js";
import { runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

export default async function quickstart(): Promise<Row[]> {
  const { record, startSeconds } = await runCli("quickstart");
  const { p99 } = record.total.latencyMs;
  return [
    {
      what: "first line",
      measured: `after ${startSeconds.toFixed(1)} s`,
      target: { text: "within 10 s", isMet: startSeconds < 10 },
    },
    {
      what: "P99",
      measured: `${formatMs(p99)} ms, ${record.verdict}`,
      target: { text: "under 10 ms", isMet: p99! < 10 },
    },
  ];
}
