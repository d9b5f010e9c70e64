import { join } from "./fields.js";

/** react-hook-form's tree of errors, as messages by path. */
export function errorMessages(errors: unknown, path = ""): Record<string, string> {
  if (typeof errors !== "object" || errors === null) return {};
  const { type, message } = errors as { type?: unknown; message?: unknown };
  // A form may have fields called "type" or "message", but their errors are objects.
  if (typeof message === "string" && message !== "") return { [path]: message };
  if (typeof type === "string") return { [path]: `Fails the "${type}" rule.` };
  return Object.assign(
    {},
    ...Object.entries(errors).map(([key, child]) =>
      child instanceof Element ? {} : errorMessages(child, join(path, key)),
    ),
  );
}

export function asSentence(messages: Record<string, string>): string {
  return Object.entries(messages)
    .map(([path, message]) => `${path}: ${message}`)
    .join("; ");
}
