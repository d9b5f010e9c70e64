import type { ReactNode } from "react";
import { ownMember } from "../core/json.js";
import { isStopLost, mayBeExpired, RELOAD, SIGN_IN } from "../core/refusals.js";
import { ConnectionError, type ErrorDetails, isAuthError } from "../core/request-error.js";
import { fill } from "../provider/fill.js";
import { type Labels, useLabels } from "./labels.js";

const MAY_NEED_SIGN_IN = "You may need to sign in again.";

export function ErrorNote({ error, onRetry }: { error: Error; onRetry?: () => void }): ReactNode {
  const labels = useLabels();
  const [words, advice] = linesFor(error, labels);
  return (
    <div className="pilot-error" role="alert">
      <span dir="auto">
        {isStopLost(error) && (
          <>
            {labels.stopLost}
            <br />
          </>
        )}
        {words}
        {advice && <br />}
        {advice}
      </span>
      {onRetry && (
        <button type="button" className="pilot-button" onClick={onRetry}>
          {labels.retryButton}
        </button>
      )}
    </div>
  );
}

/** A 403 may be an expired token or a lack of rights, so the app's reason stays above the advice. */
function linesFor(error: Error, labels: Labels): [string, string?] {
  const words = wordsFor(error, labels);
  const own = (code: "auth" | "page_expired", english: string) =>
    labels.errors ? labels.errors[code] : english;
  if (isAuthError(error) && error.status === 401) return [own("auth", SIGN_IN) ?? words];
  const advice = [
    mayBeExpired(error) && own("page_expired", RELOAD),
    isAuthError(error) && own("auth", MAY_NEED_SIGN_IN),
  ];
  const isSaid = isAuthError(error) && error.details?.code === "auth";
  return isSaid ? [words] : [words, advice.filter((it) => it && it !== words).join(" ")];
}

function wordsFor(error: Error & { details?: ErrorDetails }, labels: Labels): string {
  const { code, resetsAt, requestId } = error.details ?? {};
  if (resetsAt) return fill(labels.limitReached, { time: localTime(resetsAt, labels.locale) });
  const own = ownMember(labels.errors, error instanceof ConnectionError ? "connection" : `${code}`);
  const words = own ?? (code === "refused" ? undefined : labels.errors?.other);
  if (!words) return error.message;
  return requestId ? `${words} (${requestId})` : `${words}`;
}

/** With its date, since a stored chat may be opened long after. */
function localTime(moment: string, locale: string | undefined): string {
  return new Date(moment).toLocaleString(locale, {
    weekday: "long",
    month: "long",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
}
