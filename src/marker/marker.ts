/**
 * The token in each line: twelve words of four letters, each letter one hexadecimal digit.
 *
 *   word  0      1-2   3       4                     5-6        7-9             10-11
 *         tmk_   run   stream  tag, sequence's top   sequence   creation, µs    checksum
 *
 * The digits are lower-case consonants, so that a pipeline that masks numbers, drops words or folds case leaves
 * the marker alone.
 */
export const MARKER_BYTES = 48;

/** The prefix and the run, which are the same in every line of a repeat. */
export const SIGNATURE_BYTES = 12;

/** A line's tag is the index of its phase, or one of these. */
export const PROBE_TAG = 255;
export const FILTERED_TAG = 254;

const DIGITS = "bcdfghjklmnpqrst";
const TWO_32 = 2 ** 32;
const TWO_48 = 2 ** 48;

const lettersOfByte = new Uint16Array(256);
/** Negative for any two bytes that are not digits, and still negative once shifted and joined with others. */
const byteOfLetters = new Int16Array(0x10000).fill(-1);
for (let byte = 0; byte < 256; byte++) {
  const letters = DIGITS.charCodeAt(byte >> 4) | (DIGITS.charCodeAt(byte & 15) << 8);
  lettersOfByte[byte] = letters;
  byteOfLetters[letters] = byte;
}

function encodeWord(value: number): number {
  return lettersOfByte[(value >>> 8) & 255]! | (lettersOfByte[value & 255]! << 16);
}

function decodeWord(view: DataView, at: number): number {
  const word = view.getInt32(at, true);
  return (byteOfLetters[word & 0xffff]! << 8) | byteOfLetters[word >>> 16]!;
}

/** One to one in each argument, so a change confined to any one field always changes the checksum. */
function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function checksumBase(markerId: number, stream: number, head: number, timeHigh: number, timeLow: number): number {
  return mix(mix(mix(markerId, (stream << 16) | head), timeHigh), timeLow);
}

export function signatureOf(markerId: number): Buffer {
  const signature = Buffer.alloc(SIGNATURE_BYTES, "tmk_");
  signature.writeInt32LE(encodeWord(markerId >>> 16), 4);
  signature.writeInt32LE(encodeWord(markerId), 8);
  return signature;
}

/** What the lines of one write share. They are numbered on from `sequence`. */
export interface Stamp {
  markerId: number;
  stream: number;
  tag: number;
  sequence: number;
  createdUs: number;
}

/** Completes the markers at `places[from]` to `places[to - 1]`, whose signatures are already there. */
export function stampMarkers(view: DataView, places: Int32Array, from: number, to: number, stamp: Stamp): void {
  const { markerId, stream, tag, sequence, createdUs } = stamp;
  const sequenceHigh = Math.floor(sequence / TWO_32);
  const untilCarry = (sequenceHigh + 1) * TWO_32 - sequence;
  if (to - from > untilCarry) {
    stampMarkers(view, places, from + untilCarry, to, { ...stamp, sequence: sequence + untilCarry });
    to = from + untilCarry;
  }
  const head = (tag << 8) | sequenceHigh;
  const timeHigh = Math.floor(createdUs / TWO_32) & 0xffff;
  const timeLow = createdUs | 0;
  const base = checksumBase(markerId, stream, head, timeHigh, timeLow);
  const streamWord = encodeWord(stream);
  const headWord = encodeWord(head);
  const timeWord0 = encodeWord(timeHigh);
  const timeWord1 = encodeWord(timeLow >>> 16);
  const timeWord2 = encodeWord(timeLow);
  for (let line = from, low = sequence | 0; line < to; line++, low = (low + 1) | 0) {
    const at = places[line]!;
    const checksum = mix(base, low);
    view.setInt32(at + 12, streamWord, true);
    view.setInt32(at + 16, headWord, true);
    view.setInt32(at + 20, encodeWord(low >>> 16), true);
    view.setInt32(at + 24, encodeWord(low), true);
    view.setInt32(at + 28, timeWord0, true);
    view.setInt32(at + 32, timeWord1, true);
    view.setInt32(at + 36, timeWord2, true);
    view.setInt32(at + 40, encodeWord(checksum >>> 16), true);
    view.setInt32(at + 44, encodeWord(checksum), true);
  }
}

/** Decodes into its own fields, so that reading a marker allocates nothing. */
export class MarkerReader {
  /** After a failed read these two are only what the marker claims, and negative where it cannot be read. */
  stream = 0;
  tag = 0;
  sequence = 0;
  /** The creation time's low 48 bits; see `createdUsNear`. */
  time = 0;

  /** The letters that the lines of one write share, as last decoded, and what they give towards the checksum. */
  private readonly shared = new Int32Array(5);
  private base = 0;
  private sequenceHigh = 0;
  private isSharedWhole = false;

  constructor(private readonly markerId: number) {}

  /** `at` is where the signature was found, and `end` where the record ends. False means damaged. */
  read(view: DataView, at: number, end: number): boolean {
    if (at + MARKER_BYTES > end) {
      this.stream = at + 16 <= end ? decodeWord(view, at + 12) : -1;
      this.tag = at + 20 <= end ? decodeWord(view, at + 16) >> 8 : -1;
      this.isSharedWhole = false;
      return false;
    }
    const { shared } = this;
    const isSame =
      this.isSharedWhole &&
      view.getInt32(at + 36, true) === shared[4] &&
      view.getInt32(at + 12, true) === shared[0] &&
      view.getInt32(at + 16, true) === shared[1] &&
      view.getInt32(at + 28, true) === shared[2] &&
      view.getInt32(at + 32, true) === shared[3];
    if (!isSame && !this.readShared(view, at)) return false;
    const sequence0 = decodeWord(view, at + 20);
    const sequence1 = decodeWord(view, at + 24);
    const checksum0 = decodeWord(view, at + 40);
    const checksum1 = decodeWord(view, at + 44);
    if ((sequence0 | sequence1 | checksum0 | checksum1) < 0) return false;
    const sequenceLow = (sequence0 << 16) | sequence1;
    if (mix(this.base, sequenceLow) !== ((checksum0 << 16) | checksum1)) return false;
    this.sequence = this.sequenceHigh * TWO_32 + (sequenceLow >>> 0);
    return true;
  }

  private readShared(view: DataView, at: number): boolean {
    const { shared } = this;
    shared[0] = view.getInt32(at + 12, true);
    shared[1] = view.getInt32(at + 16, true);
    shared[2] = view.getInt32(at + 28, true);
    shared[3] = view.getInt32(at + 32, true);
    shared[4] = view.getInt32(at + 36, true);
    const stream = decodeWord(view, at + 12);
    const head = decodeWord(view, at + 16);
    const time0 = decodeWord(view, at + 28);
    const time1 = decodeWord(view, at + 32);
    const time2 = decodeWord(view, at + 36);
    const timeLow = (time1 << 16) | time2;
    this.stream = stream;
    this.tag = head >> 8;
    this.sequenceHigh = head & 255;
    this.time = time0 * TWO_32 + (timeLow >>> 0);
    this.base = checksumBase(this.markerId, stream, head, time0, timeLow);
    this.isSharedWhole = (stream | head | time0 | time1 | time2) >= 0;
    return this.isSharedWhole;
  }
}

/** A marker's time wraps every 8.9 years; the creation time is the reading nearest to the arrival. */
export function createdUsNear(time: number, arrivedUs: number): number {
  return time + Math.floor((arrivedUs - time) * (1 / TWO_48) + 0.5) * TWO_48;
}
