import type { UIMessage } from "ai";
import { type ReactNode, useRef, useState } from "react";
import { type Rating, rate, ratingOf } from "../core/rating.js";
import { usePilot } from "../provider/context.js";
import { isTouchScreen, useFocusAfterRender } from "../provider/focus.js";
import { isComposing } from "./composer.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";

// The endpoint's limit.
const COMMENT_CHARACTERS = 1000;

/** The two thumbs, and after one of them a field for a comment. */
export function RatingButtons({ message }: { message: UIMessage }): ReactNode {
  const { chat } = usePilot();
  const labels = useLabels();
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  /** What is on its way to the endpoint. */
  const [pending, setPending] = useState<{ value: Rating["value"] | null }>();
  const [comment, setComment] = useState<string>();
  const [outcome, setOutcome] = useState<"ratingFailed" | "commentSent">();
  const rating = ratingOf(message);
  const value = pending ? pending.value : rating?.value;

  async function give(next: Rating["value"] | null, text?: string): Promise<boolean> {
    const given = { value: next };
    setPending(given);
    setOutcome(undefined);
    const isTaken = await rate(chat, message.id, next, text);
    setPending((newest) => (newest === given ? undefined : newest));
    if (!isTaken) setOutcome("ratingFailed");
    return isTaken;
  }

  function close(): void {
    setComment(undefined);
    focus("[aria-pressed=true]");
  }

  async function sendComment(): Promise<void> {
    const text = comment?.trim();
    if (!value || !text) return close();
    // What the user wrote stays until the endpoint has it.
    if (text !== rating?.comment && !(await give(value, text))) return;
    setOutcome("commentSent");
    close();
  }

  const thumb = (own: Rating["value"], label: string) => (
    <IconButton
      icon="thumb"
      className={`pilot-thumb-${own}`}
      label={label}
      pressed={value === own}
      onClick={(event) => {
        // A phone's keyboard comes up only for a bad reply, where a comment is likely.
        if (own === "down" || !isTouchScreen()) focus(".pilot-comment input");
        // The second half of a double click would take the rating back.
        if (event.detail > 1) return;
        void give(value === own ? null : own);
        setComment(value === own ? undefined : (comment ?? ""));
      }}
    />
  );

  return (
    <div ref={root} className="pilot-rating">
      {thumb("up", labels.rateUpButton)}
      {thumb("down", labels.rateDownButton)}
      {value && comment !== undefined && (
        <div className="pilot-comment">
          <input
            form=""
            dir="auto"
            aria-label={labels.commentInput}
            placeholder={labels.commentInput}
            maxLength={COMMENT_CHARACTERS}
            value={comment}
            onChange={(event) => setComment(event.target.value)}
            onKeyDown={(event) => {
              if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
              event.preventDefault();
              if (event.key === "Escape") close();
              else if (!event.repeat) void sendComment();
            }}
          />
          <IconButton icon="done" label={labels.commentButton} onClick={sendComment} />
          <IconButton icon="close" label={labels.noCommentButton} onClick={close} />
        </div>
      )}
      {outcome && <p role={outcome === "ratingFailed" ? "alert" : "status"}>{labels[outcome]}</p>}
    </div>
  );
}
