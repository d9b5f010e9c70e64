import type { ReactNode } from "react";
import { isRecord } from "../core/json.js";
import { callMarks, inputOf, resultMarks } from "../core/marks.js";
import type { Note } from "../core/notes.js";
import type { Call } from "../core/outcomes.js";
import { isChange, type Shown } from "../core/shown.js";
import { Preview, PreviewBox } from "../values/preview.js";
import { Marker } from "../values/text.js";
import { ChangeList, Values } from "../values/values.js";
import { useLabels } from "./labels.js";

// Longer values would bury the conversation. They are still there behind the disclosure.
const LONGEST_SHOWN = 600;

/** The note has the mark until the result does, and has it whole if the result's was cut. */
export function shownOf(call: Call, note: Note | undefined): Shown {
  const { shown } = resultMarks(call);
  if (shown && !shown.isCut) return shown;
  return note?.shown ?? shown ?? { preview: callMarks(call).preview };
}

/** What a call was about: its input, its preview, or both. */
export function ToolSubject({ call, shown }: { call: Call; shown: Shown }): ReactNode {
  const labels = useLabels();
  const { preview, replacesInput, changes, isCut } = shown;
  let drawn: ReactNode;
  if (Array.isArray(changes)) drawn = <ChangeList changes={changes} />;
  else if (isCut) drawn = <Marker>{labels.toolNotKept}</Marker>;
  else if (isChange(preview) || isShort(preview)) drawn = <Preview value={preview} />;
  if (replacesInput) return drawn;

  // Version 6 of the AI SDK keeps an input that was refused under another name.
  const input = inputOf(call) ?? (call as { rawInput?: unknown }).rawInput;
  return (
    <>
      {isShort(input) && <Values value={unwrapped(input)} />}
      {drawn && <PreviewBox>{drawn}</PreviewBox>}
    </>
  );
}

function isShort(value: unknown): boolean {
  return value !== undefined && value !== null && JSON.stringify(value).length <= LONGEST_SHOWN;
}

/** A lone wrapper, such as a form's `values`, adds a level and says nothing. */
function unwrapped(input: unknown): unknown {
  const members = isRecord(input) ? Object.values(input) : [];
  return members.length === 1 && isRecord(members[0]) ? members[0] : input;
}
