import type { FileUIPart, UIMessage } from "ai";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { isStoredFile } from "../core/history.js";
import { Link } from "../markdown/link.js";
import { usePilot } from "../provider/context.js";
import { type Problem, useProblem } from "./attachment-problems.js";
import { Icon, type IconName } from "./icon.js";
import { useLabels } from "./labels.js";
import { Picture } from "./picture.js";
import { useSeen } from "./use-seen.js";

const INLINE_PICTURE = /^data:image\/(png|jpeg|gif|webp|avif)[;,]/;

interface Props {
  file: FileUIPart;
  /** The one that it was sent in. */
  message?: UIMessage;
}

/**
 * A picture is drawn only if its bytes are in the message or the store, and the model got it.
 * Any other file is a name.
 */
export function Attachment({ file, message }: Props): ReactNode {
  const labels = useLabels();
  const problem = useProblem(file, message);
  // A browser takes the type from the name, so a "picture" may be anything.
  const [broken, setBroken] = useState<string>();
  const name = file.filename ?? labels.attachment;
  const draw = (url: string): ReactNode =>
    INLINE_PICTURE.test(url) &&
    !problem &&
    broken !== file.url && <Picture url={url} name={name} onError={() => setBroken(file.url)} />;
  if (isStoredFile(file.url)) {
    return <StoredFile key={file.url} file={file} name={name} problem={problem} draw={draw} />;
  }
  return (
    draw(file.url) || (
      <span className="pilot-chip">
        <Caption problem={problem}>
          {file.url.startsWith("data:") ? (
            <a href={file.url} download={name}>
              {name}
            </a>
          ) : (
            <Link href={file.url}>{name}</Link>
          )}
        </Caption>
      </span>
    )
  );
}

interface CaptionProps {
  problem: Problem | undefined;
  icon?: IconName;
  children: ReactNode;
}

function Caption({ problem, icon, children }: CaptionProps): ReactNode {
  return (
    <>
      <Icon name={icon ?? (problem?.isLeftOut ? "failed" : "file")} />
      <span>
        <bdi>{children}</bdi>
        {problem && (
          <>
            <br />
            <span className="pilot-quiet">{problem.text}</span>
          </>
        )}
      </span>
    </>
  );
}

interface StoredFileProps {
  file: FileUIPart;
  name: string;
  problem: Problem | undefined;
  /** The file as a picture, if it can be one. */
  draw: (url: string) => ReactNode;
}

/** A picture is fetched when it comes into view, and any other file when the user asks for it. */
function StoredFile({ file, name, problem, draw }: StoredFileProps): ReactNode {
  const { chat } = usePilot();
  const labels = useLabels();
  const chip = useRef<HTMLButtonElement>(null);
  const [fetched, setFetched] = useState<string>();
  const [state, setState] = useState<"running" | "failed">();
  const seen = useSeen(chip, !fetched && Boolean(draw(`data:${file.mediaType};`)));

  async function read(isAsked: boolean): Promise<void> {
    if (state === "running") return;
    setState("running");
    try {
      const url = await chat.readFile(file.url);
      setFetched(url);
      if (isAsked && !draw(url) && url.startsWith("data:")) download(url, name);
      setState(undefined);
    } catch {
      setState("failed");
    }
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: only coming into view fetches it
  useEffect(() => {
    if (seen) void read(false);
  }, [seen]);

  return (
    (fetched && draw(fetched)) || (
      <button ref={chip} type="button" className="pilot-chip" onClick={() => read(true)}>
        <Caption problem={problem} icon={state}>
          {state === "failed" ? `${name} ${labels.attachmentUnreadable}` : name}
        </Caption>
      </button>
    )
  );
}

function download(href: string, name: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
