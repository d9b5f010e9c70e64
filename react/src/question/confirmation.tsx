import { type MouseEvent, type ReactNode, useId, useMemo, useRef, useState } from "react";
import { InvalidInput } from "../core/invalid-input.js";
import { messageOf, ownMember, toJson } from "../core/json.js";
import { isSameJson } from "../core/json-text.js";
import type { ConfirmPrompt, Edits } from "../core/prompt.js";
import { useCell } from "../provider/context.js";
import { useFocusAfterRender } from "../provider/focus.js";
import { useGivenLabels } from "../provider/labels.js";
import { useTitle, useToWords } from "../values/labels.js";
import { CallValues, Preview } from "../values/preview.js";
import {
  isSecretMember,
  masked,
  secretsIn,
  secretsOfTool,
  withoutQuoted,
} from "../values/secrets.js";
import { EditField, type Entry, fromEntry, toEntry } from "./edit-field.js";
import { GroupList } from "./group-list.js";
import { InputDelay } from "./input-delay.js";
import { useConfirmLabel } from "./labels.js";
import { Position } from "./position.js";
import { ScrollBox } from "./scroll-box.js";
import { useMembers } from "./use-members.js";
import { Warnings } from "./warnings.js";

/** What the user has entered so far. */
interface Draft {
  entries: Record<string, Entry>;
  /** There is none until they ask to say why. */
  reason?: string;
  problem?: string;
  /** The calls of a group that they do not want. */
  leftOut?: string[];
}

// Opening or closing the chat draws the question anew, which must not lose what was typed in it.
const drafts = new WeakMap<ConfirmPrompt, Draft>();

