import type { UseFormReturn } from "react-hook-form";
import { isRecord } from "../core/json.js";
import { registeredFields } from "./internals.js";

/** The paths that can be written now: single values, whole lists, and the cells of their rows. */
export function fieldPaths(form: UseFormReturn): string[] {
  const registered = registeredFields(form);
  const paths = new Set([...pathsIn(form.getValues()), ...registered.map(({ name }) => name)]);
  for (const { name, disabled } of registered) if (disabled) paths.delete(name);
  return [...paths];
}

function pathsIn(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) {
    const cells = value.flatMap((row, at) => (isRecord(row) ? pathsIn(row, `${path}.${at}`) : []));
    return [path, ...cells];
  }
  if (!isRecord(value)) return [path];
  return Object.entries(value).flatMap(([key, child]) => pathsIn(child, join(path, key)));
}

export interface Written {
  written: string[];
  skipped: string[];
  /** By path: why a value was skipped, or what validation says of it. */
  errors: Record<string, string>;
}

export async function writeFields(form: UseFormReturn, values: object): Promise<Written> {
  const { written, skipped, errors }: Written = { written: [], skipped: [], errors: {} };

  function write(path: string, value: unknown): void {
    const known = fieldPaths(form).includes(path);
    // A group is written member by member, so the members that are not named keep their values.
    if (!known && isRecord(value)) {
      for (const [key, child] of Object.entries(value)) write(join(path, key), child);
      return;
    }
    const current: unknown = known ? form.getValues(path) : undefined;
    const problem = known ? mismatch(current, value) : "The form has no such field to fill in.";
    if (problem) {
      skipped.push(path);
      errors[path] = problem;
      return;
    }
    const typed = current instanceof Date && typeof value === "string" ? new Date(value) : value;
    form.setValue(path, typed, { shouldDirty: true, shouldTouch: true });
    written.push(path);
  }

  for (const [path, value] of Object.entries(values)) write(path, value);
  // Validation waits for the last value, since one field's rule may read another.
  if (written.length > 0) await form.trigger(written);
  for (const path of written) {
    Object.assign(errors, errorMessages(form.getFieldState(path).error, path));
  }
  return { written, skipped, errors };
}

/** Catches the values that a form would take without complaint and then misread. */
function mismatch(current: unknown, value: unknown): string | undefined {
  if (Array.isArray(current) && !Array.isArray(value)) return "Expected a list.";
  if (typeof current === "boolean" && /^(true|false|yes|no)$/i.test(String(value))) {
    return typeof value === "string" ? "Expected true or false, without quotes." : undefined;
  }
  if (typeof current === "string" && isRecord(value)) return "Expected text.";
  if (current instanceof Date && typeof value === "string" && Number.isNaN(Date.parse(value))) {
    return "Expected an ISO 8601 date.";
  }
  return undefined;
}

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

function join(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}
