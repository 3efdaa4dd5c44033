import { Failure } from "../failure/failure.js";
import { type Address, parseAddress } from "../kafka/access.js";

/** A port alone is one on loopback, so that nothing is opened to other hosts unasked. */
export function addressOf(flag: string, text: string, example: string): Address {
  const address = parseAddress(text.trim().replace(/^\d+$/, ":$&"), { host: "127.0.0.1" });
  if (!address) throw new Failure("usage", `${flag} takes a port or host:port, such as ${example}, not "${text}".`);
  return address;
}
