import type { MouseEvent, ReactNode } from "react";
import { ICON_PATHS } from "./icon-paths.js";

export type IconName = keyof typeof ICON_PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className={`pilot-icon pilot-icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICON_PATHS[name]} />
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
