import type { Failure } from "../failure/failure.js";
import type { Address } from "../kafka/access.js";
import { startThread, type Thread } from "../thread/thread.js";

export interface DelayApi {
  /** Opens a loopback port that leads to `target`, half the round trip away in each direction. */
  frontFor(target: Address): Promise<Address>;
}

/** On a thread of its own, so that nothing else that the harness does can add to the delay. */
export function startDelay(roundTripMs: number, onFailure: (failure: Failure) => void): Thread<DelayApi> {
  const url = new URL("./broker-delay-thread.js", import.meta.url);
  return startThread(url, roundTripMs, { onEvent: () => {}, onFailure });
}
