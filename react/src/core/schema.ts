import type { Tool } from "./offer.js";

type SchemaCode = typeof import("./schemas/index.js");

let loaded: SchemaCode | undefined;

/** The code that converts and applies schemas, which a page needs only once it sends a message. */
export async function loadSchemaCode(): Promise<SchemaCode> {
  loaded ??= await import("./schemas/index.js").catch((cause: unknown) => {
    throw new Error("The assistant could not be loaded. Check your connection.", { cause });
  });
  return loaded;
}

/** The input as the tool's handler takes it. Rejects if the schema refuses it. */
export async function validate(tool: Tool, input: unknown): Promise<unknown> {
  return (await loadSchemaCode()).parse(tool.parameters, input);
}
