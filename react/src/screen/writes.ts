// Whether a request that a page's script makes may change the user's data. In doubt it may.

export interface Outgoing {
  method: string;
  url: URL;
  body: unknown;
  /** It has a header of the app's own, or takes cookies to another origin and reads the answer. */
  mayBeSignedIn: boolean;
}

/** Many apps act on a GET, which only the address or the link's words give away. */
export const ACTING =
  /(^|[^a-z])(delete|remove|destroy|(log|sign)[-_ ]?(out|off)|unsubscribe|approve|reject|revoke|toggle|deactivate)([^a-z]|$)/i;
const READING = /\/(_?m?search|filter|autocomplete|suggest(ions)?|lookup)\/?$/i;
const ANALYTICS =
  /\/(analytics|telemetry|g\/collect|rum|web-vitals|(matomo|piwik)\.php|api\/\d+\/envelope)\/?$|^\/(analytics|_vercel\/(speed-)?insights)\//i;

/** `host` is the page's host name. */
export function mayWrite({ method, url, body, mayBeSignedIn }: Outgoing, host: string): boolean {
  if (/^(GET|HEAD|OPTIONS)$/i.test(method)) return false;
  if (!/^POST$/i.test(method) || ACTING.test(url.pathname)) return true;
  // An app's API is often on another port or subdomain, and its analytics on another site.
  if (siteOf(url.hostname) !== siteOf(host) && !mayBeSignedIn) return false;
  return !(READING.test(url.pathname) || isAnalytics(url.pathname) || isGraphQuery(body));
}

export function isAnalytics(address: string): boolean {
  return ANALYTICS.test(address.replace(/\?.*/, ""));
}

/** It takes all of `co.uk` for one site, which costs only a question. */
function siteOf(host: string): string {
  const isLocal = /^([\d.]+|\[.*\]|(.*\.)?localhost|[^.]*)$/.test(host);
  return isLocal ? "localhost" : host.split(".").slice(-2).join(".");
}

function isGraphQuery(body: unknown): boolean {
  const isQuery = ({ query }: { query: string }) =>
    /^\s*(query\b[^{]*|fragment\b[^{]*)?\{\s*[^\s"]/.test(query) && !/\bmutation\b/.test(query);
  try {
    return [JSON.parse(body as string)]
      .flat()
      .map(isQuery)
      .reduce((all, it) => all && it);
  } catch {
    // It is no JSON, or an empty batch.
    return false;
  }
}
