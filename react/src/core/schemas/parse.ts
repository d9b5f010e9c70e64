import { asSchema, type FlexibleSchema } from "ai";
import * as z from "zod/v4/core";
import { InvalidInput } from "../invalid-input.js";
import { convert, takesNothing } from "./convert.js";
import { toDate } from "./dates.js";
import { fromJson } from "./from-json.js";
import { remembering } from "./remembering.js";
import { unlistedKeys } from "./unlisted.js";

/** An issue of Zod's, or of a Standard Schema's. */
interface Issue {
  path?: (PropertyKey | { key: PropertyKey })[];
  message: string;
  expected?: unknown;
}

/** The input as a handler takes it. Rejects if the schema refuses it. */
export async function parse(schema: FlexibleSchema<unknown>, input: unknown): Promise<unknown> {
  // A copy, so that a handler that changes its input does not rewrite the history.
  const copy = input === undefined ? {} : structuredClone(input);
  const isZod = schema instanceof z.$ZodType;
  const checker = asSchema(
    isZod ? (remembering(fromJson(schema)) as FlexibleSchema<unknown>) : schema,
  );
  let result = await checker.validate?.(takesNothing(schema) ? undefined : copy);
  if (!result) return copy;
  if (!result.success && !isZod) {
    const dated = withDates(copy, issuesOf(result.error) ?? []);
    if (dated) result = (await checker.validate?.(dated.value)) ?? result;
  }
  const issues: Issue[] = result.success
    ? await unlistedIn(schema, input)
    : (issuesOf(result.error) ?? [result.error]);
  if (result.success && issues.length === 0) return result.value;
  throw new InvalidInput(issues.map((it) => ({ path: pathOf(it).join("."), message: it.message })));
}

async function unlistedIn(schema: FlexibleSchema<unknown>, input: unknown): Promise<Issue[]> {
  const { shown, checked } = await convert(schema);
  // The endpoint has then checked all that the model was shown.
  if (checked === shown) return [];
  return unlistedKeys(shown, input).map((path) => ({ path, message: "Unrecognized key" }));
}

function issuesOf(error: Error): Issue[] | undefined {
  const issues = (error as { issues?: unknown }).issues ?? error.cause;
  return Array.isArray(issues) ? issues : undefined;
}

function pathOf({ path = [] }: Issue): string[] {
  return Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
}

/** Another library's schema cannot be rewritten, but its issues say where it wants a `Date`. */
function withDates(value: unknown, issues: Issue[]): { value: unknown } | undefined {
  const root = { value };
  let isChanged = false;
  for (const issue of issues.filter(({ expected }) => /^(a )?date$/i.test(String(expected)))) {
    const path = ["value", ...pathOf(issue)];
    const key = path.pop() as string;
    type Holder = Record<string, unknown> | undefined;
    const holder = path.reduce<Holder>((outer, step) => outer?.[step] as Holder, root);
    const date = toDate(holder?.[key]);
    if (!holder || !date) continue;
    holder[key] = date;
    isChanged = true;
  }
  return isChanged ? root : undefined;
}
