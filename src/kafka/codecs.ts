import { createRequire } from "node:module";
import { gunzipSync, type ZlibOptions, zstdDecompressSync } from "node:zlib";
import { checkSize, holdRecords, MAX_BATCH_BYTES } from "./records.js";

const require = createRequire(import.meta.url);

/** How the Java producer starts a snappy batch. Other producers send one bare block. */
const JAVA_SNAPPY_MAGIC = Buffer.from("82534e4150505900", "hex");
const JAVA_SNAPPY_HEADER_BYTES = 16;

/** The most that one byte of lz4 can stand for. */
const LZ4_RATIO = 255;

const MOST_CHUNK_BYTES = 2 * 1024 * 1024;

type Sizes = Pick<ZlibOptions, "maxOutputLength" | "chunkSize">;

let snappy: typeof import("snappy") | undefined;
let lz4: typeof import("lz4-napi") | undefined;

/** In the order of the codec's number in a batch's attributes. */
const DECOMPRESSORS: ((compressed: Buffer) => Iterable<Uint8Array>)[] = [
  (plain) => [plain],
  inOnePiece(gunzipSync),
  function* (compressed) {
    snappy ??= require("snappy") as typeof import("snappy");
    for (const block of snappyBlocks(compressed)) {
      checkSize(sizeInSnappy(block));
      yield snappy.uncompressSync(block) as Buffer;
    }
  },
  (compressed) => {
    lz4 ??= require("lz4-napi") as typeof import("lz4-napi");
    checkSize(mostInLz4(compressed));
    return [lz4.decompressFrameSync(compressed)];
  },
  inOnePiece(zstdDecompressSync),
];

/** Unpacks into `RECORDS`, and returns the size. */
export function decompress(codec: number, compressed: Buffer): number {
  const decompressor = DECOMPRESSORS[codec];
  if (!decompressor) throw new Error(`compression type ${codec} is unknown`);
  return holdRecords(decompressor(compressed));
}

/** Output that outgrows its first chunk is joined by a copy, so the chunk is sized by how well the last batch packed. */
function inOnePiece(unpack: (compressed: Buffer, options: Sizes) => Buffer): (compressed: Buffer) => Buffer[] {
  let ratio = 4;
  return (compressed) => {
    const chunkSize = Math.min(MOST_CHUNK_BYTES, 1024 + Math.ceil(1.1 * ratio * compressed.length));
    const plain = unpack(compressed, { maxOutputLength: MAX_BATCH_BYTES, chunkSize });
    ratio = plain.length / compressed.length || ratio;
    return [plain];
  };
}

/** The library takes no limit, so the size is bounded beforehand, from the frame's header and the length of each block. */
function mostInLz4(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  const blockBytes = 2 ** (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));
  let most = 0;
  for (let at = 7 + (flags & 8) + 4 * (flags & 1), length = 1; length > 0; at += 4 + length + (flags & 16) / 4) {
    length = frame.readUInt32LE(at) & 0x7fffffff;
    most += Math.min(blockBytes, LZ4_RATIO * length);
  }
  return most;
}

function* snappyBlocks(compressed: Buffer): Iterable<Buffer> {
  if (!compressed.subarray(0, JAVA_SNAPPY_MAGIC.length).equals(JAVA_SNAPPY_MAGIC)) {
    yield compressed;
    return;
  }
  for (let at = JAVA_SNAPPY_HEADER_BYTES; at < compressed.length;) {
    const end = at + 4 + compressed.readUInt32BE(at);
    yield compressed.subarray(at + 4, end);
    at = end;
  }
}

/** A block begins with its size, as a varint, which the library would allocate on trust. */
function sizeInSnappy(block: Buffer): number {
  let size = 0;
  for (let at = 0, byte = 0x80; byte > 0x7f && at < 5; at++) {
    byte = block.readUInt8(at);
    size += (byte & 0x7f) * 128 ** at;
  }
  return size;
}
