import { peakRate } from "../record/load-shape.js";
import type { Workload } from "../record/setup.js";
import type { ChannelNeed } from "../record/stages.js";

export const CHANNEL_SECONDS = 10;

export function channelNeed({ phases, lineBytes }: Workload): ChannelNeed {
  const peakPerSecond = peakRate(phases);
  const lines = Math.ceil(peakPerSecond * CHANNEL_SECONDS);
  return { peakPerSecond, lines, bytes: Math.round(lines * lineBytes) };
}
