import type { Checkup } from "../record/checkup.js";
import { plural } from "../record/units.js";
import type { Block, Document } from "./document.js";

export function checkupDocument(checkup: Checkup): Document {
  const { scenario, steps, findings } = checkup;
  const items = steps.map(({ name, status, detail }) => `${name}: ${status === "ok" ? detail : status}`);
  return [
    { kind: "list", title: scenario, items },
    ...(findings.length > 0 ? [{ kind: "findings", title: "Findings", findings } satisfies Block] : []),
    verdictOf(checkup),
  ];
}

function verdictOf({ verdict, steps, findings }: Checkup): Block {
  const failed = steps.find(({ status }) => status === "failed");
  if (failed) return { kind: "verdict", tone: "bad", word: `BROKEN: ${failed.name}`, reasons: [failed.detail] };
  const found = plural(findings.length, "finding");
  if (verdict === "fail") return { kind: "verdict", tone: "bad", word: `FAIL: ${found}`, reasons: [] };
  return { kind: "verdict", tone: "good", word: findings.length > 0 ? `READY, with ${found}` : "READY", reasons: [] };
}
