import type { ReactNode } from "react";

export interface PictureProps {
  /** A data: URL. */
  url: string;
  name: string;
  onError: () => void;
}

export function Picture({ url, name, onError }: PictureProps): ReactNode {
  return <img className="pilot-picture" src={url} alt={name} onError={onError} />;
}
