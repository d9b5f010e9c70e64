type TurnCode = typeof import("./turn-code.js");

export let turnCode: TurnCode | undefined;

/** The code that applies schemas and runs calls, which the first render does not wait for. */
export async function loadTurnCode(): Promise<TurnCode> {
  turnCode ??= await import("./turn-code.js").catch((cause: unknown) => {
    throw new Error("The assistant could not be loaded. Try again, or reload the page.", { cause });
  });
  return turnCode;
}

// So that the first message need not wait for it. If this fails, that message tries again.
if (typeof document !== "undefined") loadTurnCode().catch(() => {});
