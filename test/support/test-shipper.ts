import { fileURLToPath } from "node:url";

const SHIPPER = fileURLToPath(new URL("shipper.mjs", import.meta.url));

/** A scenario's `pipeline` section, for the shipper with known faults. */
export function testShipper(faults = {}) {
  return { command: [process.execPath, SHIPPER, "{{logDir}}", "{{brokers}}", "{{topic}}", JSON.stringify(faults)] };
}

export const steady = (rate, duration, more = {}) => ({ phases: [{ name: "steady", rate, duration }], ...more });
