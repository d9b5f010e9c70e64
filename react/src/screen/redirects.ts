// A page cannot see a page load's redirects, or stop them. So it asks the server first where a link leads.
import { unwatched } from "../core/requests.js";

const LONGEST_MS = 10_000;
const NO_HEAD = [405, 501];

/** Where an address of this origin ends up. Nothing, if that is on another origin, which is not contacted. */
export async function destinationOf(address: string): Promise<string | undefined> {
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
    const { redirected, url } = await probe("follow");
    // A view that redirects may have done something, which must not happen again.
    return redirected ? url + new URL(address).hash : address;
  } catch {
    // A refused redirect fails just as a network does, whose error the browser can show.
    const first = await probe("manual").catch(() => undefined);
    return first?.type === "opaqueredirect" ? undefined : address;
  }
}
