import { formatCount, formatMs, formatPercent } from "#dist/record/units.js";
import { runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

const RATES = [200, 2000, 20_000, 100_000];

/** How late lines are written, while real Flume and Kafka compete for the same cores. */
export default async function pacing(): Promise<Row[]> {
  const phases = [
    { name: "warm-up", rate: 50_000, duration: "15s", warmup: true },
    ...RATES.map((rate) => ({ name: `${formatCount(rate)} lines/s`, rate, duration: "8s" })),
  ];
  const { record, coresIn } = await runCli({ load: { files: 2, lineBytes: 200, phases }, pipeline: { use: "flume" } });
  return record.phases.slice(1).map(({ name, harness: { generatorLagMs } }) => ({
    what: name,
    measured: `generator lag P99 ${formatMs(generatorLagMs.p99)} ms; the harness took ${formatPercent(coresIn(name))} of a core`,
    target: { text: "under 1 ms", isMet: generatorLagMs.p99! < 1 },
  }));
}
