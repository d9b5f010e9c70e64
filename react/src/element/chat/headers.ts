import type { Attributes } from "../attributes.js";

/** A request's headers. A cookie is read each time, since a sign-in from another tab may change it. */
export function headersOf(settings: Attributes): Headers {
  const headers = new Headers(settings.headers);
  for (const [header, cookie] of Object.entries(settings["cookie-headers"] ?? {})) {
    const value = readCookie(cookie);
    if (value) headers.set(header, value);
  }
  return headers;
}

/** Of two cookies with one name, Django reads the last. */
function readCookie(name: string): string | undefined {
  try {
    const pair = document.cookie.split("; ").findLast((it) => it.startsWith(`${name}=`));
    return pair && decodeURIComponent(pair.slice(name.length + 1));
  } catch {
    // A sandboxed frame has no cookies, and a value may be malformed.
    return undefined;
  }
}
