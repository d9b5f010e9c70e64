// What a confirmation shows, what the user's yes to it covers, and what their no says.
import { type Answer, refusal } from "./answers.js";
import { Cell } from "./cell.js";
import { toJson } from "./json.js";
import { isSameJson } from "./json-text.js";
import { type Call, sentenceOf } from "./outcomes.js";
import type { ConfirmPrompt, ConfirmProps, Edits, Obstacle } from "./prompt.js";
import { isChange } from "./shown.js";

// Apps change their state and their forms in ways that nothing reports.
const FOLLOW_MS = 200;

/** What the user is asked to confirm. */
export interface Proposal
  extends Omit<ConfirmProps, "approve" | "cancel">,
    Pick<
      ConfirmPrompt,
      "given" | "caption" | "label" | "isMidway" | "wasLeft" | "edits" | "refused"
    > {
  editable: readonly string[] | undefined;
  /** A state's or a form's preview as it is now. */
  follow?(): unknown;
  findObstacle?(): Obstacle | undefined;
  /** Rejects if the edited input is not valid. */
  check?(edited: unknown): Promise<unknown>;
}

/** The user's yes, with the input that is to run and the preview that they saw. */
export interface Approval {
  input: unknown;
  edits?: Edits;
  preview: unknown;
}

export function confirmPrompt(
  {
    editable = [],
    follow,
    findObstacle,
    check,
    given,
    caption,
    label,
    isMidway,
    wasLeft,
    edits,
    refused,
    ...shown
  }: Proposal,
  onApprove: (approval: Approval) => void,
  cancel: () => void,
): Omit<ConfirmPrompt, "callId" | "name" | "title" | "refuse"> {
  const { input, changed } = shown;
  const props = new Cell<ConfirmProps>({
    ...shown,
    obstacle: findObstacle?.(),
    cancel,
    approve(click?: { detail?: number }) {
      // The second half of a double click must not answer the question that its first half caused.
      if (changed && Number(click?.detail) > 1) return;
      onApprove({ input, preview: refresh() });
    },
  });

  function refresh(): unknown {
    const before = props.get();
    const preview = follow?.() ?? before.preview;
    const obstacle = findObstacle?.();
    if (obstacle !== before.obstacle || !isSameJson(preview, before.preview))
      props.set({ ...before, preview, obstacle });
    return preview;
  }
  const timer = (follow ?? findObstacle) && setInterval(refresh, FOLLOW_MS);

  // The user edits what the model wrote, or else the default that the schema put in its place.
  const values = { ...(toJson(input) as Edits), ...(given as Edits) };
  return {
    kind: "confirm",
    props,
    onClose: () => clearInterval(timer),
    replacesInput: Boolean(follow ?? caption),
    editable: Object.fromEntries(editable.map((key) => [key, values[key]])),
    ...{ given, caption, label, isMidway, wasLeft, edits, refused },
    async approve(edits) {
      const seen = props.get().preview;
      const preview = refresh();
      // A state that ticks must still be approvable, so only what it would become has to hold.
      if (!isSameJson(afterIn(preview), afterIn(seen))) return;
      if (!edits) return onApprove({ input, preview });
      onApprove({ input: await check?.({ ...(given as Edits), ...edits }), edits, preview });
    },
  };
}

/** The user's no to a waiting call of either kind. */
export function turnDown(call: Call, outcome: "declined" | "cancelled", feedback?: string): Answer {
  if (call.state !== "approval-requested") return refusal(outcome, { feedback });
  const reason = feedback ?? (outcome === "declined" ? undefined : sentenceOf(outcome));
  return { state: "approval-responded", approval: { ...call.approval, approved: false, reason } };
}

function afterIn(preview: unknown): unknown {
  return isChange(preview) ? preview.after : preview;
}
