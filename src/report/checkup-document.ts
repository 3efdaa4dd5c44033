import type { Checkup } from "../record/checkup.js";
import type { Document } from "./document.js";

export function checkupDocument({ scenario, steps }: Checkup): Document {
  const failed = steps.find(({ status }) => status === "failed");
  const items = steps.map(({ name, status, detail }) => `${name}: ${status === "ok" ? detail : status}`);
  return [
    { kind: "list", title: scenario, items },
    failed
      ? { kind: "verdict", tone: "bad", word: `BROKEN: ${failed.name}`, reasons: [failed.detail] }
      : { kind: "verdict", tone: "good", word: "READY", reasons: [] },
  ];
}
