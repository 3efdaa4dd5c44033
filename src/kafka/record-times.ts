const EPOCH_MS_DIGITS = 13;

/** Reads the times inside one undecoded record. It keeps its place in a field, so that nothing is allocated. */
export class RecordTimes {
  private at = 0;

  /** The producer's stamp, as milliseconds after its batch's first. The broker leaves it alone under LogAppendTime. */
  deltaMs(view: DataView, start: number, end: number): number {
    // Nearly every record takes this way, which is short enough to be inlined.
    const byte = start + 1 < end ? view.getUint8(start + 1) : 0;
    if (byte < 0x80) return (byte >> 1) ^ -(byte & 1);
    this.at = start + 1;
    return this.varint(view, end);
  }

  /** The time in the record's one header that holds decimal milliseconds, as Flume writes them; or else 0. */
  headerMs(view: DataView, start: number, end: number): number {
    // A record with no headers ends in their count.
    return view.getUint8(end - 1) === 0 ? 0 : this.searchHeaders(view, start, end);
  }

  private searchHeaders(view: DataView, start: number, end: number): number {
    this.at = start + 1;
    this.varint(view, end); // the timestamp delta
    this.varint(view, end); // the offset delta
    this.skipBytes(view, end); // the key
    this.skipBytes(view, end); // the value
    let found = 0;
    for (let headers = this.varint(view, end); headers > 0 && this.at < end; headers--) {
      this.skipBytes(view, end);
      if (this.skipBytes(view, end) !== EPOCH_MS_DIGITS || this.at > end) continue;
      const timeMs = decimalAt(view, this.at - EPOCH_MS_DIGITS, this.at);
      if (timeMs > 0 && found > 0 && timeMs !== found) return 0;
      found ||= timeMs;
    }
    return found;
  }

  private skipBytes(view: DataView, end: number): number {
    const length = this.varint(view, end);
    if (length > 0) this.at += length;
    return length;
  }

  private varint(view: DataView, end: number): number {
    let zigzag = 0;
    for (let scale = 1; this.at < end && scale < 2 ** 70; scale *= 128) {
      const byte = view.getUint8(this.at++);
      if (scale === 1 && byte < 0x80) return (byte >> 1) ^ -(byte & 1);
      zigzag += (byte & 0x7f) * scale;
      if (byte < 0x80) break;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }
}

function decimalAt(view: DataView, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) {
    const digit = view.getUint8(at) - 0x30;
    if (digit < 0 || digit > 9) return 0;
    value = value * 10 + digit;
  }
  return value;
}
