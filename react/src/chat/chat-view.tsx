import { type ReactNode, useRef } from "react";
import { ChatBody, type ChatContent } from "./chat-body.js";
import { useLabels } from "./labels.js";
import { useAppModal } from "./use-app-modal.js";

export interface PilotChatViewProps extends ChatContent {
  className?: string;
}

/** The chat alone. It fills the box that you put it in. */
export function PilotChatView({ className = "", ...props }: PilotChatViewProps): ReactNode {
  const { title } = useLabels();
  const root = useRef<HTMLElement>(null);
  const appModal = useAppModal(root);
  return (
    <section
      ref={root}
      className={`pilot pilot-view ${className}`}
      aria-label={props.labels?.title ?? title}
    >
      <ChatBody {...props} showing isBlocked={appModal !== undefined} />
    </section>
  );
}
