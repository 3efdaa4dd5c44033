import { type Progress, progressLine } from "../report/progress.js";
import { printable } from "../report/terminal.js";

const PLAIN_EVERY_MS = 10_000;
const logUpdate = process.stderr.isTTY && !process.env.CI ? await import("log-update") : undefined;

/** Progress on stderr: one line redrawn on a terminal, and elsewhere a plain line for each phase or ten seconds. */
export class LiveOutput {
  // The cursor is left showing, since nothing could restore it after kill -9.
  private readonly redraw = logUpdate?.createLogUpdate(process.stderr, { showCursor: true });
  private last = { stage: "", atMs: 0 };

  note(text: string): void {
    this.clear();
    process.stderr.write(`${printable(text)}\n`);
  }

  progress(progress: Progress): void {
    const line = progressLine(progress);
    const now = { stage: `${progress.title} ${progress.repeat} ${progress.phase}`, atMs: performance.now() };
    if (this.redraw) this.redraw(printable(line));
    else if (now.stage !== this.last.stage || now.atMs - this.last.atMs >= PLAIN_EVERY_MS) {
      this.last = now;
      this.note(line);
    }
  }

  clear(): void {
    this.redraw?.clear();
  }
}
