import { RELOAD, SIGN_IN, signedOut } from "./refusals.js";
import { type ErrorCode, type ErrorDetails, RequestError } from "./request-error.js";

interface Envelope {
  error?: { message?: unknown; toolCallId?: string } & ErrorDetails;
  request_id?: unknown;
  /** What FastAPI sends when a route's own dependency refuses. */
  detail?: unknown;
}

/** A failed response as a sentence: never its JSON, nor a proxy's HTML. */
export async function readRequestError(response: Response, isPage: boolean): Promise<RequestError> {
  const { status } = response;
  if (isPage && response.redirected && status < 500) return signedOut();
  const body: Envelope | null = await response.json().catch(() => null);
  const said = body?.error?.message ?? body?.detail;
  const [code, sentence] =
    typeof said === "string" && said !== "" ? ["refused" as const, said] : describeStatus(status);
  const id = body?.request_id;
  const callId = body?.error?.toolCallId;
  // A limit, a sign-in or a mistyped value is no fault that anyone must look up.
  const isFault = ![401, 403, 429].includes(status) && !callId;
  const requestId = typeof id === "string" && isFault ? id : undefined;
  const message = requestId ? `${sentence} (request ${requestId})` : sentence;
  const isFromEndpoint = typeof body?.error?.message === "string";
  return new RequestError(message, status, isFromEndpoint, callId, {
    code,
    requestId,
    ...body?.error,
  });
}

function describeStatus(status: number): [ErrorCode, string] {
  if (status < 300)
    return [
      "unavailable",
      "apiUrl answered with a web page. It may be wrong, or you may be signed out.",
    ];
  if (status === 401) return ["auth", SIGN_IN];
  if (status === 400 || status === 403) return ["page_expired", RELOAD];
  if (status === 404 || status === 405)
    return ["unavailable", `No assistant answers at apiUrl (HTTP ${status}).`];
  if (status === 413)
    return ["too_large", "This is too large to send. Attach less, or start a new chat."];
  if (status === 429) return ["limit", "Too many requests. Wait a moment and retry."];
  return ["unavailable", `The assistant is not available (HTTP ${status}).`];
}
