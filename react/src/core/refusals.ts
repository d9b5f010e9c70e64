// What a failed request means, for the code that loads on demand.
import { isAboutUser, isAuthError, RequestError } from "./request-error.js";

export const SIGN_IN = "You are signed out. Sign in again to continue.";
export const RELOAD = "This page may have expired. Reload it to continue.";

/** Whether the endpoint has no such chat, or the chat is not as the page thought. */
export function isChatError(error: unknown, code: "not_found" | "conflict"): boolean {
  return error instanceof RequestError && error.details?.code === code;
}

/** Whether this failure has kept a Stop from a stored chat's run. */
export function isStopLost(error: Error | undefined): boolean {
  return error !== undefined && "isStopLost" in error;
}

/** Whether something in front of the endpoint refused as it does an old CSRF token: Django with 403, Flask with 400. */
export function mayBeExpired(error: unknown): boolean {
  return (
    error instanceof RequestError && !error.isFromEndpoint && [400, 403].includes(error.status)
  );
}

/** Whether the same request may work after a sign-in or a reload. */
export function needsCredentials(error: unknown): boolean {
  return isAuthError(error) || mayBeExpired(error);
}

/** Whether the request was turned down for what it holds, and would be again. */
export function isBadRequest(error: unknown): boolean {
  if (mayBeExpired(error)) return false;
  return (
    error instanceof RequestError && [400, 404, 413].includes(error.status) && !isAboutUser(error)
  );
}

/** Whether a request is known to have run nothing. After a timeout or a conflict, it may have. */
export function isRefusedBeforeRun(error: unknown): boolean {
  if (!(error instanceof RequestError)) return false;
  return isAboutUser(error) || [400, 401, 403, 404, 413, 429].includes(error.status);
}

/** For a sign-in that is asked for with no status that the page can see. */
export function signedOut(message = SIGN_IN): RequestError {
  return new RequestError(message, 401, false, undefined, { code: "auth" });
}
