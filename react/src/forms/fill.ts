// Carries out a call that changes a form, and reports on each path that it named.
import { type Binding, memoryOf } from "./binding.js";
import {
  columnOf,
  type Field,
  fieldAt,
  fieldsIn,
  type Group,
  inputsIn,
  isInput,
  isSame,
  toData,
} from "./fields.js";
import { isFieldArray } from "./internals.js";
import { type Change, isChange, type Planner, type Step } from "./plan.js";
import { type Problem, problemsIn } from "./problems.js";
import { isPlain, readForm } from "./read.js";
import { redactor } from "./secrets.js";
import { needsConsent, noteAsWritten } from "./typing.js";
import { write } from "./write.js";

const NOT_ASKED = "The user has typed in this field. Set it again, and they will be asked.";
const NOT_TAKEN = "The field did not take this value.";

export interface Filled {
  written: string[];
  skipped: string[];
  /** Why each of those was skipped. */
  problems: Problem[];
  /** What changed, in the order of writing, as the form held it afterwards. */
  changes: Change[];
}

export async function fill(binding: Binding, planner: Planner): Promise<Filled> {
  let root = readForm(binding);
  let steps = planner(root);
  const order = new Map(fieldsIn(root).map(([path], at) => [path, at]));
  const place = ({ path }: Step): number => order.get(path) ?? order.size;
  // The user was asked about these just now.
  const allowed = steps
    .filter(isChange)
    .filter((it) => needsConsent(binding, it))
    .map(({ path }) => path);
  const done = new Map<string, Change>();

  // A choice can reveal, lock or empty other fields, or change their options. So choices go first,
  // one at a time, and the rest is planned again after each.
  for (;;) {
    const waiting = steps
      .filter(isChange)
      .filter((it) => !done.has(it.path) && it.before !== it.after)
      .filter((it) => allowed.includes(it.path) || !needsConsent(binding, it))
      .sort((one, other) => place(one) - place(other));
    if (waiting.length === 0) return report(binding, root, steps, done);
    const first = waiting.find(
      ({ after }) => !isInput(after) || after.choices || after.kind === "boolean",
    );
    for (const change of first ? [first] : waiting) {
      await write(binding, change);
      done.set(change.path, change);
    }
    await binding.rendered();
    root = readForm(binding);
    steps = withGroupsWhole(planner(root), done);
  }
}

/** A group that was null has been written whole, though a new plan names its members. */
function withGroupsWhole(steps: Step[], done: Map<string, Change>): Step[] {
  const groups = [...done.values()].filter(
    ({ before }) => before.kind === "group" && before.isNull,
  );
  const whole = (step: Step): Step =>
    groups.find(({ path }) => step.path.startsWith(`${path}.`)) ?? step;
  return [...new Set(steps.map(whole))];
}

function report(binding: Binding, root: Group, steps: Step[], done: Map<string, Change>): Filled {
  const filled: Filled = { written: [], skipped: [], problems: [], changes: [] };
  const notTaken = new Set<string>();
  for (const [path, change] of done) {
    const held = { ...change, after: fieldAt(root, path) ?? change.after };
    noteAsWritten(binding, held);
    if (!isSame(held.before, held.after)) filled.changes.push(held);
    else if (!isSame(change.before, change.after)) notTaken.add(path);
  }
  const problemOf = (step: Step): Problem | undefined => {
    const { path } = step;
    if (done.has(path)) return notTaken.has(path) ? notTakenAt(path) : undefined;
    if (isChange(step)) {
      return step.before === step.after
        ? undefined
        : { path, message: NOT_ASKED, code: "fieldTyped" };
    }
    const { refusal } = step;
    return { path: refusal.path, message: refusal.message, code: refusal.code };
  };
  for (const step of steps) {
    const problem = problemOf(step);
    filled[problem ? "skipped" : "written"].push(step.path);
    if (problem) filled.problems.push({ ...problem, isSkipped: true });
  }
  return filled;
}

export function notTakenAt(path: string): Problem {
  return { path, message: NOT_TAKEN, code: "fieldNotTaken", isSkipped: true };
}

/** What validation says of these paths. It waits for the last value, since one rule may read another field. */
export async function validate(binding: Binding, paths: string[]): Promise<Problem[]> {
  if (paths.length === 0) return [];
  const { form } = binding;
  await form.trigger(paths);
  const redact = redactor(readForm(binding));
  return paths
    .flatMap((path) => problemsIn(form.getFieldState(path).error, path))
    .map((problem) => ({ ...problem, message: redact(problem.message) }));
}

/** An empty `useFieldArray` has no controls to tell what a row takes, so one is drawn for a moment. */
export async function learnRow(binding: Binding, path: string, given: unknown): Promise<void> {
  const { form } = binding;
  const { rows } = memoryOf(binding);
  if (!isFieldArray(form, path) || rows.has(columnOf(path))) return;
  const list = fieldAt(readForm(binding), path);
  if (list?.kind !== "rows" || list.rows.length > 0) return;
  const known = list.blankRow && toData(list.blankRow, ({ blank }) => blank);
  form.setValue(path, [known ?? (isPlain(given) ? given : {})]);
  await binding.rendered();
  readForm(binding);
  const row = rows.get(columnOf(path));
  form.setValue(path, []);
  await binding.rendered();
  // The keys that the model made up are in that row too.
  if (row && !known) rows.set(columnOf(path), withControlsOnly(row));
}

function withControlsOnly(field: Field): Field {
  if (field.kind !== "group" || field.isControl) return field;
  const shown = [...field.members].filter(
    ([, it]) => it.kind === "rows" || inputsIn(it).some(([, { control }]) => control),
  );
  return { ...field, members: new Map(shown.map(([key, it]) => [key, withControlsOnly(it)])) };
}
