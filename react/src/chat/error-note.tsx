import type { ReactNode } from "react";
import { useLabels } from "./labels.js";

export function ErrorNote({ error, onRetry }: { error: Error; onRetry: () => void }): ReactNode {
  const labels = useLabels();
  return (
    <div className="pilot-error" role="alert">
      <span>{error.message}</span>
      <button type="button" className="pilot-button" onClick={onRetry}>
        {labels.retryButton}
      </button>
    </div>
  );
}
