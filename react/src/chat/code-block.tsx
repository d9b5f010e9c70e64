import { type ReactNode, useEffect, useRef, useState } from "react";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";

const COPIED_MS = 1500;

export function CodeBlock({ children }: { children?: ReactNode }): ReactNode {
  const labels = useLabels();
  const code = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    if (!code.current) return;
    try {
      await navigator.clipboard.writeText(code.current.textContent.trimEnd());
      setCopied(true);
    } catch {
      // A page on plain HTTP has no clipboard. With the code selected, one key copies it.
      getSelection()?.selectAllChildren(code.current);
    }
  }

  return (
    <div className="pilot-code">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre ref={code} tabIndex={0}>
        {children}
      </pre>
      <IconButton
        icon={copied ? "done" : "copy"}
        label={copied ? labels.copied : labels.copyButton}
        onClick={copy}
      />
    </div>
  );
}
