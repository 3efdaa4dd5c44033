import { relative } from "node:path";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import type * as z from "zod";
import { Failure, messageOf } from "../failure/failure.js";
import { applyOverride, type Path } from "./overrides.js";
import { readTextFile } from "./text-file.js";

const MOST_PROBLEMS = 50;

/** They come with pasted text, and the parser's own errors for them point elsewhere. */
const SLIPS = [
  { pattern: /^ *\t/m, advice: "This line is indented with a tab. YAML takes only spaces." },
  { pattern: /\u00a0/, advice: "This is a no-break space. Replace it with an ordinary one." },
  { pattern: /^```/m, advice: "This is a Markdown fence. Remove it." },
];

/** A YAML file with its `--set` overrides. It collects what is wrong, and reports it all at once, by line. */
export class Source {
  private readonly document: Document;
  private readonly lines = new LineCounter();
  private readonly overridden: Path[] = [];
  private readonly problems: { order: number; text: string }[] = [];
  private readonly shownPath: string;
  private data: unknown;

  constructor(readonly path: string) {
    const near = relative(".", path);
    this.shownPath = near.startsWith("..") ? path : near;
    try {
      const text = readTextFile(path);
      this.document = parseDocument(text, {
        schema: "failsafe",
        merge: true,
        lineCounter: this.lines,
        prettyErrors: false,
        logLevel: "silent",
      });
      const slip = this.document.errors.length > 0 && SLIPS.find(({ pattern }) => pattern.test(text));
      if (slip) this.problemAt(text.search(slip.pattern), slip.advice);
      for (const { pos, message } of slip ? [] : this.document.errors) {
        this.problemAt(pos[0], `This is not valid YAML: ${message}.`);
      }
      this.throwProblems();
      this.data = this.document.toJS() ?? {};
    } catch (error) {
      throw new Failure("usage", messageOf(error));
    }
  }

  override(assignment: string): void {
    try {
      this.overridden.push(applyOverride(this.data, assignment));
    } catch (error) {
      this.problems.push({ order: -1, text: `--set ${assignment.split("=")[0]}  ${messageOf(error)}` });
    }
  }

  isOverridden(path: Path): boolean {
    return this.overrideAlong(path) !== undefined;
  }

  /** In the file's own order. */
  keysAt(path: Path): string[] {
    const node = this.document.getIn(path);
    return isMap(node) ? node.items.map(({ key }) => String(key)) : [];
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(this.data);
    for (const { path, message, code } of result.error?.issues ?? []) {
      this.report(path as Path, message, code === "unrecognized_keys" ? "key" : "value");
    }
    this.throwProblems();
    return result.data as T;
  }

  /** A message that starts in lower case continues a sentence whose subject is the path. */
  report(path: Path, message: string, at: "key" | "value" = "value"): void {
    const text = /^[a-z]/.test(message) ? `${path.join(".") || "The file"} ${message}` : message;
    const set = this.overrideAlong(path);
    if (set && (path.length >= set.length || at === "key")) {
      this.problems.push({ order: -1, text: `--set ${set.join(".")}  ${text}` });
    } else {
      this.problemAt(this.locate(path, at), text);
    }
  }

  /** Runs `work`, and reports what it throws as a problem at `path`. */
  attempt<T>(path: Path, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.report(path, messageOf(error));
      return undefined;
    }
  }

  throwProblems(): void {
    if (this.problems.length === 0) return;
    const all = [...new Set(this.problems.sort((a, b) => a.order - b.order).map(({ text }) => text))];
    const more = all.length > MOST_PROBLEMS ? [`and ${all.length - MOST_PROBLEMS} more.`] : [];
    throw new Failure("usage", [...all.slice(0, MOST_PROBLEMS), ...more].join("\n"));
  }

  /** The last override that lies at, above or below `path`. */
  private overrideAlong(path: Path): Path | undefined {
    return this.overridden.findLast((set) => set.slice(0, path.length).every((key, at) => sameKey(key, path[at])));
  }

  private problemAt(offset: number, text: string): void {
    const { line, col } = this.lines.linePos(offset);
    this.problems.push({ order: offset, text: `${this.shownPath}:${line}:${col}  ${text}` });
  }

  /** The offset of the deepest part of `path` that the file has. */
  private locate(path: Path, at: "key" | "value"): number {
    let node: Node | null = this.document.contents;
    for (const [depth, key] of path.entries()) {
      const pair = isMap(node)
        ? node.items.findLast((item) => isScalar(item.key) && sameKey(item.key.value, key))
        : undefined;
      const isLast = depth === path.length - 1;
      const next: unknown = isSeq(node) ? node.get(key, true) : isLast && at === "key" ? pair?.key : pair?.value;
      if (!isNode(next)) break;
      node = next;
    }
    return node?.range?.[0] ?? 0;
  }
}

function sameKey(a: unknown, b: unknown): boolean {
  return String(a).toLowerCase() === String(b).toLowerCase();
}
