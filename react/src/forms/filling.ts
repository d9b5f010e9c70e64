// The tools that fill in a form: what each plans, and what it tells the model and the user.
import type { Tool } from "../core/offer.js";
import type { Binding } from "./binding.js";
import { childrenOf, type Group, inputsIn, isEmpty, join } from "./fields.js";
import { type Filled, fill, learnRow, validate } from "./fill.js";
import { isChange, type Planner, planAddition, planRemoval, planValues } from "./plan.js";
import { asSentence, type Problem, shownProblems } from "./problems.js";
import { isPlain, readForm } from "./read.js";
import { fieldFor, secretPaths } from "./secrets.js";
import { needsConsent } from "./typing.js";
import { undo } from "./undo.js";
import { changesPreview } from "./views.js";

/** One call of a tool that fills in. */
interface Filling {
  planner: Planner;
  /** The lists that it gives rows for, each with the first of those. */
  rows?: [string, unknown][];
  /** The paths in its input of what it gives for secret fields. */
  secrets(root: Group): string[];
  /** The paths that are validated afterwards. */
  checked(filled: Filled): string[];
  result(filled: Filled, problems: Problem[]): object;
}

export function filling<Given>(
  binding: Binding,
  callOf: (binding: Binding, given: Given) => Filling,
): Partial<Tool> {
  const planned = (given: Given, root: Group) =>
    callOf(binding, given).planner(root).filter(isChange);
  return {
    asks: (given: Given) =>
      planned(given, readForm(binding)).some((it) => needsConsent(binding, it)),
    secrets: (given: Given) => callOf(binding, given).secrets(readForm(binding)),
    livePreview(given: Given) {
      const root = readForm(binding);
      return changesPreview(root, planned(given, root));
    },
    async run(given: Given) {
      const { planner, rows = [], secrets, checked, result } = callOf(binding, given);
      for (const [path, row] of rows) await learnRow(binding, path, row);
      const filled = await fill(binding, planner);
      const problems = [...filled.problems, ...(await validate(binding, checked(filled)))];
      const { changes } = filled;
      const root = readForm(binding);
      return {
        result: result(filled, problems),
        shown: {
          preview: changesPreview(root, changes),
          secrets: secrets(root),
          problems: shownProblems(root, problems),
          isPartial: problems.length > 0 && changes.length > 0,
        },
        undo: () => undo(binding, changes),
      };
    },
  };
}

export function settingOne(binding: Binding, given: { field: string; value: unknown }): Filling {
  const { field, value } = given;
  return {
    ...settingSeveral(binding, { values: { [field]: value } }),
    secrets: (root) => secretPaths(fieldFor(root, field), value, "value"),
    result: (_, problems) => outcome(field, problems),
  };
}

export function settingSeveral(binding: Binding, { values }: { values: object }): Filling {
  return {
    planner: planValues(binding, values),
    rows: rowsIn(values, ""),
    secrets: (root) => secretPaths(root, values, "values"),
    checked: ({ written }) => written,
    result({ written, skipped }, problems) {
      if (problems.length === 0) return { ok: true, written, skipped };
      const errors = Object.fromEntries(problems.map(({ path, message }) => [path, message]));
      return { ok: false, written, skipped, errors };
    },
  };
}

export function adding(binding: Binding, { list, row }: { list: string; row: object }): Filling {
  const addedIn = ({ changes: [change] }: Filled) => change && childrenOf(change.after).at(-1);
  return {
    planner: planAddition(binding, list, row),
    rows: [[list, row]],
    secrets: (root) => secretPaths(fieldFor(root, join(list, "N")), row, "row"),
    checked(filled) {
      const added = addedIn(filled);
      const cells = added ? inputsIn(added[1], join(list, added[0])) : [];
      // The cells that are still empty are the user's to fill in, and are no error yet.
      return cells.flatMap(([path, { entry }]) => (isEmpty(entry) ? [] : path));
    },
    result(filled, problems) {
      const added = addedIn(filled);
      return outcome(added ? join(list, added[0]) : list, problems);
    },
  };
}

export function removing(_: Binding, { list, index }: { list: string; index: number }): Filling {
  return {
    planner: planRemoval(list, index),
    secrets: () => [],
    checked: () => [],
    result: (_, problems) => outcome(list, problems),
  };
}

function rowsIn(value: unknown, path: string): [string, unknown][] {
  if (Array.isArray(value)) return value.length > 0 ? [[path, value[0]]] : [];
  return isPlain(value)
    ? Object.entries(value).flatMap(([key, it]) => rowsIn(it, join(path, key)))
    : [];
}

function outcome(field: string, problems: Problem[]): object {
  const message = problems.find(({ path }) => path === field)?.message ?? asSentence(problems);
  return message ? { ok: false, field, message } : { ok: true, field };
}
