import { appendFileSync, closeSync, openSync, readSync, statSync, truncateSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";

const END_BYTES = 16 * 1024;
const MOST_BYTES = 8 * 1024 * 1024;
const TRIM_MS = 1000;
const LINES_QUOTED = 8;
const LINE_LENGTH = 400;
const TROUBLE = /error|exception|fatal|severe|panic|fail|refus|denied|unable|cannot|could not|invalid|warn/i;

/** What a process printed. It goes to a file, so that neither side can hold up the other. */
export class ServiceLog {
  private watch: { pattern: RegExp; readTo: number; line?: string } | undefined;

  constructor(readonly path: string) {}

  watchFor(pattern: RegExp): void {
    this.watch = { pattern, readTo: 0 };
  }

  /** The first line that matches what is watched for, however much was printed around it. */
  sighting(): string | undefined {
    const { watch } = this;
    if (!watch || watch.line !== undefined) return watch?.line;
    const fresh = this.bytesAt(watch.readTo, this.size() - watch.readTo);
    const lines = fresh.subarray(0, fresh.lastIndexOf("\n") + 1);
    watch.readTo += lines.length;
    watch.line = textOf(lines)
      .split("\n")
      .find((line) => watch.pattern.test(line));
    return watch.line;
  }

  /** Cuts the file back to its excerpt whenever it grows large. The process appends, so it need not be told. */
  keepBounded(): Disposable {
    const timer = setInterval(() => {
      try {
        if (this.size() <= MOST_BYTES) return;
        const excerpt = this.excerpt();
        this.sighting();
        truncateSync(this.path);
        if (this.watch) this.watch.readTo = 0;
        appendFileSync(this.path, excerpt);
      } catch {
        // A full disk or a removed folder shows elsewhere, in better words.
      }
    }, TRIM_MS).unref();
    return { [Symbol.dispose]: () => clearInterval(timer) };
  }

  /** All of a short log, or the first and last lines of a long one. */
  excerpt(): string {
    const size = this.size();
    if (size <= 2 * END_BYTES) return textOf(this.bytesAt(0, size));
    // Whole lines only: half a password would no longer be recognised as one.
    const [head, tail] = [textOf(this.bytesAt(0, END_BYTES)), textOf(this.bytesAt(size - END_BYTES, END_BYTES))];
    const wholeTail = tail.includes("\n") ? tail.slice(tail.indexOf("\n") + 1) : "";
    return `${head.slice(0, head.lastIndexOf("\n") + 1)}[the middle of ${size} bytes is left out]\n${wholeTail}`;
  }

  /** The lines most likely to say what went wrong, indented for a message; empty if it printed nothing. */
  quote(): string {
    const lines = this.excerpt()
      .split("\n")
      .filter((line) => line.trim() !== "" && !/^\s+(at |\.\.\. \d+ )/.test(line));
    const troubled = lines.filter((line) => TROUBLE.test(line));
    // A retry loop says one thing many times, with only its numbers changing.
    const distinct = [...new Map(troubled.map((line) => [line.replace(/\d+/g, ""), line])).values()];
    const chosen =
      lines.length > LINES_QUOTED && distinct.length > 0 ? distinct.slice(0, LINES_QUOTED) : lines.slice(-LINES_QUOTED);
    const shorten = (line: string): string =>
      line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH).replace(/\S*$/, "")}...` : line;
    const sighted = this.watch?.line;
    const quoted = sighted === undefined || chosen.includes(sighted) ? chosen : [sighted, ...chosen];
    return quoted.map((line) => `\n  | ${shorten(line)}`).join("");
  }

  /** It lies in the process's own folder, which the process may tidy. */
  private size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  private bytesAt(at: number, length: number): Buffer {
    if (length <= 0) return Buffer.alloc(0);
    const descriptor = openSync(this.path, "r");
    try {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, at));
    } finally {
      closeSync(descriptor);
    }
  }
}

function textOf(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString());
}
