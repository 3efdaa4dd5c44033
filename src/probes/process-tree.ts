import { readdirSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { fieldOf, hasProc, PROC, readOrEmpty, requireProc } from "./proc.js";
import type { Usage } from "./usage.js";

/** The kernel's unit towards programs, whatever its own tick. */
const TICKS_PER_SECOND = 100;

interface Stat {
  parent: number;
  group: number;
  /** With that of the children that it has waited for, so that short-lived ones count. */
  ticks: number;
}

type Totals = Required<Pick<Usage, "cpuSeconds" | "readBytes" | "writtenBytes">>;

/** A process, all that descends from it, and all that has stayed in its group. */
export class ProcessTree {
  /** A stranger never becomes a member, so each is looked at once. */
  private strangers = new Set<number>();
  private members = new Set<number>();
  private readonly totals: Totals = { cpuSeconds: 0, readBytes: 0, writtenBytes: 0 };
  private last: Totals = { ...this.totals };

  constructor(
    readonly root: number,
    private readonly proc: string = PROC,
  ) {}

  usage(): Usage {
    const now = { cpuSeconds: 0, readBytes: 0, writtenBytes: 0, memoryBytes: 0, openFiles: 0 };
    for (const [pid, { ticks }] of this.scan()) {
      const io = readOrEmpty(`${this.proc}/${pid}/io`);
      now.cpuSeconds += ticks / TICKS_PER_SECOND;
      now.readBytes += fieldOf(io, "read_bytes");
      now.writtenBytes += fieldOf(io, "write_bytes");
      now.memoryBytes += this.memoryOf(pid);
      now.openFiles += openFilesOf(pid, this.proc);
    }
    // An orphan that ends takes its totals with it, and that must not read as a reset.
    const known = (["cpuSeconds", "readBytes", "writtenBytes"] as const).filter((key) => !Number.isNaN(now[key]));
    for (const key of known) {
      this.totals[key] += Math.max(0, now[key] - this.last[key]);
      this.last[key] = now[key];
      now[key] = this.totals[key];
    }
    return now;
  }

  /** The program of the largest JVM, since a launcher or a helper may be one too. */
  java(): string | undefined {
    if (!hasProc(this.proc)) return undefined;
    const jvms = [...this.scan().keys()].flatMap((pid) => {
      const program = this.programOf(pid);
      return basename(program) === "java" ? { program, bytes: this.memoryOf(pid) } : [];
    });
    return jvms.sort((a, b) => b.bytes - a.bytes)[0]?.program;
  }

  private scan(): Map<number, Stat> {
    requireProc(this.proc);
    const pids = readdirSync(this.proc).map(Number).filter(Boolean);
    const others = new Map<number, Stat>();
    for (const pid of pids) {
      const stat = this.strangers.has(pid) ? undefined : this.statOf(pid);
      if (stat) others.set(pid, stat);
    }
    const found = new Map<number, Stat>();
    for (let size = -1; size < found.size;) {
      size = found.size;
      for (const [pid, stat] of others) {
        if (pid === this.root || stat.group === this.root || this.members.has(pid) || found.has(stat.parent)) {
          found.set(pid, stat);
          others.delete(pid);
        }
      }
    }
    this.members = new Set(found.keys());
    this.strangers = new Set(pids.filter((pid) => !found.has(pid)));
    return found;
  }

  private statOf(pid: number): Stat | undefined {
    const text = readOrEmpty(`${this.proc}/${pid}/stat`);
    // The name before these may hold anything, brackets included.
    const [state, ...fields] = text.slice(text.lastIndexOf(")") + 2).split(" ");
    if (!state) return undefined;
    const ticks = fields.slice(10, 14).reduce((total, field) => total + Number(field), 0);
    return { parent: Number(fields[0]), group: Number(fields[1]), ticks };
  }

  private memoryOf(pid: number): number {
    return 1024 * fieldOf(readOrEmpty(`${this.proc}/${pid}/status`), "VmRSS") || 0;
  }

  private programOf(pid: number): string {
    try {
      return readlinkSync(`${this.proc}/${pid}/exe`);
    } catch {
      return "";
    }
  }
}

export function openFilesOf(pid: number, proc: string = PROC): number {
  try {
    return readdirSync(`${proc}/${pid}/fd`).length;
  } catch {
    return Number.NaN;
  }
}
