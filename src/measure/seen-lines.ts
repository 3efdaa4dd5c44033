const CHUNK_LINES = 2 ** 16;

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

  /** Marks `from` up to `to`, and returns how many of them are new. */
  add(from: number, to: number): number {
    if (to > this.end) this.end = to;
    let fresh = 0;
    while (from < to) {
      const index = Math.floor(from / CHUNK_LINES);
      const base = index * CHUNK_LINES;
      const stop = Math.min(to, base + CHUNK_LINES);
      if (index >= this.firstOpen) fresh += this.addToChunk(this.chunkAt(index), from - base, stop - base);
      from = stop;
    }
    return fresh;
  }

  /** The ranges below `written` that have not been seen, ascending, each as its first and last. */
  *missing(written: number): Generator<[from: number, to: number]> {
    let gapStart = -1;
    for (let base = this.firstOpen * CHUNK_LINES; base < written; base += CHUNK_LINES) {
      const chunk = this.chunks.get(base / CHUNK_LINES);
      // A chunk that is absent or full is all of one kind, so its first line speaks for it.
      const lines = chunk?.bits ? Math.min(CHUNK_LINES, written - base) : 1;
      for (let line = 0; line < lines; line++) {
        const seen = chunk !== undefined && (!chunk.bits || (chunk.bits[line >> 5]! & (1 << line)) !== 0);
        if (!seen && gapStart < 0) gapStart = base + line;
        else if (seen && gapStart >= 0) {
          yield [gapStart, base + line - 1];
          gapStart = -1;
        }
      }
    }
    if (gapStart >= 0) yield [gapStart, written - 1];
  }

  private chunkAt(index: number): Chunk {
    if (index !== this.lastIndex) {
      if (!this.chunks.has(index)) this.chunks.set(index, { bits: new Int32Array(CHUNK_LINES / 32), seen: 0 });
      this.last = this.chunks.get(index);
      this.lastIndex = index;
    }
    return this.last!;
  }

  private addToChunk(chunk: Chunk, from: number, to: number): number {
    const { bits } = chunk;
    if (!bits) return 0;
    let fresh = 0;
    for (let line = from | 0; line < to; line++) {
      const word = bits[line >> 5]!;
      fresh += ~(word >> line) & 1;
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
