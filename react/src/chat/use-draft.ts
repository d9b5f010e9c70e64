import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { type Box, type Draft, queueOf } from "../core/queue.js";
import { usePilot } from "../provider/context.js";

/** The files of a message box. Its functions must work from any render. */
interface Files {
  files: Draft["files"];
  clear(): void;
  restore(files: Draft["files"]): void;
}

/** The text of a message box. With the box's files, it outlasts the box and a reload. */
export function useDraft(attachments: Files): [string, Dispatch<SetStateAction<string>>] {
  const { chat } = usePilot();
  const queue = queueOf(chat);
  const { files } = attachments;
  const [text, setText] = useState("");
  const [box] = useState<Box>(() => ({
    drafts: [],
    add(draft) {
      // The page may close before the next render.
      this.drafts = [draft, ...this.drafts];
      setText((typed) => [draft.text, typed].filter(Boolean).join("\n"));
      attachments.restore(draft.files);
    },
    take() {
      const { drafts } = this;
      this.drafts = [];
      if (drafts[0]) {
        setText("");
        attachments.clear();
      }
      return drafts;
    },
  }));

  useEffect(() => {
    box.drafts = text.trim() || files[0] ? [{ text, files }] : [];
    if (box.drafts[0]) chat.keeper?.askWho();
  }, [chat, box, text, files]);

  useEffect(() => {
    queue.boxes.push(box);
    queue.takeBack();
    return () => {
      queue.boxes = queue.boxes.filter((other) => other !== box);
      queue.takeBack(...box.take());
    };
  }, [queue, box]);

  return [text, setText];
}
