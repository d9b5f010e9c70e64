import { jsonSchema } from "ai";
import type { NamedState, Tool } from "../core/offer.js";
import type { Binding } from "./binding.js";
import { asSentence } from "./errors.js";
import { childrenOf, fieldAt, type Group, inputsIn, isEmpty, isSame, join } from "./fields.js";
import { type Filled, fill, learnRow, validate } from "./fill.js";
import { guide, listedPaths, listPaths } from "./guide.js";
import { registeredFields } from "./internals.js";
import {
  type Change,
  isChange,
  type Planner,
  planAddition,
  planRemoval,
  planValues,
} from "./plan.js";
import { isPlain, readDefaults, readForm } from "./read.js";
import { redactor } from "./secrets.js";
import { submitForm } from "./submit.js";
import { needsConsent } from "./typing.js";
import { undo } from "./undo.js";
import { changesPreview, forTheModel, submissionPreview } from "./views.js";

type Schema = Parameters<typeof jsonSchema>[0];

const ANY_VALUE = {
  anyOf: [
    ...["string", "number", "boolean", "null", "object"].map((type) => ({ type })),
    { type: "array", items: {} },
  ],
};

export function formFields(binding: Binding): string[] {
  return listedPaths(readForm(binding)).paths;
}

export function formState(binding: Binding): NamedState | undefined {
  if (!binding.showValues) return undefined;
  const name = binding.name === "form" ? "form" : `${binding.name}_form`;
  return { name, state: { description: "", value: forTheModel(readForm(binding)) } };
}

export function formTools(binding: Binding): Tool[] {
  const { form, name, confirm } = binding;
  const root = readForm(binding);
  const { paths, isComplete } = listedPaths(root);
  const lists = listPaths(root);
  const hint = lists.length > 0 ? "Setting a list replaces all its rows. " : "";
  const available = `${hint}Available fields: ${paths.join(", ")}.`;
  const title = name === "form" ? "the form" : `the ${name} form`;
  const list = { type: "string", enum: lists };

  const tools: Tool[] = [
    {
      name: `set_${name}_field`,
      description: `Fill in one field of ${title}. ${available}`,
      summary: `Fill in ${title}.`,
      parameters: object({
        // Providers refuse an empty enum, which a form that is still loading would have.
        field:
          paths.length > 0 && isComplete ? { type: "string", enum: paths } : { type: "string" },
        value: ANY_VALUE,
      }),
      ...filling(binding, ({ field, value }: { field: string; value: unknown }) =>
        setting(binding, { [field]: value }, ({ errors }) => outcome(field, errors)),
      ),
    },
    {
      name: `set_${name}_fields`,
      description: `Fill in several fields of ${title} at once. ${available}`,
      summary: `Fill in ${title}.`,
      parameters: object({
        values: {
          type: "object",
          description: ["Values by field.", ...guide(root)].join("\n"),
          additionalProperties: true,
        },
      }),
      ...filling(binding, ({ values }: { values: object }) =>
        setting(binding, values, ({ written, skipped, errors }) => {
          const ok = Object.keys(errors).length === 0;
          return ok ? { ok, written, skipped } : { ok, written, skipped, errors };
        }),
      ),
    },
    {
      name: `submit_${name}`,
      description: `Submit ${title} as it is filled in now.`,
      parameters: object({}),
      mutating: confirm?.submit ?? true,
      livePreview() {
        const disabled = registeredFields(form).flatMap((it) => (it.isDisabled ? it.name : []));
        return submissionPreview(readForm(binding), readDefaults(binding), disabled);
      },
      async handler() {
        // A handler may empty the form before it reports an error.
        const redact = redactor(readForm(binding));
        const result = await submitForm(form);
        return result.message ? { ...result, message: redact(result.message) } : result;
      },
    },
    {
      name: `reset_${name}`,
      description: `Put ${title} back to its starting values.`,
      parameters: object({}),
      mutating: confirm?.reset ?? true,
      livePreview() {
        const now = readForm(binding);
        return changesPreview(now, differences(now, readDefaults(binding)));
      },
      ...undoable(binding, async () => {
        const before = readForm(binding);
        form.reset();
        await binding.rendered();
        return { changes: differences(before, readForm(binding)) };
      }),
    },
  ];
  if (lists.length === 0) return tools;
  return [
    ...tools,
    {
      name: `add_${name}_row`,
      description: `Add one row to a list in ${title}, and keep the other rows.`,
      summary: `Add a row to ${title}.`,
      parameters: object({
        list,
        row: { type: "object", description: "The row's values.", additionalProperties: true },
      }),
      ...filling(binding, (given: { list: string; row: object }) =>
        adding(binding, given.list, given.row),
      ),
    },
    {
      name: `remove_${name}_row`,
      description: `Remove one row from a list in ${title}, and keep the other rows.`,
      summary: `Remove a row from ${title}.`,
      parameters: object({ list, index: { type: "integer", description: "The first row is 0." } }),
      ...filling(binding, (given: { list: string; index: number }) => ({
        planner: planRemoval(given.list, given.index),
        report: async ({ errors }) => outcome(given.list, errors),
      })),
    },
  ];
}

