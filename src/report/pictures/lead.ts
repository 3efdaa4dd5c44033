import type { Block, Document } from "../document.js";

/** A terminal ends on the verdict, where the eye is. A page starts with it, under its heading. */
export function splitLead(document: Document): { head: Block[]; findings: Block[]; rest: Block[] } {
  const head = [
    ...document.slice(0, 1).filter(({ kind }) => kind === "heading"),
    ...document.filter(({ kind }) => kind === "verdict"),
  ];
  const findings = document.filter(({ kind }) => kind === "findings");
  return { head, findings, rest: document.filter((block) => !head.includes(block) && !findings.includes(block)) };
}
