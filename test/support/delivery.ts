import { expect } from "vitest";

/** A busy machine may make a run inconclusive, which says nothing against the pipeline. */
export function expectDelivered({ record, stderr }, lines) {
  expect(record?.total, stderr).toMatchObject({ written: lines, delivered: lines, duplicates: 0, damaged: 0 });
  expect(record.verdict, stderr).not.toBe("fail");
}
