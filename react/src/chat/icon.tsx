import type { MouseEvent, ReactNode } from "react";
import { PANEL_ICONS } from "./panel-icons.js";

const PATHS = {
  ...PANEL_ICONS,
  chats: "M4 6h16M4 12h16M4 18h10",
  chevron: "m9 6 6 6-6 6",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2ZM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  done: "m5 12.5 4.5 4.5L19 7.5",
  down: "M12 5v14m-6-6 6 6 6-6",
  edit: "m16 4 4 4L9 19l-5 1 1-5Zm-2.5 2.5 4 4",
  failed: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 8v5m0 3v.1",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2Zm7 0v5h5",
  newChat: "M11 5H6a2 2 0 0 0-2 2v11a2 2 0 0 0 2 2h11a2 2 0 0 0 2-2v-5M18 3l3 3-8 8-4 1 1-4Z",
  next: "m9 6 6 6-6 6",
  previous: "m15 6-6 6 6 6",
  regenerate: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .5 4",
  running: "M12 4a8 8 0 1 1-8 8",
  skipped: "M6 12h12",
  stop: "M8 8h8v8H8ZM10 10h4v4h-4ZM12 10v4",
  thumb:
    "M8 11v9H4v-9Zm0 0 4-7.5c1.7 0 2.6 1.2 2.3 2.8L13.8 9.5H18a2 2 0 0 1 2 2.4l-1.3 6.5a2 2 0 0 1-2 1.6H8",
  unknown: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM9.5 9.5a2.5 2.5 0 1 1 2.5 2.5v1.5m0 3v.1",
  waiting: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Zm0 4.5V12l3 2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className={`pilot-icon pilot-icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: (event: MouseEvent) => void;
  className?: string;
  /** It keeps the focus, which a disabled button would drop. */
  inactive?: boolean;
  pressed?: boolean;
}

export function IconButton(props: IconButtonProps): ReactNode {
  const { icon, label, onClick, className = "", inactive, pressed } = props;
  return (
    <button
      type="button"
      className={`pilot-icon-button ${className}`}
      aria-label={label}
      aria-disabled={inactive}
      aria-pressed={pressed}
      title={label}
      onClick={inactive ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
