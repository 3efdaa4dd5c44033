import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startService } from "#dist/stack/service.js";

/** When the kernel saw a marker on its way to the broker, and back. */
export interface Crossing {
  sentUs?: number;
  returnedUs?: number;
}

const FILE_HEADER_BYTES = 24;
const PACKET_HEADER_BYTES = 16;
const SOURCE_PORT_AT = 14 + 20;

/** Runs `work` while tcpdump watches one port of our own on loopback. The crossings are by marker. */
export async function capturing<T>(
  port: number,
  dir: string,
  work: () => Promise<T>,
): Promise<[T, Map<string, Crossing>]> {
  const path = join(dir, "packets.pcap");
  const command = ["tcpdump", "-i", "lo", "-B", "65536", "-Z", "root", "-w", path, `tcp port ${port}`];
  const tcpdump = await startService({ command, logPath: join(dir, "tcpdump.log"), stopGraceMs: 5000 });
  // It takes packets from the kernel once a second.
  const result = await work().finally(() => sleep(1500).then(() => tcpdump[Symbol.asyncDispose]()));

  const file = readFileSync(path);
  const crossings = new Map<string, Crossing>();
  for (let at = FILE_HEADER_BYTES; at < file.length; at += PACKET_HEADER_BYTES + file.readUInt32LE(at + 8)) {
    const atUs = file.readUInt32LE(at) * 1e6 + file.readUInt32LE(at + 4);
    const packet = file.subarray(at + PACKET_HEADER_BYTES, at + PACKET_HEADER_BYTES + file.readUInt32LE(at + 8));
    const way = packet.readUInt16BE(SOURCE_PORT_AT) === port ? "returnedUs" : "sentUs";
    for (const marker of packet.toString("latin1").match(/tmk_[a-z]{44}/g) ?? []) {
      crossings.set(marker, { [way]: atUs, ...crossings.get(marker) });
    }
  }
  return [result, crossings];
}
