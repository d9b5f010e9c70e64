import { type ReactNode, useState } from "react";
import { type Call, nameOf } from "../core/history.js";
import { ownMember } from "../core/json.js";
import type { Note } from "../core/notes.js";
import { toWords } from "../values/words.js";
import { type Activity, type CallStatus, explanationOf, statusOf } from "./call-status.js";
import { Icon, type IconName } from "./icon.js";
import { useLabels } from "./labels.js";
import { ToolAnswer, UndoButton } from "./tool-answer.js";
import { shownOf, ToolSubject } from "./tool-subject.js";

const ICONS: Partial<Record<CallStatus, IconName>> = {
  Running: "running",
  Waiting: "waiting",
  Done: "done",
  Failed: "failed",
  Stopped: "unknown",
};

export interface ToolCardProps {
  call: Call;
  note: Note | undefined;
  activity: Activity;
  /** Its question, while that is open. */
  children?: ReactNode;
}

export function ToolCard(props: ToolCardProps): ReactNode {
  const { call, note, activity, children } = props;
  const labels = useLabels();
  const name = nameOf(call);
  const title = (ownMember(labels.names, name) as string) ?? call.title ?? toWords(name);
  const [open, setOpen] = useState(false);
  const status = statusOf(call, activity);
  const shown = shownOf(call, note);
  const progress = status === "Running" ? note?.progress : undefined;
  const { input, output, errorText } = call;
  const why = explanationOf(call, status, labels);

  return (
    <div className="pilot-tool" data-status={status.toLowerCase()}>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <Icon name={ICONS[status] ?? "skipped"} />
          <span className="pilot-tool-name">{title}</span>
          <span className={status === "Done" ? "pilot-hidden" : "pilot-tool-status"}>
            {labels[`tool${status}`]}
          </span>
          <Icon name="chevron" />
        </summary>
        {open && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          <pre tabIndex={0}>
            {JSON.stringify({ input, preview: shown.preview, output, error: errorText }, null, 2)}
          </pre>
        )}
      </details>
      <div className="pilot-tool-body">
        {children ?? <ToolSubject call={call} shown={shown} />}
        {progress && (
          <div className="pilot-progress">
            <span>{progress.message}</span>
            {progress.fraction !== undefined && (
              <progress value={progress.fraction} aria-label={labels.toolRunning} />
            )}
          </div>
        )}
        <ToolAnswer call={call} />
        {why && (
          <p className={status === "Failed" ? "pilot-tool-reason" : "pilot-answer"} dir="auto">
            {why}
          </p>
        )}
        <UndoButton call={call} note={note} />
      </div>
    </div>
  );
}
