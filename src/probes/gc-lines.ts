/** When a line was logged, by whichever of the two clocks it gives. */
export interface Stamp {
  epochMs?: number;
  uptimeMs?: number;
}

export interface GcEvent {
  /** Of the pause's start. */
  stamp: Stamp;
  pause?: { ms: number; full: boolean };
  heapBytes?: number;
}

const DATE = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[.,]\d{3}[+-]\d\d:?\d\d/;
const UPTIME = /\[ *(\d+[.,]\d+)s *\]|(?:^|: )(\d+[.,]\d+): (?:#\d+: )?\[/;
const MILLIS = /\[ *(\d+)ms *\]/;
const UNIFIED_PAUSE = /GC\((\d+)\) (?:[yYO]: )?Pause (.*) (\d+[.,]\d+)ms\s*$/;
const HEAP_AFTER = /->(\d+(?:[.,]\d+)?)([BKMG])/g;
/** ZGC and Shenandoah free memory outside their pauses. */
const CONCURRENT_HEAP = /GC\(\d+\) (?:(?:Garbage|Major|Minor) Collection|Concurrent cleanup) .*->/;
const OLD_PAUSE = /\[(Full GC|GC)(?! concurrent| ref-proc| Worker)[ (,[-]/;
const OLD_DURATION = /, (\d+[.,]\d+) secs\]/g;
/** These pauses collect nothing, or only a part, so the heap after them is not what is live. */
const MARKING = /^(Remark|Cleanup|Initial Mark)|\[GC (remark|cleanup|\(CMS)/;
const OF_A_GC_LOG = /GC\(\d+\)|\[gc[, \]]|\[(Full )?GC|^CommandLine flags:|\] Using /;
/** No JVM writes a number so long. */
const GARBLED = /\d{21}/;
const LONGEST_ENTRY = 64 * 1024;

/** Reads the log of one JVM: the unified format of JDK 9 and later, or that of JDK 8, with any level of detail. */
export class GcLines {
  /** A file with no line of a GC log says nothing, least of all that there were no pauses. */
  isRecognised = false;
  /** ZGC's pauses are only in `gc+phases`. */
  lacksPauses = false;
  /** The latest uptime that was logged. */
  uptimeMs: number | undefined;
  private last: { id: number; ms: number } | undefined;
  /** An entry of JDK 8 whose brackets are still open. */
  private open = "";

  take(line: string): GcEvent | undefined {
    if (GARBLED.test(line)) return undefined;
    this.isRecognised ||= OF_A_GC_LOG.test(line);
    if (this.open || OLD_PAUSE.test(line)) return this.takeOld(this.open + line);
    const [, id, what = "", duration = ""] = UNIFIED_PAUSE.exec(line) ?? [];
    if (id === undefined) {
      if (!CONCURRENT_HEAP.test(line) && !/^\s*\[Eden: .* Heap: /.test(line)) return undefined;
      if (line.includes(" Collection ") && !this.last) this.lacksPauses = true;
      return { stamp: {}, heapBytes: heapAfter(line) };
    }
    const whole = { id: Number(id), ms: decimal(duration) };
    // Serial logs a young pause after the full one that it led to, with that one's time in its own.
    const nestedMs = what.startsWith("Young") && this.last?.id === whole.id + 1 ? this.last.ms : 0;
    this.last = whole;
    this.lacksPauses = false;
    const stamp = stampOf(line);
    this.uptimeMs = stamp.uptimeMs;
    return {
      stamp: {
        epochMs: stamp.epochMs && stamp.epochMs - whole.ms,
        uptimeMs: stamp.uptimeMs && stamp.uptimeMs - whole.ms,
      },
      pause: { ms: Math.max(0, whole.ms - nestedMs), full: what.startsWith("Full") },
      heapBytes: MARKING.test(what) ? undefined : heapAfter(what),
    };
  }

  private takeOld(entry: string): GcEvent | undefined {
    const isOpen = entry.split("[").length > entry.split("]").length;
    this.open = isOpen && entry.length < LONGEST_ENTRY ? entry : "";
    const seconds = [...entry.matchAll(OLD_DURATION)].at(-1)?.[1];
    if (isOpen || seconds === undefined) return undefined;
    const [ms, stamp] = [1000 * decimal(seconds), stampOf(entry)];
    this.uptimeMs = stamp.uptimeMs && stamp.uptimeMs + ms;
    // CMS and Serial fall back on a full collection inside an entry that began as a young one.
    const full = /\[Full GC|\[(Tenured|CMS)(:|\d| \()/.test(entry);
    const heapBytes = MARKING.test(entry) ? undefined : heapAfter(entry);
    return { stamp, pause: { ms, full }, heapBytes };
  }
}

function stampOf(line: string): Stamp {
  const date = DATE.exec(line)?.[0];
  const [, unified, old] = UPTIME.exec(line) ?? [];
  const millis = Number(MILLIS.exec(line)?.[1]) || undefined;
  const isEpoch = millis !== undefined && millis > 1e12;
  const seconds = unified ?? old;
  return {
    epochMs: date ? Date.parse(date.replace(",", ".")) || undefined : isEpoch ? millis : undefined,
    uptimeMs: seconds ? 1000 * decimal(seconds) : isEpoch ? undefined : millis,
  };
}

/** The whole heap comes after its generations, and before the space for classes. */
function heapAfter(text: string): number | undefined {
  const [, size, unit] = [...text.replace(/\[Metaspace:.*?\]/, "").matchAll(HEAP_AFTER)].at(-1) ?? [];
  return size ? decimal(size) * 1024 ** "BKMG".indexOf(unit!) : undefined;
}

/** The JVM writes numbers in the locale of its process. */
function decimal(text: string): number {
  return Number(text.replace(",", "."));
}
