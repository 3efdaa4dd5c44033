/** A path as one argument of a command that the user can paste. */
export function pathWord(given: string): string {
  const path = given.startsWith("-") ? `./${given}` : given;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