/** One call of a tool that fills in. */
interface Filling {
  planner: Planner;
  /** The lists that it gives rows for, each with the first of those. */
  rows?: [string, unknown][];
  report(filled: Filled): Promise<object>;
}

function setting(binding: Binding, values: object, result: (filled: Filled) => object): Filling {
  const rowsIn = (value: unknown, path: string): [string, unknown][] => {
    if (Array.isArray(value)) return value.length > 0 ? [[path, value[0]]] : [];
    return isPlain(value)
      ? Object.entries(value).flatMap(([key, it]) => rowsIn(it, join(path, key)))
      : [];
  };
  return {
    planner: planValues(binding, values),
    rows: rowsIn(values, ""),
    async report(filled) {
      const invalid = await validate(binding, filled.written);
      return result({ ...filled, errors: { ...filled.errors, ...invalid } });
    },
  };
}

function adding(binding: Binding, list: string, row: object): Filling {
  return {
    planner: planAddition(binding, list, row),
    rows: [[list, row]],
    async report({ changes: [change], errors }) {
      const [index, added] = (change && childrenOf(change.after).at(-1)) ?? [];
      if (!added) return outcome(list, errors);
      const path = `${list}.${index}`;
      // The cells that are still empty are the user's to fill in, and are no error yet.
      const given = inputsIn(added, path).filter(([, { entry }]) => !isEmpty(entry));
      return outcome(
        path,
        await validate(
          binding,
          given.map(([cell]) => cell),
        ),
      );
    },
  };
}

function outcome(field: string, errors: Record<string, string>): object {
  const message = Object.hasOwn(errors, field) ? errors[field] : asSentence(errors);
  return message ? { ok: false, field, message } : { ok: true, field };
}

function filling<Given>(binding: Binding, callOf: (given: Given) => Filling): Partial<Tool> {
  const planned = (given: Given, root: Group): Change[] =>
    callOf(given).planner(root).filter(isChange);
  return {
    asks: (given: Given) =>
      planned(given, readForm(binding)).some((it) => needsConsent(binding, it)),
    livePreview(given: Given) {
      const root = readForm(binding);
      return changesPreview(root, planned(given, root));
    },
    ...undoable(binding, async (given: Given) => {
      const { planner, rows = [], report } = callOf(given);
      for (const [path, row] of rows) await learnRow(binding, path, row);
      const filled = await fill(binding, planner);
      return { changes: filled.changes, result: await report(filled) };
    }),
  };
}

/** What the call that is starting has changed, once it has run. */
const running = new WeakMap<object, { changes: Change[] }>();

function undoable<Given>(
  binding: Binding,
  run: (given: Given) => Promise<{ changes: Change[]; result?: object }>,
): Pick<Tool, "handler" | "prepareUndo"> {
  const { control } = binding.form;
  return {
    prepareUndo() {
      const call = { changes: [] };
      running.set(control, call);
      return () => undo(binding, call.changes);
    },
    async handler(given: Given) {
      const call = running.get(control);
      running.delete(control);
      const { changes, result } = await run(given);
      if (call) call.changes = changes;
      return result;
    },
  };
}

function differences(from: Group, to: Group): Change[] {
  return childrenOf(from).flatMap(([path, before]) => {
    const after = fieldAt(to, path);
    return after && !isSame(before, after) ? { path, before, after } : [];
  });
}

function object(properties: Record<string, object>): Tool["parameters"] {
  const required = Object.keys(properties);
  return jsonSchema({
    type: "object",
    properties,
    required,
    additionalProperties: false,
  } as Schema);
}
