/** Producers batch about a megabyte. Past this, a batch is a decompression bomb or corrupt. */
export const MAX_BATCH_BYTES = 256 * 1024 * 1024;

/**
 * The records of the batch that this thread is reading. The compiler drops its checks on a view that is a constant,
 * which saves several times the copy. Only the pages that have been touched take memory.
 */
export const RECORDS = new DataView(new ArrayBuffer(MAX_BATCH_BYTES));
export const RECORD_BYTES: Buffer = Buffer.from(RECORDS.buffer);

/** Puts `blocks` end to end at the start of `RECORDS`, and returns their size. */
export function holdRecords(blocks: Iterable<Uint8Array>): number {
  let size = 0;
  for (const block of blocks) {
    checkSize(size + block.length);
    RECORD_BYTES.set(block, size);
    size += block.length;
  }
  return size;
}

export function checkSize(size: number): void {
  if (size > MAX_BATCH_BYTES) throw new Error(`it unpacks to over ${MAX_BATCH_BYTES / 2 ** 20} MiB`);
}
