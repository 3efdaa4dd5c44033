const CHUNK_LINES = 2 ** 16;

const EMPTY = Int32Array.of(0);
const FULL = Int32Array.of(-1);

export type Kind = "seen" | "missing";

function lowBits(count: number): number {
  return count >= 32 ? -1 : count <= 0 ? 0 : ~(-1 << count);
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

interface Chunk {
  /** Freed once every line of the chunk has been seen. */
  bits: Int32Array | undefined;
  seen: number;
}

/** Which sequence numbers of one stream have arrived. Memory follows the lines missing, not the lines written. */
export class SeenLines {
  /** One past the highest sequence number seen. */
  end = 0;
  /** Every chunk below this one is full, and has left the map. */
  private firstOpen = 0;
  private readonly chunks = new Map<number, Chunk>();
  private lastIndex = -1;
  private last: Chunk | undefined;

  /** `repeated` is told of each line that is added again. */
  constructor(private readonly repeated?: SeenLines) {}

  /** Marks `from` up to `to`, and returns how many of them are new. */
  add(from: number, to: number): number {
    if (to > this.end) this.end = to;
    let fresh = 0;
    while (from < to) {
      const index = Math.floor(from / CHUNK_LINES);
      const base = index * CHUNK_LINES;
      const stop = Math.min(to, base + CHUNK_LINES);
      const chunk = index < this.firstOpen ? undefined : this.chunkAt(index);
      if (chunk?.bits) fresh += this.addToChunk(chunk, chunk.bits, base, from - base, stop - base);
      else this.repeated?.add(from, stop);
      from = stop;
    }
    return fresh;
  }

  /** The ranges below `written` that have not been seen, ascending, each as its first and last. */
  missing(written: number): Generator<[from: number, to: number]> {
    return this.ranges("missing", written);
  }

  *ranges(kind: Kind, below: number): Generator<[from: number, to: number]> {
    const wanted = kind === "seen" ? 1 : 0;
    let start = -1;
    for (let base = 0; base < below; base += CHUNK_LINES) {
      const words = this.wordsAt(base / CHUNK_LINES);
      // A chunk that is empty or full is all of one kind, so its first line speaks for it.
      const lines = words.length > 1 ? Math.min(CHUNK_LINES, below - base) : 1;
      for (let line = 0; line < lines; line++) {
        const isWanted = ((words[line >> 5]! >> line) & 1) === wanted;
        if (isWanted && start < 0) start = base + line;
        else if (!isWanted && start >= 0) {
          yield [start, base + line - 1];
          start = -1;
        }
      }
    }
    if (start >= 0) yield [start, below - 1];
  }

  /** How many `ranges` would give, counted 32 lines at a time. */
  countRanges(kind: Kind, below: number): number {
    const flip = kind === "seen" ? 0 : -1;
    let count = 0;
    let carry = 0;
    for (let base = 0; base < below; base += CHUNK_LINES) {
      const words = this.wordsAt(base / CHUNK_LINES);
      for (let index = 0; index < words.length && base + index * 32 < below; index++) {
        const word = words[index]! ^ flip;
        count += countBits(word & ~((word << 1) | carry) & lowBits(below - base - index * 32));
        carry = word >>> 31;
      }
    }
    return count;
  }

  /** How many of `from` up to `to` have been seen. */
  count(from: number, to: number): number {
    let count = 0;
    for (let base = from - (from % CHUNK_LINES); base < to; base += CHUNK_LINES) {
      const words = this.wordsAt(base / CHUNK_LINES);
      const first = Math.max(0, from - base);
      const end = Math.min(CHUNK_LINES, to - base);
      if (words === FULL) count += end - first;
      else if (words !== EMPTY) {
        for (let line = first & ~31; line < end; line += 32) {
          count += countBits(words[line >> 5]! & lowBits(end - line) & ~lowBits(first - line));
        }
      }
    }
    return count;
  }

  private wordsAt(index: number): Int32Array {
    if (index < this.firstOpen) return FULL;
    const chunk = this.chunks.get(index);
    return chunk ? (chunk.bits ?? FULL) : EMPTY;
  }

  private chunkAt(index: number): Chunk {
    if (index !== this.lastIndex) {
      this.last = this.chunks.getOrInsertComputed(index, emptyChunk);
      this.lastIndex = index;
    }
    return this.last!;
  }

  private addToChunk(chunk: Chunk, bits: Int32Array, base: number, from: number, to: number): number {
    let fresh = 0;
    for (let line = from | 0; line < to; line++) {
      const word = bits[line >> 5]!;
      if ((word >> line) & 1) this.repeated?.add(base + line, base + line + 1);
      else fresh++;
      bits[line >> 5] = word | (1 << line);
    }
    chunk.seen += fresh;
    if (chunk.seen === CHUNK_LINES) {
      chunk.bits = undefined;
      while (this.chunks.get(this.firstOpen)?.seen === CHUNK_LINES) this.chunks.delete(this.firstOpen++);
    }
    return fresh;
  }
}

function emptyChunk(): Chunk {
  return { bits: new Int32Array(CHUNK_LINES / 32), seen: 0 };
}
