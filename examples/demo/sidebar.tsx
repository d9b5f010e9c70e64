// The demo builds each page with this module in place of the package. See vite.config.ts.
import { type PilotPanelProps, PilotSidebar as Sidebar } from "@agentickit-pai/react";

export * from "@agentickit-pai/react";

interface Demo {
  notice: string;
  isReplay: boolean;
  suggestions: string[];
}

// The page waits for this, so that no scripted reply shows without its notice.
const response = await fetch("/api/demo");
const demo: Demo | undefined = response.ok ? await response.json() : undefined;

/** The app's sidebar, open, with the demo's notice and suggestions. */
export function PilotSidebar(props: PilotPanelProps) {
  // The same build may be served later by the app alone.
  if (!demo) return <Sidebar {...props} />;
  const replay = demo.isReplay && {
    keepSuggestions: true,
    labels: { ...props.labels, inputPlaceholder: "Choose a suggestion above" },
  };
  return (
    <Sidebar
      defaultOpen
      notice={demo.notice}
      suggestions={demo.suggestions}
      {...props}
      {...replay}
    />
  );
}
