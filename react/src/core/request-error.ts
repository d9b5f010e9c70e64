export type ErrorCode =
  | "connection"
  | "auth"
  | "page_expired"
  | "refused"
  | "limit"
  | "too_many_runs"
  | "too_many_chats"
  | "too_large"
  | "too_long"
  | "provider"
  | "provider_busy"
  | "content_filter"
  | "not_found"
  | "conflict"
  | "chat_damaged"
  | "invalid_edit"
  | "unavailable"
  | "interrupted"
  | "unsent"
  | "no_price"
  | "validation"
  | "internal";

/** An error's `details`, with which it can be said in other words. */
export interface ErrorDetails {
  kind?: string;
  code?: ErrorCode;
  requestId?: string;
  /** When a spent budget resets, in ISO 8601. */
  resetsAt?: string;
  /** A reply that has begun gives it here, if the user has to sign in. */
  status?: number;
}

/** A failure, as `onError` gets it. Its message is fit to show. */
export interface PilotError extends Error {
  /** The HTTP status. A lost connection has none, and in mid-reply only a sign-in has one. */
  status: number | undefined;
  /** It is `auth` for each 401 and 403, whoever sent it. */
  code: Exclude<ErrorCode, "unsent"> | "budget_spent";
}

/** A request or its response did not get through. */
export class ConnectionError extends Error {}

/** A request that the endpoint, or something in front of it, turned down. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** Whether the endpoint itself said so, and not something in front of it. */
    readonly isFromEndpoint: boolean,
    /** The call whose edited input it refused. */
    readonly callId?: string,
    readonly details?: ErrorDetails,
  ) {
    super(message);
  }
}

/** The app's sign-in may refuse with any status, which then says nothing of the request. */
export function isAboutUser(error: RequestError): boolean {
  return error.details?.kind === "auth";
}

/** Whether signing in may help. Some apps answer an expired token with a 403. */
export function isAuthError(error: unknown): error is RequestError {
  return error instanceof RequestError && (error.status === 401 || error.status === 403);
}

export function isTooLarge(error: unknown): boolean {
  return error instanceof RequestError && error.status === 413 && !isAboutUser(error);
}

export function isOverALimit(error: unknown): boolean {
  const isLimit = error instanceof RequestError && error.isFromEndpoint && error.status === 429;
  return isLimit || isTooLarge(error);
}

export function toPilotError(cause: Error & { details?: ErrorDetails }): PilotError {
  const status = cause instanceof RequestError ? cause.status : cause.details?.status;
  const otherwise = cause instanceof ConnectionError ? "connection" : "internal";
  const code = isAuthError(cause) ? "auth" : (cause.details?.code ?? otherwise);
  return Object.assign(new Error(cause.message, { cause }), { status, code }) as PilotError;
}
