import type { Block, Document } from "../document.js";

/** A terminal ends on the verdict, where the eye is. A page starts with it, under its heading. */
export function splitLead(document: Document): { head: Block[]; rest: Block[] } {
  const head = [
    ...document.slice(0, 1).filter(({ kind }) => kind === "heading"),
    ...document.filter(({ kind }) => kind === "verdict"),
    ...document.filter(({ kind }) => kind === "findings"),
  ];
  return { head, rest: document.filter((block) => !head.includes(block)) };
}
