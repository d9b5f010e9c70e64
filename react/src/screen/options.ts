// The options of a select, a list or a radio group. The model sees their names, and never their values.
import { findChoice, listChoices } from "../controls/choices.js";
import { Refusal } from "../controls/entries.js";
import { isLocked, type Traits } from "../controls/traits.js";

export type Options = Map<string, HTMLElement>;

export function traitsOf(options: Options): Traits {
  const choices = [...options].map(([name, element]) => ({
    value: name,
    label: name,
    disabled: isLocked(element),
  }));
  return { kind: "choice", choices };
}

/** `field` is the name of the field that they belong to. */
export function findOption(options: Options, given: unknown, field: string): string | undefined {
  return findChoice(traitsOf(options), given, field)?.value as string | undefined;
}

export function noSuchOption(options: Options, given: unknown): Refusal {
  const listed = listChoices(traitsOf(options), given);
  return new Refusal("", listed ? `Expected one of: ${listed}.` : "It showed no such option.");
}
