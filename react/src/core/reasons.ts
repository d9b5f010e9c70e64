export const LONGEST_REASON = 1000;

/** What a thrown value tells the user. The language's own errors are bugs, and tell them nothing. */
export function reasonIn(error: unknown): string | undefined {
  const isBug = [TypeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind);
  const text = typeof error === "string" ? error : (error as Partial<Error> | null)?.message;
  return isBug || typeof text !== "string" ? undefined : text.slice(0, LONGEST_REASON) || undefined;
}
