import type { ReactNode } from "react";
import { fill } from "../provider/fill.js";
import { useLabels } from "./labels.js";

// The endpoint's sentence is all that an error in mid-reply carries, or one in a stored chat.
const SPENT_BUDGET = /usage limit.* (\d\d:\d\d) UTC on (\d{4}-\d\d-\d\d)/;

export function ErrorNote({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  const labels = useLabels();
  const time = localResetTime(error);
  return (
    <div className="pilot-error" role="alert">
      <span>{time ? fill(labels.limitReached, { time }) : error.message}</span>
      {onRetry && (
        <button type="button" className="pilot-button" onClick={onRetry}>
          {labels.retryButton}
        </button>
      )}
    </div>
  );
}

/** With its date, since a stored chat may be opened long after. */
function localResetTime(error: Error): string | undefined {
  const [, time, date] = SPENT_BUDGET.exec(error.message) ?? [];
  if (!time) return undefined;
  return new Date(`${date}T${time}Z`).toLocaleString([], {
    weekday: "long",
    month: "long",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}
