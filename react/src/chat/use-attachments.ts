import type { FileUIPart } from "ai";
import { useRef, useState } from "react";
import { sinceSummary } from "../core/summary.js";
import { usePilot } from "../provider/context.js";
import { useLabels } from "./labels.js";

// For one request. As base64, this much stays under the endpoint's 16 MB.
const MAX_BYTES = 10 * 1024 * 1024;

interface Attachments {
  files: FileUIPart[];
  /** Why some of the last files were not attached. */
  problem: string | undefined;
  reading: boolean;
  add: (list: FileList) => Promise<void>;
  remove: (file: FileUIPart) => void;
  clear: () => void;
  /** Puts back those of a message that was refused. */
  restore: (files: FileUIPart[]) => void;
}

/** The files that will go with the next message. */
export function useAttachments(): Attachments {
  const { chat } = usePilot();
  const labels = useLabels();
  const [files, setFiles] = useState<FileUIPart[]>([]);
  const [problem, setProblem] = useState<string>();
  const [reads, setReads] = useState(0);
  const bytesBeingRead = useRef(0);

  /** The bytes that are left for more files. */
  function room(): number {
    // Unless the endpoint stores the chat, each request carries all since its summary.
    const sent = chat.account.get().isStored
      ? []
      : sinceSummary(chat.snapshot.get().messages).flatMap(({ parts }) => parts);
    return [...sent, ...files].reduce(
      (left, part) => left - (part.type === "file" ? part.url.length * 0.75 : 0),
      MAX_BYTES - bytesBeingRead.current,
    );
  }

  async function add(list: FileList): Promise<void> {
    const fitting: File[] = [];
    const tooLarge: File[] = [];
    const left = room();
    let bytes = 0;
    for (const file of [...list]) {
      const fits = bytes + file.size <= left;
      if (fits) bytes += file.size;
      (fits ? fitting : tooLarge).push(file);
    }
    setProblem(undefined);
    setReads((count) => count + 1);
    bytesBeingRead.current += bytes;
    const parts = await Promise.all(fitting.map(read));
    bytesBeingRead.current -= bytes;
    setReads((count) => count - 1);
    setFiles((before) => [...before, ...parts.filter((part) => part !== undefined)]);

    const { isStored } = chat.account.get();
    const unreadable = fitting.filter((_, at) => !parts[at]);
    const problems = [
      about(tooLarge, isStored ? labels.attachmentTooLargeForMessage : labels.attachmentTooLarge),
      about(unreadable, labels.attachmentUnreadable),
    ].flat();
    if (problems.length > 0) setProblem(problems.join(" "));
  }

  return {
    files,
    problem,
    reading: reads > 0,
    add,
    remove: (file) => setFiles((before) => before.filter((other) => other !== file)),
    restore: (sent) => setFiles((since) => [...sent, ...since]),
    clear() {
      setFiles([]);
      setProblem(undefined);
    },
  };
}

/** It resolves with nothing for what cannot be read, such as a folder. */
function read(file: File): Promise<FileUIPart | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    const mediaType = file.type || "application/octet-stream";
    reader.onload = () =>
      resolve({ type: "file", mediaType, filename: file.name, url: reader.result as string });
    reader.onerror = () => resolve(undefined);
    reader.readAsDataURL(file);
  });
}

function about(files: File[], problem: string): string[] {
  return files.length > 0 ? [`${files.map(({ name }) => name).join(", ")} ${problem}`] : [];
}
