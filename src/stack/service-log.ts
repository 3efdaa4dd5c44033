import { appendFileSync, closeSync, existsSync, fstatSync, openSync, readSync, statSync, truncateSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";

const END_BYTES = 16 * 1024;
const MOST_BYTES = 8 * 1024 * 1024;
const TRIM_MS = 1000;
const LINES_QUOTED = 8;
const LINE_LENGTH = 400;
const TROUBLE = /error|exception|fatal|severe|panic|fail|refus|denied|unable|cannot|could not|invalid|warn/i;

/** What a process printed. It goes to a file, so that neither side can hold up the other. */
export class ServiceLog {
  constructor(readonly path: string) {}

  /** Cuts the file back to its excerpt whenever it grows large. The process appends, so it need not be told. */
  keepBounded(): Disposable {
    const timer = setInterval(() => {
      try {
        if (statSync(this.path).size <= MOST_BYTES) return;
        const excerpt = this.excerpt();
        truncateSync(this.path);
        appendFileSync(this.path, excerpt);
      } catch {
        // A full disk or a removed folder shows elsewhere, in better words.
      }
    }, TRIM_MS).unref();
    return { [Symbol.dispose]: () => clearInterval(timer) };
  }

  /** All of a short log, or the first and last lines of a long one. */
  excerpt(): string {
    // It lies in the process's own folder, which the process may tidy.
    if (!existsSync(this.path)) return "";
    const descriptor = openSync(this.path, "r");
    try {
      const { size } = fstatSync(descriptor);
      const read = (at: number, length: number): string => {
        const bytes = Buffer.alloc(length);
        return stripVTControlCharacters(bytes.toString("utf8", 0, readSync(descriptor, bytes, 0, length, at)));
      };
      if (size <= 2 * END_BYTES) return read(0, size);
      // Whole lines only: half a password would no longer be recognised as one.
      const [head, tail] = [read(0, END_BYTES), read(size - END_BYTES, END_BYTES)];
      const wholeTail = tail.includes("\n") ? tail.slice(tail.indexOf("\n") + 1) : "";
      return `${head.slice(0, head.lastIndexOf("\n") + 1)}[the middle of ${size} bytes is left out]\n${wholeTail}`;
    } finally {
      closeSync(descriptor);
    }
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
    return chosen.map((line) => `\n  | ${shorten(line)}`).join("");
  }
}
