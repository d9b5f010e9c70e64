import { isRecord, messageOf } from "../core/json.js";
import { checkName, checkSchema } from "../core/schemas/endpoint-rules.js";
import type { JsonSchema } from "../core/schemas/json-schema.js";
import type { PilotRoutesOptions } from "../navigation/routes.js";
import { report } from "./report.js";

export interface ActionOptions {
  name: string;
  description: string;
  /** Without it, the action takes no input. */
  parameters?: JsonSchema;
  mutating?: boolean;
  editable?: readonly string[];
  preview?(input: unknown): unknown;
  handler?(input: unknown): unknown;
  /** Returns a DOM node, and is called once for each question. */
  renderAndWait?(props: object): Node;
}

export interface StateOptions {
  name: string;
  description: string;
  /** It is read at each use, so a getter keeps it current. */
  value: unknown;
  schema?: JsonSchema;
  setValue?(value: unknown): unknown;
}

/** One call of the element's `action`, `state`, `routes` or `instructions`. */
export type Registered =
  | { kind: "action"; options: ActionOptions }
  | { kind: "state"; options: StateOptions }
  | { kind: "routes"; options: PilotRoutesOptions }
  | { kind: "instructions"; options: string };

const FUNCTIONS = ["handler", "preview", "renderAndWait", "setValue"];

/** Reports what is wrong with it, since no compiler has checked a page's script. */
export function isValid({ kind, options }: Registered): boolean {
  try {
    if (kind !== "instructions") check(kind, options);
    else if (typeof options !== "string") throw new Error("It takes a string.");
    return true;
  } catch (error) {
    const name = isRecord(options) && "name" in options ? `"${options.name}"` : "";
    report(`${kind}(${name}) is ignored. ${messageOf(error)}`);
    return false;
  }
}

function check(kind: "action" | "state" | "routes", options: unknown): void {
  if (!isRecord(options)) throw new Error("It takes an object of options.");
  // Routes are checked once their code has loaded.
  if (kind === "routes") return;
  for (const key of ["name", "description"])
    if (typeof options[key] !== "string") throw new Error(`"${key}" must be a string.`);
  for (const key of FUNCTIONS)
    if (options[key] && typeof options[key] !== "function")
      throw new Error(`"${key}" must be a function.`);
  if (options.editable && !Array.isArray(options.editable))
    throw new Error('"editable" must be a list of names.');
  if (kind === "action" && !options.handler && !options.renderAndWait)
    throw new Error('It needs a "handler" or "renderAndWait".');
  if (options.setValue && !options.schema) throw new Error('"setValue" needs a "schema".');
  if (kind === "action" || options.setValue) checkName(options.name as string);

  const key = kind === "action" ? "parameters" : "schema";
  const schema = options[key];
  if (schema === undefined) return;
  if (
    isRecord(schema) &&
    "~standard" in schema &&
    Object.getPrototypeOf(schema) !== Object.prototype
  )
    throw new Error(`"${key}" must be JSON Schema, and not a library's schema.`);
  checkSchema(schema);
}
