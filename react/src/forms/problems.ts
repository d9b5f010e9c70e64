// What went wrong with a call, as the model reads it and as its card says it.

import { shorten } from "../controls/choices.js";
import type { ProblemCode, ShownProblem } from "../core/shown.js";
import { toWords } from "../values/words.js";
import { fieldAt, type Group, join } from "./fields.js";

const MOST_SHOWN = 50;
const LONGEST_SHOWN = 500;

export interface Problem {
  /** It is empty for a problem of the whole form. */
  path: string;
  message: string;
  /** The label that says it to the user. With none, the message is the app's or the browser's own. */
  code?: ProblemCode;
  /** The field was left as it was. */
  isSkipped?: true;
}

/** react-hook-form's tree of errors, as a list. */
export function problemsIn(errors: unknown, path = ""): Problem[] {
  if (typeof errors !== "object" || errors === null) return [];
  const { type, message } = errors as { type?: unknown; message?: unknown };
  // A form may have fields called "type" or "message", but their errors are objects.
  if (typeof message === "string" && message !== "") return [{ path, message }];
  if (typeof type === "string") {
    const code = type === "required" ? "fieldRequired" : "fieldInvalid";
    return [{ path, message: `Fails the "${type}" rule.`, code }];
  }
  return Object.entries(errors).flatMap(([key, child]) =>
    child instanceof Element ? [] : problemsIn(child, join(path, key)),
  );
}

export function asSentence(problems: Problem[]): string {
  return problems.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
}

export function shownProblems(root: Group, problems: Problem[]): ShownProblem[] {
  return problems.slice(0, MOST_SHOWN).map(({ path, message, code, isSkipped }) => ({
    field: nameAt(root, path),
    code,
    message: !code || code === "fieldRefused" ? shorten(message, LONGEST_SHOWN) : undefined,
    isSkipped,
  }));
}

/** A field's label, with its row's number unless the label has that. */
function nameAt(root: Group, path: string): string | undefined {
  // react-hook-form keeps the errors of a whole form, or of a whole list, under `root`.
  const own = fieldAt(root, path) ? path : path.replace(/(^|\.)root(\..*)?$/, "");
  if (own === "") return undefined;
  const keys = own.split(".");
  const isRow = (key: string): boolean => /^\d+$/.test(key);
  const label = fieldAt(root, own)?.label ?? toWords(keys.findLast((key) => !isRow(key)) ?? own);
  const row = keys.findLast(isRow);
  const name = row === undefined || /\d/.test(label) ? label : `${label} #${Number(row) + 1}`;
  return shorten(name, LONGEST_SHOWN);
}
