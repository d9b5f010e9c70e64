import { type ReactNode, useSyncExternalStore } from "react";
import { type Call, nameOf } from "../core/history.js";
import { editsOf, resultMarks } from "../core/marks.js";
import type { Note } from "../core/notes.js";
import { isChange } from "../core/shown.js";
import { savedStateUndo } from "../core/state-undo.js";
import { usePilot } from "../provider/context.js";
import { fill } from "../provider/fill.js";
import { Values } from "../values/values.js";
import { feedbackOf } from "./call-status.js";
import { useLabels } from "./labels.js";
import { shownOf } from "./shown-call.js";

const noChanges = () => () => {};

/** How the user answered a call's question. */
export function ToolAnswer({ call }: { call: Call }): ReactNode {
  const labels = useLabels();
  const { answer } = resultMarks(call);
  const feedback = feedbackOf(call);
  if (answer === "responded") {
    return (
      <div className="pilot-answer">
        <p>{labels.toolChosen}</p>
        <Values value={call.output} />
      </div>
    );
  }
  if (feedback) return <p className="pilot-answer">{fill(labels.toolFeedback, { feedback })}</p>;
  if (answer !== "approved" && !call.approval?.approved) return null;
  return <p className="pilot-answer">{editsOf(call) ? labels.toolEdited : labels.toolApproved}</p>;
}

export function UndoButton({ call, note }: { call: Call; note: Note | undefined }): ReactNode {
  const { chat } = usePilot();
  const labels = useLabels();
  const shown = shownOf(call, note);
  const { preview } = shown;
  const undone = resultMarks(call).undone ?? note?.undone;
  // A saved Undo depends on the page's address, which a render on the server does not have.
  const isInBrowser = useSyncExternalStore(
    noChanges,
    () => true,
    () => false,
  );
  const undo =
    note?.undo ?? (isInBrowser ? savedStateUndo(chat.registry, nameOf(call), shown) : undefined);
  if (!(undo || undone) || call.state !== "output-available") return null;
  if (isChange(preview) && JSON.stringify(preview.before) === JSON.stringify(preview.after))
    return null;
  return (
    <div className="pilot-undo">
      {/* It stays once it is used, and so keeps the focus. */}
      <button
        type="button"
        className="pilot-button"
        aria-disabled={undone !== undefined}
        onClick={() => undone === undefined && chat.undo(call.toolCallId, undo)}
      >
        {undone === true ? labels.undone : labels.undoButton}
      </button>
      {undone === false && <p className="pilot-quiet">{labels.notUndone}</p>}
    </div>
  );
}
