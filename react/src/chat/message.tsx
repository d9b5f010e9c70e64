import { isToolUIPart, type UIMessage } from "ai";
import { memo, type ReactNode, useRef, useState } from "react";
import {
  type Call,
  callsOf,
  filesOf,
  type Part,
  textOf,
  waitingCalls,
  waitsForPage,
} from "../core/history.js";
import { ownMember } from "../core/json.js";
import type { Note } from "../core/notes.js";
import type { Prompt } from "../core/prompt.js";
import type { Branch, ChatStatus } from "../core/snapshot.js";
import { PageLink } from "../markdown/link.js";
import { Markdown } from "../markdown/markdown.js";
import { usePicked, usePilot } from "../provider/context.js";
import { useFocusAfterRender } from "../provider/focus.js";
import { Question } from "../question/question.js";
import { Attachment } from "./attachment.js";
import type { Activity } from "./call-status.js";
import { Icon } from "./icon.js";
import { useLabels, wordsOf } from "./labels.js";
import { MessageActions } from "./message-actions.js";
import { MessageEditor } from "./message-editor.js";
import { SummaryMark } from "./summary-mark.js";
import { ToolCall } from "./tool-call.js";

interface Props {
  message: UIMessage;
  notes: ReadonlyMap<string, Note>;
  /** The status of its turn, while that is under way. */
  live: ChatStatus | undefined;
  /** The open question, if it is about this message. */
  prompt: Prompt | undefined;
  drawsPrompt: boolean;
  branch: Branch | undefined;
  canRegenerate: boolean;
  /** The last of its calls that the model knows only from a summary. */
  summarizedTo: string | undefined;
  /** Called when one of its buttons starts a turn, and so goes away. It keeps its identity. */
  onTurn: () => void;
  /** Called when the user asks for another version. It keeps its identity. */
  onSwitch: () => void;
}

export const Message = memo(function Message(props: Props): ReactNode {
  const { message, notes, live, prompt, drawsPrompt, branch, canRegenerate, onTurn, onSwitch } =
    props;
  const { chat } = usePilot();
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  const [wasOpened, setOpened] = useState(false);
  const edited = usePicked(
    chat.snapshot,
    ({ edits }) => ownMember(edits, message.id) as string | undefined,
  );
  const editing = wasOpened || edited !== undefined;
  const labels = useLabels();
  const mine = message.role === "user";
  const [next] = live ? waitingCalls([message]) : [];

  const isAsked = ({ toolCallId: id }: Call) =>
    prompt?.callId === id || prompt?.group?.members.some(({ callId }) => callId === id);
  /** The question on an earlier card lists this call, which needs no card of its own meanwhile. */
  const isListed = (call: Call) =>
    drawsPrompt && call.toolCallId !== prompt?.callId && isAsked(call) && waitsForPage(call);

  /** The page's calls run one by one, and the server's wait for all of them. */
  function activity(call: Call): Activity {
    // An approval whose request was refused has not started, and waits for Retry.
    if (!live) return notes.get(call.toolCallId)?.isUnsent ? "Queued" : undefined;
    if (prompt) return isAsked(call) && !isListed(call) ? "Waiting" : "Queued";
    const runs = next
      ? call === next && call.state === "input-available" && live === "running"
      : true;
    return runs ? "Running" : "Queued";
  }

  function closeEditor(): void {
    setOpened(false);
    chat.conversation?.cancelEdit(message.id);
  }

  async function save(text: string): Promise<void> {
    closeEditor();
    const turn = chat.edit(message.id, text);
    onTurn();
    await turn;
    // If the edit was refused, its editor is open again. The user returns to it unless they have moved on.
    const box = root.current?.closest(".pilot-body")?.querySelector(".pilot-composer textarea");
    if (box?.matches(":focus:placeholder-shown")) focus(".pilot-editor textarea");
  }

  function draw(part: Part, at: number): ReactNode {
    if (isToolUIPart(part)) {
      const asking = prompt?.callId === part.toolCallId;
      const note = notes.get(part.toolCallId);
      return (
        <ToolCall
          key={part.toolCallId}
          call={part}
          note={note}
          activity={activity(part)}
          isListed={isListed(part)}
        >
          {asking && drawsPrompt ? <Question prompt={prompt} focusChat={onTurn} /> : undefined}
        </ToolCall>
      );
    }
    const growing = live !== undefined && "state" in part && part.state === "streaming";
    switch (part.type) {
      case "text":
        if (part.text.trim() === "" || editing) return null;
        if (!mine) return <Markdown key={at} text={wordsOf(part, labels)} growing={growing} />;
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
        return <Attachment key={at} file={part} message={message} />;
      case "source-url":
      case "source-document":
        return (
          <span key={at} className="pilot-chip">
            {"url" in part ? (
              <PageLink href={part.url}>{part.title || part.url}</PageLink>
            ) : (
              part.title
            )}
          </span>
        );
      case "data-pilot-stopped":
        return (
          <p key={at} className="pilot-quiet">
            {labels.stopped}
          </p>
        );
      default:
        return null;
    }
  }

  const parts = message.parts.flatMap((part, at) =>
    isToolUIPart(part) && part.toolCallId === props.summarizedTo
      ? [draw(part, at), <SummaryMark key="summary" />]
      : [draw(part, at)],
  );
  if (message.role === "system" || !(parts.some(Boolean) || editing || branch)) return null;
  return (
    // A screen reader waits while the message is busy, and so reads sentences and not tokens.
    <div ref={root} className="pilot-message" data-role={message.role} aria-busy={live && !prompt}>
      <span className="pilot-hidden">{mine ? labels.you : labels.title}:</span>
      {parts}
      {editing ? (
        <MessageEditor
          before={textOf(message)}
          text={edited ?? textOf(message)}
          takesFocus={wasOpened}
          mayBeEmpty={filesOf(message).length > 0}
          onText={(text) => {
            // Without a change, nothing else would keep it open.
            setOpened(text === textOf(message));
            chat.conversation?.setEdit(message.id, text);
          }}
          onSave={save}
          onCancel={() => {
            closeEditor();
            focus(".pilot-edit");
          }}
        />
      ) : (
        <MessageActions
          message={message}
          branch={branch}
          canRegenerate={canRegenerate}
          isLive={live !== undefined}
          onEdit={() => setOpened(true)}
          onTurn={onTurn}
          onSwitch={onSwitch}
          // The user can still copy it themselves.
          onCopyRefused={() => root.current && getSelection()?.selectAllChildren(root.current)}
        />
      )}
    </div>
  );
}, sameMessage);

function sameMessage(a: Props, b: Props): boolean {
  return (
    a.message === b.message &&
    a.branch === b.branch &&
    a.canRegenerate === b.canRegenerate &&
    a.summarizedTo === b.summarizedTo &&
    a.live === b.live &&
    a.prompt === b.prompt &&
    a.drawsPrompt === b.drawsPrompt &&
    (a.notes === b.notes ||
      callsOf(a.message).every(({ toolCallId: id }) => a.notes.get(id) === b.notes.get(id)))
  );
}
