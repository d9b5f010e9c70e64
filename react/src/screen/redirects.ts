// A page cannot see a page load's redirects, or stop them. So it asks the server first where a link leads.
import { unwatched } from "../core/requests.js";

const LONGEST_MS = 10_000;
const NO_HEAD = [405, 501];
const NO_CONTENT = [204, 205];
/** A browser saves these, though the server does not ask it to. */
const FILE = /^(text\/csv|application\/(octet-stream|(x-)?g?zip|vnd\.(ms-|openxml|oasis)))/i;

export interface Destination {
  url: string;
  /** No event tells a page that its load has ended in a file or in nothing, so it must know beforehand. */
  kind: "page" | "file" | "nothing";
}

/** Where an address of this origin ends up. Nothing, if that is on another origin, which is not contacted. */
export async function destinationOf(address: string): Promise<Destination | undefined> {
  const signal = AbortSignal.timeout(LONGEST_MS);
  async function probe(redirect: RequestRedirect, method = "HEAD"): Promise<Response> {
    const headers = { accept: "text/html,*/*" };
    const options = unwatched({ method, redirect, headers, signal, mode: "same-origin" });
    const response = await fetch(address, options);
    void response.body?.cancel();
    return method === "HEAD" && NO_HEAD.includes(response.status)
      ? probe(redirect, "GET")
      : response;
  }
  try {
    const response = await probe("follow");
    // A view that redirects may have done something, which must not happen again.
    const url = response.redirected ? response.url + new URL(address).hash : address;
    return { url, kind: kindOf(response) };
  } catch {
    // A refused redirect fails just as a network does, whose error the browser can show.
    const first = await probe("manual").catch(() => undefined);
    return first?.type === "opaqueredirect" ? undefined : { url: address, kind: "page" };
  }
}

function kindOf({ ok, status, headers }: Response): Destination["kind"] {
  if (NO_CONTENT.includes(status)) return "nothing";
  const isAttachment = /^attachment/i.test(headers.get("content-disposition") ?? "");
  return ok && (isAttachment || FILE.test(headers.get("content-type") ?? "")) ? "file" : "page";
}
