/** How many of some ascending numbers are below `limit`. */
export function countBelow(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = ascending.length; low < high;) {
    const middle = (low + high) >> 1;
    if (ascending[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the last of them that is at or below `value`, which the first must be. */
export function lastAtOrBelow(ascending: ArrayLike<number>, value: number): number {
  let index = countBelow(ascending, value);
  while (ascending[index] === value) index++;
  return index - 1;
}
