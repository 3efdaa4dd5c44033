import type { Accountant } from "./accountant.js";
import type { Books } from "./books.js";
import type { Tally } from "./tally.js";
import type { Writings } from "./writings.js";

/**
 * Settles the books of a fleet in which some hosts are gone. Such a host wrote at least what arrived from it, and at
 * least what it last reported. Its pipeline may have gone with it, so the difference is pending, and never loss.
 */
export function settleWithUnconfirmed(
  accountant: Accountant,
  writings: Writings,
  streamsEach: number,
  drained: boolean,
): Books {
  const gone = (writings.unconfirmed ?? []).map((host) => ({
    ...host,
    arrived: accountant.deliveredFrom(host.firstStream, streamsEach),
  }));
  const phases = writings.phases.map((phase, index) => {
    const arrived = gone.reduce((lines, host) => lines + host.arrived[index]!, 0);
    return { ...phase, written: phase.written + arrived, scheduledLines: phase.scheduledLines + arrived };
  });
  const books = accountant.settle({ ...writings, phases }, drained);
  const addPending = (tally: Tally, lines: number): void => {
    tally.written += Math.max(0, lines);
    tally.pending += Math.max(0, lines);
  };
  for (const { firstStream, writings: last, arrived } of gone) {
    for (const [index, { written }] of last?.phases.entries() ?? []) {
      addPending(books.phases[index]!, written - arrived[index]!);
    }
    for (const [index, { measured }] of last?.streams.entries() ?? []) {
      const tally = books.streams[firstStream + index]!;
      addPending(tally, measured - tally.written);
    }
  }
  return books;
}
