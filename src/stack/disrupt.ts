import type { Disruption } from "../scenario/plan-faults.js";
import type { Service } from "./service.js";

/** As long as a service manager would wait. A preset's own grace is for throwing a run's state away. */
const STOP_GRACE_MS = 30_000;

const struck = new WeakSet<Service>();

/** Returns anything that the user should know of how it went. */
export async function disrupt(services: readonly Service[], how: Disruption): Promise<string | undefined> {
  if (services.some((service) => struck.has(service))) {
    throw new Error("Its target was still under an earlier fault. Leave more time between them.");
  }
  for (const service of services) struck.add(service);
  const beganMs = performance.now();
  const graceMs = how === "stop" ? STOP_GRACE_MS : 0;
  try {
    await Promise.all(services.map((service) => (how === "pause" ? service.pause() : service.stop(graceMs))));
  } catch (error) {
    await restore(services, how).catch(() => {});
    throw error;
  }
  const wasForced = graceMs > 0 && performance.now() - beganMs >= graceMs;
  return wasForced ? `It had not stopped ${graceMs / 1000} s after SIGTERM, and was killed.` : undefined;
}

/** In the order that they first started. */
export async function restore(services: readonly Service[], how: Disruption): Promise<void> {
  for (const service of services) {
    await (how === "pause" ? service.resume() : service.start());
    struck.delete(service);
  }
}
