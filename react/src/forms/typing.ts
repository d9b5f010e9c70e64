// Tells the user's typing from the rest: it is any text that is neither a default nor the model's.
// No listener is needed, so typing counts however the app stores it, and before this code has loaded.
import { type Binding, memoryOf } from "./binding.js";
import { columnOf, type Field, inputsIn, isEmpty, isHidden } from "./fields.js";
import type { Change } from "./plan.js";
import { readDefaults } from "./read.js";
import { without } from "./without.js";
import { isEditable } from "./write.js";

/** Whether a change takes away the user's typing, or sets an input that they cannot see. */
export function needsConsent(binding: Binding, { path, before, after }: Change): boolean {
  if (without(hiddenIn(after, path), hiddenIn(before, path)).length > 0) return true;
  if (losesDraft(before, after)) return true;
  const { written } = memoryOf(binding);
  const lost = without(textsIn(before, path), textsIn(after, path)).filter(
    (it) => !written.has(it),
  );
  if (lost.length === 0) return false;
  const defaults = new Set(textsIn(readDefaults(binding), ""));
  return lost.some((text) => !defaults.has(text));
}

/** A draft is only in its control, so it is also lost when its row is mounted anew. */
function losesDraft(before: Field, after: Field): boolean {
  const drafts = (field: Field): number => inputsIn(field).filter(([, it]) => it.draft).length;
  return drafts(before) > (isEditable(before, after) ? drafts(after) : 0);
}

export function noteAsWritten(binding: Binding, { path, before, after }: Change): void {
  const typed = new Set(textsIn(before, path));
  for (const text of textsIn(after, path))
    if (!typed.has(text)) memoryOf(binding).written.add(text);
}

/** By column, so that a text is the same after its row has moved. */
function textsIn(field: Field, path: string): string[] {
  return inputsIn(field, path).flatMap(([at, input]) => {
    const { entry, control } = input;
    const isPicked =
      input.choices || typeof entry === "boolean" || control?.input?.type === "range";
    const isTheApps = (input.isLocked && input.kind !== "file") || isHidden(input);
    if (isPicked || isTheApps || isEmpty(entry)) return [];
    return [entry].flat().map((text) => `${columnOf(at)} ${JSON.stringify(text)}`);
  });
}

function hiddenIn(field: Field, path: string): string[] {
  return inputsIn(field, path)
    .filter(([, input]) => isHidden(input) && !isEmpty(input.entry))
    .map(([at, { entry }]) => `${columnOf(at)} ${JSON.stringify(entry)}`);
}
