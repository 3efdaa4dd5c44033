export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3, broken: 4, interrupted: 130 } as const;

/** Something that the user can mend. The message says what, where and how, and is printed without a stack trace. */
export class Failure extends Error {
  constructor(
    readonly kind: "usage" | "inconclusive" | "broken" | "interrupted",
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
