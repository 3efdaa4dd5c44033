const FIRST_BYTES = 64 * 1024;

/** Far above any response to a request of ours, and below the length that a TLS alert would be read as. */
const MAX_FRAME_BYTES = 256 * 1024 * 1024;

export class NotKafkaError extends Error {
  constructor() {
    super("its answer is not Kafka's protocol");
  }
}

/**
 * Cuts a byte stream into length-prefixed frames. The socket reads straight into one buffer that is used again and
 * again, so a response is never copied or joined, and a frame is valid only during `onFrame`.
 */
export class Frames {
  private buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  private filled = 0;

  constructor(private readonly onFrame: (frame: Buffer) => void) {}

  /** Where the next bytes go. */
  space(): Buffer {
    return this.filled === 0 ? this.buffer : this.buffer.subarray(this.filled);
  }

  received(bytes: number): void {
    this.filled += bytes;
    let start = 0;
    let needed = 0;
    while (this.filled - start >= 4) {
      const size = 4 + this.buffer.readUInt32BE(start);
      if (size < 8 || size > MAX_FRAME_BYTES) throw new NotKafkaError();
      if (this.filled - start < size) {
        needed = size;
        break;
      }
      this.onFrame(this.buffer.subarray(start, start + size));
      start += size;
    }
    const target = needed > this.buffer.length ? Buffer.allocUnsafeSlow(Math.ceil(needed * 1.5)) : this.buffer;
    if (start < this.filled && (start > 0 || target !== this.buffer)) this.buffer.copy(target, 0, start, this.filled);
    this.buffer = target;
    this.filled -= start;
  }
}
