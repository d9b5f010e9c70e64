import { type ChangeEvent, type ReactNode, useId } from "react";
import { useToWords } from "../values/labels.js";
import { parseNumber } from "../values/numbers.js";

const LONGEST_LINE = 60;

/** A value as its control holds it. */
export type Entry = string | boolean;

export function toEntry(value: unknown): Entry {
  if (typeof value === "string" || typeof value === "boolean") return value;
  return value === undefined || value === null ? "" : JSON.stringify(value);
}

/**
 * An entry as a value of the kind that it replaces, or nothing if it is no clear number. The tool's
 * own validation has the last word.
 */
export function fromEntry(entry: Entry, replaced: unknown, locale: string | undefined): unknown {
  if (typeof entry === "boolean" || typeof replaced === "string") return entry;
  if (entry === "") return null;
  if (typeof replaced === "number") return parseNumber(entry, locale);
  try {
    return JSON.parse(entry);
  } catch {
    return entry;
  }
}

interface Props {
  name: string;
  /** What the model proposed. It decides the kind of control. */
  proposed: unknown;
  entry: Entry;
  isSecret: boolean;
  onEntry: (entry: Entry) => void;
}

export function EditField({ name, proposed, entry, isSecret, onEntry }: Props): ReactNode {
  const id = useId();
  const toWords = useToWords();
  const first = String(toEntry(proposed));
  // An empty `form` keeps the control out of an app's form around the chat.
  const common = { id, form: "", className: "pilot-field" };
  const text = {
    ...common,
    value: String(entry),
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      onEntry(event.target.value),
  };

  function control(): ReactNode {
    if (typeof entry === "boolean") {
      return <input {...common} type="checkbox" checked={entry} onChange={() => onEntry(!entry)} />;
    }
    if (isSecret) return <input {...text} type="password" autoComplete="new-password" />;
    if (typeof proposed === "number") {
      // A number input drops a comma as it is typed, and the wheel changes it. A phone's decimal keys have no minus.
      return <input {...text} inputMode={proposed < 0 ? "text" : "decimal"} autoComplete="off" />;
    }
    const isLong = first.length > LONGEST_LINE || first.includes("\n");
    return isLong ? <textarea {...text} dir="auto" rows={4} /> : <input {...text} dir="auto" />;
  }

  return (
    <div className="pilot-labelled">
      <label htmlFor={id}>{toWords(name)}</label>
      {control()}
    </div>
  );
}
