// A form's values as the user reads them, and as the model may.

import { HIDDEN } from "../controls/secrets.js";
import { toJson } from "../core/json.js";
import { MASK } from "../values/secrets.js";
import { toWords } from "../values/words.js";
import {
  childrenOf,
  columnOf,
  type Field,
  fieldAt,
  fieldsIn,
  type Group,
  type Input,
  inputsIn,
  isEmpty,
  isHidden,
  isInput,
  isSame,
  join,
  toData,
} from "./fields.js";
import type { Change } from "./plan.js";

/** In the terms that it writes them in. */
export function forTheModel(root: Group): unknown {
  return toData(root, (input) => {
    if (isHidden(input)) return undefined;
    return isMasked(input) ? HIDDEN : input.entry;
  });
}

/** Everything that would be submitted, but for hidden inputs that are as the app made them. */
export function submissionPreview(root: Group, defaults: Group, disabled: string[]): unknown {
  const isLeftOut = (path: string, field: Field): boolean => {
    if (disabled.includes(path)) return true;
    if (!isInput(field) || !isHidden(field)) return false;
    const start = fieldAt(defaults, path);
    return isEmpty(field.entry) || (start !== undefined && isSame(start, field));
  };
  const leftOut = new Set(
    fieldsIn(root).flatMap(([path, it]) => (isLeftOut(path, it) ? path : [])),
  );
  return labelled(root, root, "", (path, field) => (leftOut.has(path) ? undefined : field));
}

/** Only the fields that the changes name. */
export function changesPreview(root: Group, changes: Change[]): unknown {
  const keyOf = (path: string, { entry }: Input): string =>
    JSON.stringify([columnOf(path), toJson(entry)]);
  const olds = changes.flatMap(({ path, before }) => inputsIn(before, path));
  const held = new Set(olds.map(([path, input]) => keyOf(path, input)));
  // Two secrets would look the same, and so like no change.
  const marked = (path: string, field: Field): Field =>
    isInput(field) && isMasked(field) && !held.has(keyOf(path, field))
      ? { ...field, isSecret: false, mayBeSecret: false, entry: `${MASK}••` }
      : field;
  const side = (which: "before" | "after"): unknown => {
    const changed = new Map(changes.map((change) => [change.path, change[which]]));
    const paths = [...changed.keys()];
    return labelled(root, root, "", (path, field) => {
      const isNear = paths.some((it) => it.startsWith(`${path}.`) || path.startsWith(`${it}.`));
      return changed.has(path) || isNear ? marked(path, changed.get(path) ?? field) : undefined;
    });
  };
  return { before: side("before"), after: side("after") };
}

/** Gives the field to show at a path, or nothing to leave the path out. */
type Pick = (path: string, field: Field) => Field | undefined;

/** `names` has the labels. Every row takes those of its list, so that a row that moved is the same. */
function labelled(field: Field, names: Field, path: string, pick: Pick): unknown {
  if (isInput(field)) return shownEntry(field, isInput(names) ? names : field);
  if (field.kind === "group" && field.isNull) return null;
  const ordered = names.kind === "group" ? inPageOrder(field, names) : childrenOf(field);
  const children = ordered.flatMap(([key, child]) => {
    const picked = pick(join(path, key), child);
    if (!picked) return [];
    const named =
      (names.kind === "rows" ? names.blankRow : names.kind === "group" && names.members.get(key)) ||
      picked;
    return {
      key,
      label: named.label ?? toWords(key),
      data: labelled(picked, named, join(path, key), pick),
    };
  });
  if (field.kind === "rows") {
    const isWhole = children.length === field.rows.length;
    if (isWhole) return children.map(({ data }) => data);
    return Object.fromEntries(children.map(({ key, data }) => [`#${Number(key) + 1}`, data]));
  }
  const labels = children.map(({ label }) => label);
  return Object.fromEntries(
    children.map(({ key, label, data }) => [
      labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} (${key})`,
      data,
    ]),
  );
}

/** Members with no control come last. */
function inPageOrder(field: Field, names: Group): [string, Field][] {
  const placed = childrenOf(field).map((child) => {
    const inputs = inputsIn(names.members.get(child[0]) ?? child[1]);
    return { child, element: inputs.flatMap(([, it]) => it.control?.elements ?? [])[0] };
  });
  placed.sort(({ element: one }, { element: other }) => {
    if (!one || !other) return Number(!one) - Number(!other);
    return one.compareDocumentPosition(other) & one.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  });
  return placed.map(({ child }) => child);
}

/** What the user reads is saved with the chat, so a doubt counts there as it does for the model. */
function isMasked({ isSecret, mayBeSecret, entry }: Input): boolean {
  return Boolean(isSecret || mayBeSecret) && !isEmpty(entry);
}

function shownEntry(input: Input, names: Input): unknown {
  const { entry, choices } = input;
  if (input.draft) return input.isSecret ? MASK : input.draft;
  if (isEmpty(entry)) return "";
  if (isMasked(input)) return MASK;
  const shown = (item: unknown): unknown =>
    (choices ?? names.choices)?.find(({ value }) => value === item)?.label ?? toJson(item);
  return Array.isArray(entry) ? entry.map(shown) : shown(entry);
}
