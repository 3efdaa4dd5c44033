import type { RecordVisitor } from "../kafka/batches.js";
import { RecordTimes } from "../kafka/record-times.js";
import { RECORD_BYTES, RECORDS } from "../kafka/records.js";
import { createdUsNear, MARKER_BYTES, MarkerReader, SIGNATURE_BYTES, signatureOf } from "../marker/marker.js";
import { allocateSightings, copySightings, type Sightings } from "../measure/sightings.js";
import { RecordMarkers } from "./record-markers.js";

const ROWS = 8192;

/** Wherever the signature lies, one in every eleven pairs of a record's bytes lies wholly inside it. */
const STRIDE = SIGNATURE_BYTES - 1;

/**
 * In a long record, a native search leaps to the next underscore, five times as fast as striding. This much is strided
 * before each leap, so that text full of underscores or markers does not pay for a call at every one.
 */
const STRETCH = 384;
const UNDERSCORE = { byte: 0x5f, at: 3 };

/**
 * For each pair of bytes, a bit for each distance from a signature's start at which it lies. A constant, as `RECORDS`
 * is and for the same reason. Scanners can share it, since a bit too many only costs a look.
 */
const DISTANCES = new Uint16Array(0x10000);

/** Finds one repeat's markers anywhere in a record's bytes, whatever envelope they are in. */
export class Scanner implements RecordVisitor {
  /** Records with no marker of this repeat. */
  foreignRecords = 0;
  foreignBytes = 0;

  private readonly sightings = allocateSightings(ROWS);
  private readonly marker: MarkerReader;
  private readonly inRecord = new RecordMarkers();
  private readonly signature0: number;
  private readonly signature1: number;
  private readonly signature2: number;
  private readonly times = new RecordTimes();
  private partition = 0;
  private broker = 0;
  private opensBatch = 0;
  private firstStampMs = 0;
  private appendedMs = 0;
  private deltaMs = 0;
  private readMs = 0;
  private arrivedUs = 0;
  private readerLagUs = 0;
  /** The marker that would extend the last row. */
  private nextStream = -1;
  private nextTag = 0;
  private nextSequence = 0;
  private nextTime = 0;

  constructor(
    markerId: number,
    private readonly emit: (sightings: Sightings) => void,
  ) {
    this.marker = new MarkerReader(markerId);
    const signature = signatureOf(markerId);
    this.signature0 = signature.readInt32LE(0);
    this.signature1 = signature.readInt32LE(4);
    this.signature2 = signature.readInt32LE(8);
    for (let distance = 0; distance < STRIDE; distance++) {
      DISTANCES[signature.readUInt16LE(distance)]! |= 1 << distance;
    }
  }

  /** Says where and when the records that follow arrived. */
  begin(partition: number, arrivedUs: number, readerLagUs: number, broker = 0): void {
    this.partition = partition;
    this.broker = broker;
    this.arrivedUs = arrivedUs;
    this.readerLagUs = readerLagUs;
    this.nextStream = -1;
  }

  batch(firstStampMs: number, appendedMs: number): void {
    this.firstStampMs = firstStampMs;
    this.appendedMs = appendedMs;
    this.opensBatch = 1;
    this.nextStream = -1;
  }

  record(start: number, end: number): void {
    const { marker, inRecord } = this;
    let at = this.find(start, end);
    if (at < 0) {
      this.foreignRecords++;
      this.foreignBytes += end - start;
      return;
    }
    this.readTimes(start, end);
    // Most records hold one marker, and need no note of which they have shown.
    let isAlone = true;
    while (at >= 0) {
      const isWhole = marker.read(RECORDS, at, end);
      at = this.find(at + (isWhole ? MARKER_BYTES : SIGNATURE_BYTES), end);
      if (isAlone && at >= 0) {
        isAlone = false;
        inRecord.clear();
      }
      if (!isWhole) this.addRow(0);
      else if (isAlone || inRecord.add(marker.stream, marker.tag, marker.sequence)) this.sight();
    }
  }

  flush(): void {
    if (this.sightings.rows === 0) return;
    this.emit(copySightings(this.sightings));
    this.sightings.rows = 0;
    this.nextStream = -1;
  }

  private readTimes(start: number, end: number): void {
    const deltaMs = this.times.deltaMs(start, end);
    const readMs = this.times.headerMs(start, end);
    if (deltaMs === this.deltaMs && readMs === this.readMs) return;
    this.deltaMs = deltaMs;
    this.readMs = readMs;
    this.nextStream = -1;
  }

  /** Where the next signature starts, or -1. */
  private find(from: number, end: number): number {
    return end - from > 2 * STRETCH ? this.leap(from, end) : this.stride(from, end);
  }

  private leap(from: number, end: number): number {
    while (end - from > 2 * STRETCH) {
      const at = this.stride(from, from + STRETCH);
      if (at >= 0) return at;
      const underscore = RECORD_BYTES.indexOf(UNDERSCORE.byte, from + STRETCH - STRIDE + UNDERSCORE.at, end);
      if (underscore < 0) return -1;
      from = underscore - UNDERSCORE.at;
    }
    return this.stride(from, end);
  }

  private stride(from: number, end: number): number {
    for (let probe = from + STRIDE - 1; probe <= end - 2; probe = (probe + STRIDE) | 0) {
      const candidates = DISTANCES[RECORDS.getUint16(probe, true)]!;
      if (candidates === 0) continue;
      const at = this.confirm(probe, candidates, end);
      if (at >= 0) return at;
    }
    return -1;
  }

  private confirm(probe: number, candidates: number, end: number): number {
    while (candidates !== 0) {
      const distance = 31 - Math.clz32(candidates);
      const at = probe - distance;
      if (
        at + SIGNATURE_BYTES <= end &&
        RECORDS.getInt32(at, true) === this.signature0 &&
        RECORDS.getInt32(at + 4, true) === this.signature1 &&
        RECORDS.getInt32(at + 8, true) === this.signature2
      ) {
        return at;
      }
      candidates ^= 1 << distance;
    }
    return -1;
  }

  private sight(): void {
    const { stream, tag, sequence, time } = this.marker;
    if (
      stream === this.nextStream &&
      sequence === this.nextSequence &&
      time === this.nextTime &&
      tag === this.nextTag
    ) {
      this.sightings.count[this.sightings.rows - 1]!++;
    } else {
      this.addRow(1);
      this.nextStream = stream;
      this.nextTag = tag;
      this.nextTime = time;
    }
    this.nextSequence = sequence + 1;
  }

  private addRow(count: number): void {
    const { sightings, marker } = this;
    if (sightings.rows === ROWS) this.flush();
    const row = sightings.rows++;
    sightings.stream[row] = marker.stream;
    sightings.tag[row] = marker.tag;
    sightings.sequence[row] = marker.sequence;
    sightings.count[row] = count;
    sightings.partition[row] = this.partition;
    sightings.broker[row] = this.broker;
    sightings.opensBatch[row] = this.opensBatch;
    sightings.readMs[row] = this.readMs;
    sightings.stampedMs[row] = this.firstStampMs + this.deltaMs;
    sightings.appendedMs[row] = this.appendedMs;
    sightings.createdUs[row] = createdUsNear(marker.time, this.arrivedUs);
    sightings.arrivedUs[row] = this.arrivedUs;
    sightings.readerLagUs[row] = this.readerLagUs;
    this.opensBatch = 0;
    this.nextStream = -1;
  }
}
