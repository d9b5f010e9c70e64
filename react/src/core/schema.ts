import { asSchema } from "ai";
import type { Tool } from "./offer.js";

/** The input as the tool's handler takes it. Rejects if the schema refuses it. */
export async function validate(tool: Tool, input: unknown): Promise<unknown> {
  // A copy, so that a handler that changes its input does not rewrite the history.
  const copy = input === undefined ? {} : structuredClone(input);
  const result = await asSchema(tool.parameters).validate?.(copy);
  if (!result) return copy;
  if (result.success) return result.value;
  const { issues } = result.error as { issues?: { path: PropertyKey[]; message: string }[] };
  const lines = issues?.map(({ path, message }) => `${path.join(".") || "value"}: ${message}`);
  throw new Error(`Invalid arguments. ${lines?.join("; ") ?? result.error.message}`);
}
