import { gzipSync, zstdCompressSync } from "node:zlib";

/** In the order of their numbers in a batch's attributes. */
export const CODECS = ["none", "gzip", "snappy", "lz4", "zstd"] as const;

export type Codec = (typeof CODECS)[number];

export type Compressor = (plain: Buffer) => Uint8Array;

/** Each at the level that Kafka's own producer uses. */
const LOADERS: Record<Codec, () => Promise<Compressor>> = {
  none: async () => (plain) => plain,
  gzip: async () => (plain) => gzipSync(plain),
  snappy: async () => (await import("snappy")).compressSync,
  lz4: async () => (await import("lz4-napi")).compressFrameSync,
  zstd: async () => (plain) => zstdCompressSync(plain),
};

export function loadCompressor(codec: Codec): Promise<Compressor> {
  return LOADERS[codec]();
}
