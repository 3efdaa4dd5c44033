import { Failure } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";

const ADDRESS = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i;

/** A port alone is one on loopback, so that nothing is opened to other hosts unasked. */
export function addressOf(flag: string, text: string, example: string): Address {
  const [, ipv6, name, port] = ADDRESS.exec(text.trim()) ?? [];
  if (!(Number(port) <= 65_535)) {
    throw new Failure("usage", `${flag} takes a port or host:port, such as ${example}, not "${text}".`);
  }
  return { host: ipv6 ?? (name || "127.0.0.1"), port: Number(port) };
}
