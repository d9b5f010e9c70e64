import type { FileUIPart } from "ai";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { isStoredFile } from "../core/history.js";
import { usePilot } from "../provider/context.js";
import { Icon } from "./icon.js";
import { useLabels } from "./labels.js";
import { Link } from "./markdown.js";
import { useSeen } from "./use-seen.js";

const INLINE_PICTURE = /^data:image\/(png|jpeg|gif|webp|avif)[;,]/;

/** A picture is drawn only if its bytes are in the message or the store. Any other file is a name. */
export function Attachment({ file }: { file: FileUIPart }): ReactNode {
  const labels = useLabels();
  const name = file.filename ?? labels.attachment;
  if (isStoredFile(file.url)) return <StoredFile key={file.url} file={file} name={name} />;
  if (INLINE_PICTURE.test(file.url)) {
    return <img className="pilot-picture" src={file.url} alt={name} />;
  }
  return (
    <span className="pilot-chip">
      <Icon name="file" />
      {file.url.startsWith("data:") ? (
        <a href={file.url} download={name}>
          {name}
        </a>
      ) : (
        <Link href={file.url}>{name}</Link>
      )}
    </span>
  );
}

/** A picture is fetched when it comes into view, and any other file when the user asks for it. */
function StoredFile({ file, name }: { file: FileUIPart; name: string }): ReactNode {
  const { chat } = usePilot();
  const labels = useLabels();
  const chip = useRef<HTMLButtonElement>(null);
  const [picture, setPicture] = useState<string>();
  const [state, setState] = useState<"loading" | "failed">();
  const seen = useSeen(chip, !picture && INLINE_PICTURE.test(`data:${file.mediaType};`));

  async function read(): Promise<void> {
    if (state === "loading") return;
    setState("loading");
    try {
      const url = await chat.readFile(file.url);
      if (INLINE_PICTURE.test(url)) setPicture(url);
      else if (!seen && url.startsWith("data:")) download(url, name);
      setState(undefined);
    } catch {
      setState("failed");
    }
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: only coming into view fetches it
  useEffect(() => {
    if (seen) void read();
  }, [seen]);

  if (picture) return <img className="pilot-picture" src={picture} alt={name} />;
  return (
    <button ref={chip} type="button" className="pilot-chip" onClick={read}>
      <Icon name={state === "loading" ? "running" : (state ?? "file")} />
      {state === "failed" ? `${name} ${labels.attachmentUnreadable}` : name}
    </button>
  );
}

function download(href: string, name: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
