import {
  type MouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { InvalidInput } from "../core/invalid-input.js";
import { messageOf, ownMember } from "../core/json.js";
import type { Preview } from "../core/offer.js";
import type { ConfirmPrompt, Edits } from "../core/prompt.js";
import { useFocusAfterRender } from "../provider/focus.js";
import { useGivenLabels } from "../provider/labels.js";
import { useToWords } from "../values/labels.js";
import { Changes, Values } from "../values/values.js";
import { EditField, type Entry, fromEntry, toEntry } from "./edit-field.js";
import { InputDelay } from "./input-delay.js";
import { useConfirmLabel } from "./labels.js";
import { CHECK_MS } from "./placement.js";
import { Position } from "./position.js";

/** What the user has entered so far. */
interface Draft {
  entries: Record<string, Entry>;
  /** There is none until they ask to say why. */
  reason?: string;
  problem?: string;
}

// Opening or closing the chat draws the question anew, which must not lose what was typed in it.
const drafts = new WeakMap<ConfirmPrompt, Draft>();

export function Confirmation(props: { prompt: ConfirmPrompt; place: unknown }): ReactNode {
  const { prompt, place } = props;
  const label = useConfirmLabel();
  const { descriptions, errors } = useGivenLabels();
  const toWords = useToWords();
  const description = (ownMember(descriptions, prompt.name) as string) ?? prompt.props.description;
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  const [shown, isStillShown] = usePreview(prompt);
  const [draft, setDraft] = useState(
    () => drafts.get(prompt) ?? firstDraft(prompt, errors?.invalid_edit ?? errors?.other),
  );
  const { entries, reason, problem } = draft;

  function change(changes: Partial<Draft>): void {
    const next = { ...(drafts.get(prompt) ?? draft), ...changes };
    drafts.set(prompt, next);
    setDraft(next);
  }

  function approve(): void {
    const inputs = [...(root.current?.querySelectorAll("input") ?? [])];
    if (!inputs.every((input) => input.reportValidity()) || !isStillShown()) return;
    prompt
      .approve(editsIn(entries, prompt))
      .catch((error) => change({ problem: problemIn(error, toWords) }));
  }

  const decline = (): void => prompt.refuse("declined", reason?.trim() || undefined);
  /** The buttons move when the first half of a double click opens the reason's field. */
  const once = (act: () => void) => (event: MouseEvent) => event.detail > 1 || act();

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="pilot-question-body" tabIndex={0}>
        {description && <p dir="auto">{description}</p>}
        {"before" in shown ? (
          <Changes before={shown.before} after={shown.after} />
        ) : (
          <Values value={without(shown.after, Object.keys(prompt.editable))} />
        )}
      </div>
      <InputDelay place={place}>
        <div ref={root} className="pilot-entries">
          {Object.entries(prompt.editable).map(([name, proposed]) => (
            <EditField
              key={name}
              name={name}
              proposed={proposed}
              entry={entries[name] as Entry}
              onEntry={(entry) =>
                change({ entries: { ...entries, [name]: entry }, problem: undefined })
              }
            />
          ))}
          {problem && <p role="alert">{problem}</p>}
          {reason !== undefined && (
            <div className="pilot-labelled">
              <label htmlFor={id}>{label("reason")}</label>
              <input
                id={id}
                form=""
                dir="auto"
                className="pilot-field pilot-reason"
                value={reason}
                onChange={(event) => change({ reason: event.target.value })}
                onKeyDown={({ key, repeat, keyCode }) => {
                  // 229 is an input method's own Enter.
                  if (key === "Enter" && !repeat && keyCode !== 229) decline();
                }}
              />
            </div>
          )}
        </div>
        <div className="pilot-question-buttons">
          <Position callId={prompt.callId} />
          {reason === undefined && (
            <button
              type="button"
              className="pilot-link"
              onClick={() => {
                change({ reason: "" });
                focus(".pilot-reason");
              }}
            >
              {label("sayWhy")}
            </button>
          )}
          <div>
            <button type="button" className="pilot-button" onClick={once(decline)}>
              {label(reason === undefined ? "cancel" : "decline")}
            </button>
            <button type="button" className="pilot-button pilot-primary" onClick={once(approve)}>
              {label("approve")}
            </button>
          </div>
        </div>
      </InputDelay>
    </>
  );
}

/**
 * The page can change while the question is open, so its preview is kept current. The function
 * tells whether what the user is looking at is still what would happen.
 */
function usePreview(prompt: ConfirmPrompt): [Preview, () => boolean] {
  const [shown, setShown] = useState(prompt.preview);
  const refresh = useCallback(() => {
    const now = prompt.preview();
    setShown((before) => (isSame(now, before) ? before : now));
    return now;
  }, [prompt]);
  useEffect(() => {
    const timer = setInterval(refresh, CHECK_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return [shown, () => isSame(refresh().after, shown.after)];
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function firstDraft({ editable, refused }: ConfirmPrompt, refusal: string | undefined): Draft {
  const values = Object.entries({ ...editable, ...refused?.edits });
  const entries = Object.fromEntries(values.map(([name, value]) => [name, toEntry(value)]));
  return { entries, problem: refused && (refusal ?? refused.problem) };
}

function editsIn(entries: Draft["entries"], { editable }: ConfirmPrompt): Edits | undefined {
  const edits = Object.entries(editable)
    .filter(([name, proposed]) => entries[name] !== toEntry(proposed))
    .map(([name, proposed]) => [name, fromEntry(entries[name] as Entry, proposed)]);
  return edits.length > 0 ? Object.fromEntries(edits) : undefined;
}

function problemIn(error: unknown, toWords: (name: string) => string): string {
  if (!(error instanceof InvalidInput)) return messageOf(error);
  return error.issues
    .map(({ path, message }) => (path ? `${toWords(path)}: ${message}` : message))
    .join("\n");
}

function without(value: unknown, keys: string[]): unknown {
  if (keys.length === 0) return value;
  return Object.fromEntries(Object.entries(value ?? {}).filter(([key]) => !keys.includes(key)));
}
