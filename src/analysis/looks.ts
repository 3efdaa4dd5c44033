const GROWTH = 1.5;
const SPENT = 1 / 3;

/**
 * The share of the error budget for judging after so many rounds, or 0 if that is not a time to look. Looking after
 * every round with the whole budget would find a change in the end, in anything. So looks grow further apart, each
 * spends a third of what is left, and the last spends all of it. Which is the last must not depend on the figures.
 */
export function shareOfLook(rounds: number, firstLook: number, isLast: boolean): number {
  let [look, left] = [firstLook, 1];
  for (; look < rounds; look = Math.ceil(look * GROWTH)) left *= 1 - SPENT;
  return isLast ? left : look === rounds ? left * SPENT : 0;
}
