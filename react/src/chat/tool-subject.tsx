import type { ReactNode } from "react";
import { isRecord } from "../core/json.js";
import { isChange } from "../core/shown.js";
import { useToWords } from "../values/labels.js";
import { CallValues, Preview, PreviewBox } from "../values/preview.js";
import { summaryOf } from "../values/subject.js";
import { Marker } from "../values/text.js";
import { ChangeList, Values } from "../values/values.js";
import { useLabels } from "./labels.js";
import type { ShownCall } from "./shown-call.js";

// Longer values would bury the conversation. They are still there behind the disclosure.
const LONGEST_SHOWN = 600;

/** What a call was about: its input, its preview, or both. */
export function ToolSubject({ input, fields, shown }: ShownCall): ReactNode {
  const labels = useLabels();
  const toWords = useToWords();
  const { preview, caption, replacesInput, changes, isCut } = shown;
  const fits = isChange(preview) || isShort(preview);
  let cut: ReactNode;
  if (Array.isArray(changes)) cut = <ChangeList changes={changes} />;
  else if (isCut) cut = <Marker>{labels.toolNotKept}</Marker>;
  if (replacesInput || caption) {
    const value = caption ? withoutName(preview, caption.name) : preview;
    return cut ?? (fits && value !== undefined && <Preview value={value} />);
  }
  if (fields) return fields.length > 0 && <Values value={fields.map(toWords)} />;
  return (
    <>
      {cut && <PreviewBox>{cut}</PreviewBox>}
      <CallValues
        input={isShort(input) ? unwrapped(input) : undefined}
        preview={fits ? preview : summaryOf(preview)}
        isBrief
      />
    </>
  );
}

function isShort(value: unknown): boolean {
  return value !== undefined && value !== null && JSON.stringify(value).length <= LONGEST_SHOWN;
}

/** A preview may begin with the name that the card's title has. */
function withoutName(preview: unknown, name: string): unknown {
  const [first, ...rest] = isRecord(preview) ? Object.entries(preview) : [];
  if (first?.[1] !== name) return preview;
  return rest[0] && Object.fromEntries(rest);
}

/** A lone wrapper, such as a form's `values`, adds a level and says nothing. */
function unwrapped(input: unknown): unknown {
  const members = isRecord(input) ? Object.values(input) : [];
  return members.length === 1 && isRecord(members[0]) ? members[0] : input;
}
