import { formatCount, formatMs, formatPercent } from "#dist/record/units.js";
import { runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

const FILES = { "1,000 equal files": 1000, "one hot file among 1,000": [{ share: "90%" }, { count: 999 }] };

/** How late lines are written to a thousand files, while real Flume and Kafka compete for the same cores. */
export default async function manyFiles(): Promise<Row[]> {
  const phases = [
    { name: "warm-up", rate: 100_000, duration: "15s", warmup: true },
    { name: "steady", rate: 100_000, duration: "10s" },
  ];
  const rows: Row[] = [];
  for (const [what, files] of Object.entries(FILES)) {
    const { record, coresIn } = await runCli({ load: { files, lineBytes: 200, phases }, pipeline: { use: "flume" } });
    const { achievedPerSecond, generatorLagMs } = record.total.harness;
    const lag = `generator lag P99 ${formatMs(generatorLagMs.p99)} ms`;
    rows.push({
      what,
      measured: `${formatCount(achievedPerSecond)} lines/s, ${lag}; the harness took ${formatPercent(coresIn("steady"))} of a core`,
      target: { text: "under 2 ms", isMet: generatorLagMs.p99! < 2 },
    });
  }
  return rows;
}
