import type { LoadFigures, PhaseFigures, RunRecord } from "./run-record.js";

/** A run as a row of a listing: small enough to hold a whole ledger's. */
export interface RunSummary
  extends Pick<RunRecord, "id" | "scenario" | "startedAt" | "verdict" | "reasons" | "partial" | "labels"> {
  repeats: number;
  /** With several processes, these three name each, joined by " + ". */
  pipeline: string;
  version: string;
  jdk: string;
  kafka: string;
  machine: string;
  commit: string;
  total: LoadFigures;
  phases: PhaseFigures[];
}

export function summarise(record: RunRecord): RunSummary {
  const { id, scenario, startedAt, verdict, reasons, partial, labels, total, phases, setup } = record;
  const joined = (parts: (string | undefined)[]): string => parts.filter(Boolean).join(" + ");
  return {
    id,
    scenario,
    startedAt,
    verdict,
    reasons,
    partial,
    labels,
    repeats: record.repeats.length,
    pipeline: joined(setup.pipeline.map(({ name }) => name)),
    version: joined(setup.pipeline.map(({ version }) => version)),
    jdk: joined(setup.pipeline.map(({ java }) => java?.version)),
    kafka: setup.kafka.version ?? "",
    machine: describeMachine(setup.machine),
    commit: setup.git?.commit ?? "",
    total,
    phases,
  };
}

export function describeMachine({ cpu, cores, limits }: RunRecord["setup"]["machine"]): string {
  return `${limits.cores ?? cores} x ${cpu}`;
}

export function describePipeline({ pipeline, version, jdk }: RunSummary): string {
  return [pipeline, version, jdk && `JDK ${jdk}`].filter(Boolean).join(" ");
}

export function describeLabels(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join("; ");
}
