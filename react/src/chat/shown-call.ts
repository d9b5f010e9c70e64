// A call as its card may show it, with no secret in it.
import { nameOf } from "../core/history.js";
import { isRecord, ownMember } from "../core/json.js";
import { callMarks, inputOf, resultMarks } from "../core/marks.js";
import type { Note } from "../core/notes.js";
import { type Call, stateOf } from "../core/outcomes.js";
import type { Caption, Shown } from "../core/shown.js";
import { masked, secretsIn, secretsOfTool, withoutQuoted } from "../values/secrets.js";

const FILL = /^(set_.+_fields?|add_.+_row)$/;
const FILL_VALUES = ["value", "values", "row"];
/** Until a call reaches the screen, nothing is known of its controls, and any value may be a password. */
const UNREAD: Record<string, Caption["verb"]> = {
  screen_press: "Press",
  screen_fill: "Fill",
  screen_point: "Point",
};

export interface ShownCall {
  shown: Shown;
  input: unknown;
  /** In the input's place, the fields that a fill names, while any of them may be a password's. */
  fields?: string[];
  /** Takes the input's secrets out of what may quote them. */
  redact<Value>(value: Value): Value;
}

/** The note has the mark until the result does, and has it whole if the result's was cut. */
export function shownOf(call: Call, note: Note | undefined): Shown {
  const { shown } = resultMarks(call);
  if (shown && !shown.isCut) return shown;
  const marks = callMarks(call);
  return note?.shown ?? shown ?? marks.shown ?? { preview: marks.preview };
}

export function shownCall(call: Call, note: Note | undefined): ShownCall {
  const known = shownOf(call, note);
  const verb = !known.caption && (ownMember(UNREAD, nameOf(call)) as Caption["verb"] | undefined);
  const shown = verb ? { ...known, caption: { verb, name: "" }, secrets: ["fields"] } : known;
  // Version 6 of the AI SDK keeps an input that was refused under another name.
  const input = inputOf(call) ?? (call as { rawInput?: unknown }).rawInput;
  const fields = shown.secrets ? undefined : unreadFields(call, input);
  const paths = shown.secrets ?? secretsOfTool(nameOf(call), input);
  const secrets = secretsIn(input, paths);
  const redact = <Value>(value: Value): Value => withoutQuoted(value, secrets);
  return {
    // A state's preview is its input, in which one member must not be able to hide another.
    shown:
      shown.replacesInput || shown.caption ? shown : { ...shown, preview: redact(shown.preview) },
    input: masked(input, fields ? FILL_VALUES : paths),
    fields,
    redact,
  };
}

/** Only a form knows which of its fields are secret, and it says so once a call has reached it. */
function unreadFields(call: Call, input: unknown): string[] | undefined {
  const isFill = call.type === "dynamic-tool" && FILL.test(nameOf(call)) && isRecord(input);
  if (!isFill || ["done", "failed", "declined"].includes(stateOf(call))) return undefined;
  const { field, values = input.row } = input;
  if (isRecord(values)) return Object.keys(values);
  if (typeof field === "string") return [field];
  return FILL_VALUES.some((key) => key in input) ? [] : undefined;
}
