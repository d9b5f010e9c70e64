// Puts a planned change into the form and its controls.
import type { Binding } from "./binding.js";
import { operate, shownText } from "./controls.js";
import {
  childrenOf,
  type Field,
  fieldAt,
  type Input,
  inputsIn,
  isInput,
  isSame,
  join,
  toData,
} from "./fields.js";
import { keepFocus } from "./focus.js";
import { isFieldArray, registeredFields } from "./internals.js";
import type { Change } from "./plan.js";
import { readForm } from "./read.js";

/** `before` must be the field as the page shows it now. */
export async function write(binding: Binding, { path, before, after }: Change): Promise<void> {
  if (before === after) return;
  if (isInput(before) && isInput(after)) return enter(binding, path, before, after);
  if (!isEditable(before, after)) return replace(binding, { path, before, after });
  const olds = new Map(childrenOf(before));
  for (const [key, child] of childrenOf(after)) {
    const old = olds.get(key) as Field;
    if (!isSame(old, child))
      await write(binding, { path: join(path, key), before: old, after: child });
  }
}

/** Whether the controls that are there can take the change, so that no row is mounted anew. */
export function isEditable(before: Field, after: Field): boolean {
  if (isInput(before)) return isSame(before, after) || (!!before.control && !before.isLocked);
  const [olds, news] = [new Map(childrenOf(before)), childrenOf(after)];
  return (
    olds.size === news.length &&
    news.every(([key, child]) => olds.has(key) && isEditable(olds.get(key) as Field, child))
  );
}

async function enter(binding: Binding, path: string, before: Input, after: Input): Promise<void> {
  const { control } = before;
  if (control?.isOperated) {
    const text = String(after.entry ?? "");
    if (shownText(control) !== text) {
      operate(control, text);
      // The app's handler for the next control may read this one's value from its last render.
      await binding.rendered();
    }
    if (after.value === undefined) return;
  }
  setValue(binding, path, after.value);
  if (control?.isOperated && after.kind === "choice") await holdWhatIsShown(binding, path);
}

/** Some selects can be emptied by no means, and the form must not submit another option than they show. */
export async function holdWhatIsShown(binding: Binding, path: string): Promise<void> {
  await binding.rendered();
  const field = fieldAt(readForm(binding), path);
  const shown = field && isInput(field) && field.staleChoice;
  if (shown) setValue(binding, path, shown.value);
}

async function replace(binding: Binding, change: Change): Promise<void> {
  const { form } = binding;
  const { path, before } = change;
  const wasInvalid = form.getFieldState(path).invalid;
  const drawn = drawnRows(binding, path);
  let { after } = change;
  await mount(binding, path, after);
  // An app may draw a fixed number of rows, and would then submit others than those that it shows.
  const isFixed = drawn > 0 && !isFieldArray(form, path) && drawnRows(binding, path) === drawn;
  if (isFixed && after.kind === "rows" && after.rows.length !== drawn) {
    after = before;
    await mount(binding, path, after);
  }

  const inputs = new Map(inputsIn(readForm(binding)));
  for (const [cell, wanted] of inputsIn(after, path)) {
    const shown = inputs.get(cell);
    if (!shown?.control) continue;
    const { input, isNative, converts, isOperated } = shown.control;
    // A new file input is empty, and a new input converts its value again.
    if (input?.type === "file" && isNative && wanted.value instanceof FileList) {
      (input as HTMLInputElement).files = wanted.value;
    } else if (converts || isOperated) {
      await enter(binding, cell, shown, wanted);
    }
  }
  if (wasInvalid) {
    // Errors are kept by a row's place, which may have changed.
    form.clearErrors(path);
    await form.trigger(path);
  }
}

async function mount(binding: Binding, path: string, field: Field): Promise<void> {
  const stopKeeping = field.kind === "rows" ? keepFocus(binding, path, field) : undefined;
  const data = toData(field, ({ value, control, blank }) =>
    value === undefined && control ? blank : value,
  );
  setValue(binding, path, data);
  await binding.rendered();
  stopKeeping?.();
}

function drawnRows({ form }: Binding, path: string): number {
  const cells = registeredFields(form).filter(
    (it) => it.isMounted && it.name.startsWith(`${path}.`),
  );
  return new Set(cells.map(({ name }) => name.slice(path.length + 1).split(".")[0])).size;
}

/** A control that holds an object hears only of changes to the whole of it. */
function setValue({ form }: Binding, path: string, value: unknown): void {
  const owner = registeredFields(form).find(
    ({ name, isMounted }) => isMounted && path.startsWith(`${name}.`),
  );
  const keys = owner ? path.slice(owner.name.length + 1).split(".") : [];
  const name = owner?.name ?? path;
  form.setValue(name, withMember(form.getValues(name), keys, value), {
    shouldDirty: true,
    shouldTouch: true,
  });
}

function withMember(whole: unknown, [key, ...keys]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const copy = Object.assign(Array.isArray(whole) ? [] : {}, whole) as Record<string, unknown>;
  copy[key] = withMember(copy[key], keys, value);
  return copy;
}
