import type { FileUIPart } from "ai";
import type { ReactNode } from "react";
import { Icon } from "./icon.js";
import { useLabels } from "./labels.js";
import { Link } from "./markdown.js";

const INLINE_PICTURE = /^data:image\/(png|jpeg|gif|webp|avif)[;,]/;

/** A picture is drawn only if its bytes are in the message. Any other file is a name. */
export function Attachment({ file }: { file: FileUIPart }): ReactNode {
  const labels = useLabels();
  const name = file.filename ?? labels.attachment;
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
