import { RECORDS } from "./records.js";

const EPOCH_MS_DIGITS = 13;

/** Reads the times inside one record of `RECORDS`. It keeps its place in a field, so that nothing is allocated. */
export class RecordTimes {
  private at = 0;

  /** The producer's stamp, as milliseconds after its batch's first. The broker leaves it alone under LogAppendTime. */
  deltaMs(start: number, end: number): number {
    // Nearly every record takes this way, which is short enough to be inlined.
    const byte = start + 1 < end ? RECORDS.getUint8(start + 1) : 0;
    if (byte < 0x80) return (byte >> 1) ^ -(byte & 1);
    this.at = start + 1;
    return this.varint(end);
  }

  /** The time in the record's one header that holds decimal milliseconds, as Flume writes them; or else 0. */
  headerMs(start: number, end: number): number {
    // A record with no headers ends in their count.
    return RECORDS.getUint8(end - 1) === 0 ? 0 : this.searchHeaders(start, end);
  }

  private searchHeaders(start: number, end: number): number {
    this.at = start + 1;
    this.varint(end); // the timestamp delta
    this.varint(end); // the offset delta
    this.skipBytes(end); // the key
    this.skipBytes(end); // the value
    let found = 0;
    for (let headers = this.varint(end); headers > 0 && this.at < end; headers--) {
      this.skipBytes(end);
      if (this.skipBytes(end) !== EPOCH_MS_DIGITS || this.at > end) continue;
      const timeMs = decimalAt(this.at - EPOCH_MS_DIGITS, this.at);
      if (timeMs > 0 && found > 0 && timeMs !== found) return 0;
      found ||= timeMs;
    }
    return found;
  }

  private skipBytes(end: number): number {
    const length = this.varint(end);
    if (length > 0) this.at += length;
    return length;
  }

  private varint(end: number): number {
    let zigzag = 0;
    for (let scale = 1; this.at < end && scale < 2 ** 70; scale *= 128) {
      const byte = RECORDS.getUint8(this.at++);
      if (scale === 1 && byte < 0x80) return (byte >> 1) ^ -(byte & 1);
      zigzag += (byte & 0x7f) * scale;
      if (byte < 0x80) break;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }
}

function decimalAt(from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) {
    const digit = RECORDS.getUint8(at) - 0x30;
    if (digit < 0 || digit > 9) return 0;
    value = value * 10 + digit;
  }
  return value;
}