export function Confirmation(props: { prompt: ConfirmPrompt; place: unknown }): ReactNode {
  const { prompt, place } = props;
  const label = useConfirmLabel();
  const { descriptions, errors, locale } = useGivenLabels();
  const toWords = useToWords();
  const asked = useCell(prompt.props);
  const given = prompt.isMidway ? undefined : (ownMember(descriptions, prompt.name) as string);
  const description = given ?? (prompt.label ? label(prompt.label) : asked.description);
  const title = useTitle(prompt);
  const members = useMembers(prompt.group);
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  const [draft, setDraft] = useState(
    () => drafts.get(prompt) ?? firstDraft(prompt, errors?.invalid_edit ?? errors?.other),
  );
  const { entries, reason, problem, leftOut = [] } = draft;
  const chosen = members?.map(({ callId }) => callId).filter((it) => !leftOut.includes(it));
  const feedback = reason?.trim() || undefined;
  const input = toJson(asked.input);
  const paths = secretsOfTool(prompt.name, input);
  const secrets = [input, entries].flatMap((values) => secretsIn(values, paths));
  const { obstacle, replaced = [] } = asked;
  // Confirm may return under the pointer, or come to mean less, and each counts as an arrival.
  const arrival = useMemo(() => ({ place, obstacle, members }), [place, obstacle, members]);
  const hasSecret = (name: string): boolean =>
    paths.includes(name) ||
    isSecretMember({ ...(input as Edits) }, name) ||
    secretsIn(prompt.editable[name]).length > 0;

  function change(changes: Partial<Draft>): void {
    const next = { ...(drafts.get(prompt) ?? draft), ...changes };
    drafts.set(prompt, next);
    setDraft(next);
  }

  function approve(): void {
    if (chosen) {
      if (chosen.length > 0) prompt.group?.answer(chosen, feedback);
      return;
    }
    const edits = editsIn(entries, prompt, locale);
    const unclear = Object.keys(edits ?? {}).find((name) => edits?.[name] === undefined);
    if (unclear !== undefined) {
      change({ problem: `${toWords(unclear)}: ${label("unclearNumber")}` });
      return;
    }
    prompt.approve(edits).catch((error) => change({ problem: problemIn(error, toWords) }));
  }

  const decline = (): void => prompt.refuse("declined", feedback);
  /** The buttons move when the first half of a double click opens the reason's field. */
  const once = (act: () => void) => (event: MouseEvent) => event.detail > 1 || act();

  return (
    <>
      <Warnings
        changed={!members && asked.changed}
        // Each member of a group has the warnings that are about it alone.
        replaced={replaced.filter(
          (call) => !members?.some((it) => isSameJson(it.given, call.input)),
        )}
        input={prompt.given}
      />
      {obstacle && (
        <div role="alert" className="pilot-warning">
          {label(obstacle)}
        </div>
      )}
      <ScrollBox className="pilot-question-body">
        {prompt.wasLeft && <p className="pilot-left">{label("leftWaiting")}</p>}
        {description && !saysTheSame(description, title) && <p dir="auto">{description}</p>}
        {members ? (
          <GroupList
            name={prompt.name}
            members={members}
            replaced={replaced}
            leftOut={leftOut}
            onLeftOut={(leftOut) => change({ leftOut })}
          />
        ) : prompt.replacesInput ? (
          <Preview value={asked.preview} />
        ) : (
          <CallValues
            input={without(masked(input, paths), Object.keys(prompt.editable))}
            preview={withoutQuoted(asked.preview, secrets)}
          />
        )}
      </ScrollBox>
      <InputDelay place={arrival}>
        <div ref={root} className="pilot-entries">
          {Object.entries(prompt.editable).map(([name, proposed]) => (
            <EditField
              key={name}
              name={name}
              proposed={proposed}
              entry={entries[name] as Entry}
              isSecret={hasSecret(name)}
              onEntry={(entry) =>
                change({ entries: { ...entries, [name]: entry }, problem: undefined })
              }
            />
          ))}
          {problem && <p role="alert">{withoutQuoted(problem, secrets)}</p>}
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
                onKeyDown={(event) => {
                  // 229 is an input method's own Enter.
                  if (event.key !== "Enter" || event.repeat || event.keyCode === 229) return;
                  event.preventDefault();
                  decline();
                }}
              />
            </div>
          )}
        </div>
        <div className="pilot-question-buttons">
          <Position callId={prompt.callId} size={members?.length} />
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
            {!obstacle && (
              <button
                type="button"
                className="pilot-button pilot-primary"
                aria-disabled={chosen?.length === 0 || undefined}
                onClick={once(approve)}
              >
                {label("approve")}
                {chosen && ` (${chosen.length})`}
              </button>
            )}
          </div>
        </div>
      </InputDelay>
    </>
  );
}

function firstDraft(
  { editable, edits, refused }: ConfirmPrompt,
  refusal: string | undefined,
): Draft {
  const values = Object.entries({ ...editable, ...edits, ...refused?.edits });
  const entries = Object.fromEntries(values.map(([name, value]) => [name, toEntry(value)]));
  return { entries, problem: refused && (refusal ?? refused.problem) };
}

function editsIn(
  entries: Draft["entries"],
  { editable }: ConfirmPrompt,
  locale: string | undefined,
): Edits | undefined {
  const edits = Object.entries(editable)
    .filter(([name, proposed]) => entries[name] !== toEntry(proposed))
    .map(([name, proposed]) => [name, fromEntry(entries[name] as Entry, proposed, locale)]);
  return edits.length > 0 ? Object.fromEntries(edits) : undefined;
}

function problemIn(error: unknown, toWords: (name: string) => string): string {
  if (!(error instanceof InvalidInput)) return messageOf(error);
  return error.issues
    .map(({ path, message }) => (path ? `${toWords(path)}: ${message}` : message))
    .join("\n");
}

function saysTheSame(description: string, title: string): boolean {
  return description.replace(/\.$/, "").toLowerCase() === title.toLowerCase();
}

function without(value: unknown, keys: string[]): unknown {
  if (keys.length === 0) return value;
  return Object.fromEntries(Object.entries(value ?? {}).filter(([key]) => !keys.includes(key)));
}
