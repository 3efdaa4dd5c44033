import { closest, distance } from "fastest-levenshtein";

/** A sentence that offers the valid name nearest to a mistyped one, or all of them when none is near. */
export function suggest(typed: string, valid: readonly string[]): string {
  if (valid.length === 0) return "";
  const nearest = closest(typed, valid);
  const isNear = distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, typed.length / 2);
  return isNear ? `Did you mean "${nearest}"?` : `Choose from: ${valid.join(", ")}.`;
}
