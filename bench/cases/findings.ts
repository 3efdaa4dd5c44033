import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Finding } from "#dist/record/run-record.js";
import { formatPercent } from "#dist/record/units.js";
import { runCli } from "../support/cli.js";
import type { Row } from "../support/row.js";

const PLANTS = fileURLToPath(new URL("../../../bench/plants/", import.meta.url));
const HEALTHY_RATES = [5, 50, 200, 1000, 2000, 2000, 5000, 10_000, 20_000, 50_000];

function describe(findings: Finding[]): string {
  return findings.map(({ id, share }) => (share ? `${id} ${formatPercent(share)}` : id)).join(", ") || "none";
}

/** Each cause, planted in real Flume and Kafka, and then ten runs with nothing wrong. */
export default async function findings(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const file of readdirSync(PLANTS).filter((name) => name.endsWith(".yaml"))) {
    const id = file.replace(/\.yaml$/, "");
    const { findings } = (await runCli(PLANTS + file)).record;
    rows.push({ what: id, measured: describe(findings), target: { text: "first", isMet: findings[0]?.id === id } });
  }
  for (const [index, rate] of HEALTHY_RATES.entries()) {
    // Every other run has no warm-up, so that a cold JVM is among them.
    const phases = [
      { name: "first", rate, duration: "3s", warmup: index % 2 === 1 },
      { name: "second", rate, duration: "4s" },
    ];
    const scenario = { load: { files: 3, phases }, pipeline: { use: "flume" }, kafka: { partitions: 3 } };
    const { findings } = (await runCli(scenario)).record;
    const target = { text: "none", isMet: findings.length === 0 };
    rows.push({ what: `healthy, ${rate} lines/s`, measured: describe(findings), target });
  }
  return rows;
}
