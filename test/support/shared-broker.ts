import { startBroker } from "#dist/stack/broker.js";
import { createScratch } from "#dist/stack/scratch.js";
import { startup } from "./startup.js";

/** One real broker for every test that does not need its own. */
export default async function setup(project) {
  const scratch = createScratch();
  const broker = await startBroker({ version: "4.4.0", config: {} }, scratch.dir, startup);
  project.provide("brokerPort", broker.access.brokers[0].port);
  return async () => {
    await broker[Symbol.asyncDispose]();
    await scratch[Symbol.asyncDispose]();
  };
}
