import { type ReactNode, useState } from "react";
import { type Call, nameOf } from "../core/history.js";
import type { Note } from "../core/notes.js";
import { useTitle } from "../values/labels.js";
import { masked } from "../values/secrets.js";
import { type Activity, explanationOf, type Heading, headingOf, statusOf } from "./call-status.js";
import { Icon, type IconName } from "./icon.js";
import { useLabels } from "./labels.js";
import { shownCall } from "./shown-call.js";
import { ToolAnswer, UndoButton } from "./tool-answer.js";
import { ToolReport } from "./tool-report.js";
import { ToolSubject } from "./tool-subject.js";

const ICONS: Partial<Record<Heading, IconName>> = {
  Running: "running",
  Waiting: "waiting",
  Done: "done",
  Failed: "failed",
  PartlyDone: "failed",
  Submitted: "send",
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
  const [open, setOpen] = useState(false);
  const status = statusOf(call, activity);
  const subject = shownCall(call, note);
  const { shown, input, redact } = subject;
  const progress = status === "Running" ? note?.progress : undefined;
  const why = shown.problems?.length ? undefined : redact(explanationOf(call, status, labels));
  const heading = headingOf(status, shown);
  const title = useTitle(
    { name: nameOf(call), title: call.title, caption: shown.caption },
    heading === "Done",
  );

  return (
    <div className="pilot-tool" data-status={status.toLowerCase()}>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          <Icon name={ICONS[heading] ?? "skipped"} />
          <span className="pilot-tool-name">{title}</span>
          <span className={heading === "Done" ? "pilot-hidden" : "pilot-tool-status"}>
            {labels[`tool${heading}`]}
          </span>
          <Icon name="chevron" />
        </summary>
        {open && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          <pre tabIndex={0}>
            {JSON.stringify(
              masked({
                input,
                preview: shown.preview,
                ...redact({ output: call.output, error: call.errorText }),
              }),
              null,
              2,
            )}
          </pre>
        )}
      </details>
      <div className="pilot-tool-body">
        {children ?? <ToolSubject {...subject} />}
        {progress && (
          <div className="pilot-progress">
            <span>{redact(progress.message)}</span>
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
        <ToolReport shown={shown} />
        <UndoButton call={call} note={note} />
      </div>
    </div>
  );
}
