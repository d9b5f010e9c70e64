// Keeps a form's secrets out of what the model and the cards are told.
import { withoutQuoted } from "../values/secrets.js";
import { type Field, inputsIn, isHidden, isInput, join } from "./fields.js";

// A shorter value in a hidden input is an id or a flag, which any sentence may hold by chance.
const SHORTEST_TOKEN = 6;

/** Takes the form's secrets out of a message, since an app may quote a value. */
export function redactor(root: Field): (message: string) => string {
  const secrets = inputsIn(root).flatMap(([, input]) => {
    const text = /string|number/.test(typeof input.entry) ? String(input.entry) : "";
    return input.isSecret || (isHidden(input) && text.length >= SHORTEST_TOKEN) ? text : [];
  });
  return (message) => withoutQuoted(message, secrets);
}

/**
 * The paths, from `at`, of what is given for secret fields. What is given for no field counts too,
 * since it may be a password under the wrong name.
 */
export function secretPaths(field: Field | undefined, given: unknown, at: string): string[] {
  if (!field) return [at];
  if (isInput(field) || typeof given !== "object" || given === null) {
    const blank = field.kind === "rows" && field.blankRow ? inputsIn(field.blankRow) : [];
    const inputs = [...inputsIn(field), ...blank];
    return inputs.some(([, input]) => input.isSecret || input.mayBeSecret) ? [at] : [];
  }
  return Object.entries(given).flatMap(([path, member]) =>
    secretPaths(fieldFor(field, path), member, join(at, path)),
  );
}

/** The field that would take a value at this path, which may be in a row that is not there yet. */
export function fieldFor(root: Field, path: string): Field | undefined {
  return path.split(".").reduce<Field | undefined>((field, key) => {
    if (field?.kind === "rows") return field.rows[Number(key)] ?? field.blankRow;
    return field?.kind === "group" ? field.members.get(key) : field;
  }, root);
}
