import type { Finding } from "./run-record.js";

export interface CheckStep {
  name: string;
  /** Every step after one that failed is `not tried`. */
  status: "ok" | "failed" | "not tried";
  /** What was found, or what went wrong and how to mend it. */
  detail: string;
}

/** What `check` found, hop by hop. */
export interface Checkup {
  /** Or the name of a bare config. */
  scenario: string;
  verdict: "pass" | "fail";
  steps: CheckStep[];
  /** What reading the pipeline's config showed. They fail only the check of a bare config. */
  findings: Finding[];
  /** Records in the measured topic that were not ours. Absent when the check did not get that far. */
  otherTraffic?: { recordsPerSecond: number; bytesPerSecond: number };
}
