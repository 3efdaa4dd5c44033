import type { LineRange } from "../record/run-record.js";

/** A moment or a span that may cost lines or repeat them: a rotation, a new file, a fault. */
export interface Incident {
  /** Read as "beside the NAME at 20s". */
  name: string;
  atUs: number;
  /** Infinity while it lasts. Absent for a moment. */
  untilUs?: number;
  detail?: string;
  /** How long after its end the pipeline may still deliver lines that it held up. */
  lateMs?: number;
  /** For an incident of one file: its stream, and the sequence number of the first line after it. */
  stream?: number;
  sequence?: number;
}

/** A range of one stream's lines, both ends included, with when they were written. */
export interface WrittenRange {
  stream: number;
  from: number;
  to: number;
  fromUs: number;
  toUs: number;
}

interface Kept extends Incident {
  untilUs: number;
  /** When the oldest line that was on its way at the time had been written. */
  inFlightFromUs: number;
}

/** A shipper that restarts goes back to positions saved some seconds before. A rotation acts where it falls. */
const REACH_US = { pipeline: 5_000_000, file: 1_000_000 };
const MOST_KEPT = 20_000;
const MOST_NAMED = 10;

/** A repeat's incidents, for tying ranges to them and for telling the drain how long to wait. */
export class Incidents {
  private kept: Kept[] = [];
  private readonly open = new Set<Kept>();
  private endedUs = Number.NEGATIVE_INFINITY;
  private lateUs = Number.NEGATIVE_INFINITY;

  /** `hasTroubleAt` says whether a line on either side of a place is missing or was repeated. */
  constructor(private readonly hasTroubleAt: (stream: number, sequence: number) => boolean) {}

  get isEmpty(): boolean {
    return this.kept.length === 0;
  }

  /** Returns the way to end one that lasts. */
  add(incident: Incident, inFlightFromUs: number = incident.atUs): (untilUs: number) => void {
    const { atUs, untilUs = atUs, lateMs = 0 } = incident;
    const kept = { ...incident, untilUs, inFlightFromUs: Math.min(atUs, inFlightFromUs) };
    if (this.kept.push(kept) > MOST_KEPT) this.forgetHarmless();
    const end = (endUs: number): void => {
      kept.untilUs = endUs;
      this.open.delete(kept);
      this.endedUs = Math.max(this.endedUs, endUs);
      this.lateUs = Math.max(this.lateUs, endUs + lateMs * 1000);
    };
    if (Number.isFinite(untilUs)) end(untilUs);
    else this.open.add(kept);
    return end;
  }

  /** When the last incident ended, and until when lines may still come because of one. */
  aftermath(): { endedUs: number; lateUs: number } {
    return { endedUs: this.open.size > 0 ? Number.POSITIVE_INFINITY : this.endedUs, lateUs: this.lateUs };
  }

  /** The incidents that struck the range's lines, or failing that the nearest within reach. */
  beside({ stream, from, to, fromUs, toUs }: WrittenRange, startUs: number): LineRange["beside"] {
    const candidates = this.kept.filter((each) => (each.stream ?? stream) === stream);
    const gapUs = (each: Kept): number =>
      each.sequence === from ? 0 : Math.max(0, each.inFlightFromUs - toUs, fromUs - each.untilUs);
    const struck = candidates.filter((each) =>
      each.sequence === undefined ? gapUs(each) === 0 : from < each.sequence && each.sequence <= to + 1,
    );
    const nearest = candidates
      .filter((each) => gapUs(each) <= REACH_US[each.stream === undefined ? "pipeline" : "file"])
      .sort((a, b) => gapUs(a) - gapUs(b));
    // A file that is sent again is repeated only as far as it had been read, which is just short of its rotation.
    const closing = nearest.find(({ sequence = -1 }) => sequence > to);
    const all = closing && !struck.includes(closing) ? [...struck, closing] : struck;
    const named = struck.length > 0 ? all.slice(0, MOST_NAMED) : nearest.slice(0, 1);
    if (named.length === 0) return undefined;
    return named.map(({ name, atUs }) => ({ name, atMs: Math.round((atUs - startUs) / 1000) }));
  }

  /** Days of rotations would not fit. Of the older half, only those that did harm stay, and faults. */
  private forgetHarmless(): void {
    const older = this.kept.splice(0, MOST_KEPT / 2);
    const harmful = older.filter(
      ({ stream, sequence }) => stream === undefined || this.hasTroubleAt(stream, sequence!),
    );
    this.kept = [...harmful.slice(0, MOST_KEPT / 4), ...this.kept];
  }
}
