import { isToolUIPart, type UIMessage } from "ai";
import { memo, type ReactNode } from "react";
import type { Prompt } from "../core/calls.js";
import { callsOf, type Part } from "../core/history.js";
import type { Note } from "../core/notes.js";
import { ActionPrompt } from "../provider/action-prompt.js";
import { Attachment } from "./attachment.js";
import { Icon } from "./icon.js";
import { useLabels } from "./labels.js";
import { Link, Markdown } from "./markdown.js";
import { ToolCard } from "./tool-card.js";

interface Props {
  message: UIMessage;
  notes: ReadonlyMap<string, Note>;
  /** Whether its turn is still under way. */
  live: boolean;
  /** The open question, if it is about this message. */
  prompt: Prompt | undefined;
  drawsPrompt: boolean;
}

export const Message = memo(function Message(props: Props): ReactNode {
  const { message, notes, live, prompt, drawsPrompt } = props;
  const labels = useLabels();
  const mine = message.role === "user";
  // Calls run one by one, so none runs while a question is open.
  const running = prompt ? "Queued" : "Running";
  const others = live ? running : "Stopped";

  function draw(part: Part, at: number): ReactNode {
    if (isToolUIPart(part)) {
      const asking = prompt?.callId === part.toolCallId;
      const note = notes.get(part.toolCallId);
      return (
        <ToolCard
          key={part.toolCallId}
          call={part}
          note={note}
          unfinished={asking ? "Waiting" : others}
        >
          {asking && drawsPrompt && prompt.kind === "render" ? (
            <ActionPrompt prompt={prompt} />
          ) : undefined}
        </ToolCard>
      );
    }
    const growing = live && "state" in part && part.state === "streaming";
    switch (part.type) {
      case "text":
        if (part.text.trim() === "") return null;
        if (!mine) return <Markdown key={at} text={part.text} growing={growing} />;
        return (
          <p key={at} className="pilot-bubble" dir="auto">
            {part.text}
          </p>
        );
      case "reasoning":
        if (part.text.trim() === "") return null;
        return (
          <details key={at} className="pilot-reasoning">
            <summary>
              {growing ? labels.thinking : labels.reasoning}
              <Icon name="chevron" />
            </summary>
            <Markdown text={part.text} growing={growing} />
          </details>
        );
      case "file":
        return <Attachment key={at} file={part} />;
      case "source-url":
      case "source-document":
        return (
          <span key={at} className="pilot-chip">
            {"url" in part ? <Link href={part.url}>{part.title || part.url}</Link> : part.title}
          </span>
        );
      default:
        return null;
    }
  }

  const parts = message.parts.map(draw);
  if (message.role === "system" || !parts.some(Boolean)) return null;
  return (
    // A screen reader waits while the message is busy, and so reads sentences and not tokens.
    <div className="pilot-message" data-role={message.role} aria-busy={live && !prompt}>
      <span className="pilot-hidden">{mine ? labels.you : labels.title}:</span>
      {parts}
    </div>
  );
}, sameMessage);

function sameMessage(a: Props, b: Props): boolean {
  return (
    a.message === b.message &&
    a.live === b.live &&
    a.prompt === b.prompt &&
    a.drawsPrompt === b.drawsPrompt &&
    (a.notes === b.notes ||
      callsOf(a.message).every(({ toolCallId: id }) => a.notes.get(id) === b.notes.get(id)))
  );
}
