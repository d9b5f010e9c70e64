import type { Tool } from "./offer.js";

type SchemaCode = typeof import("./schemas/index.js");

let loaded: SchemaCode | undefined;

/** The code that converts and applies schemas, which the first render does not wait for. */
export async function loadSchemaCode(): Promise<SchemaCode> {
  loaded ??= await import("./schemas/index.js").catch((cause: unknown) => {
    throw new Error("The assistant could not be loaded. Try again, or reload the page.", { cause });
  });
  return loaded;
}

// So that the first message need not wait for it. If this fails, that message tries again.
if (typeof document !== "undefined") loadSchemaCode().catch(() => {});

/** An input that its schema refuses. The message is for the model. */
export class InvalidInput extends Error {
  constructor(readonly issues: { path: string; message: string }[]) {
    const lines = issues.map(({ path, message }) => `${path || "value"}: ${message}`);
    super(`Invalid arguments. ${lines.join("; ")}`);
  }
}

/** The input as the tool's handler takes it. Rejects if the schema refuses it. */
export async function validate(tool: Tool, input: unknown): Promise<unknown> {
  return (await loadSchemaCode()).parse(tool.parameters, input);
}
