// Catches each way in which a page sends a write, before it leaves the browser.
import { isOwn, wrap } from "../core/requests.js";
import type { View } from "../navigation/settle.js";
import { mayWrite, type Outgoing } from "./writes.js";

/** Takes a write, which is sent only if the result resolves with true. With no result, it goes at once. */
export type OnWrite = (method: string, url: URL, body?: unknown) => Promise<boolean> | undefined;

const PLAIN_HEADER = /^(accept|content-(type|encoding))$/i;

/** It lasts until the signal aborts. `roots` are the shadow roots whose forms are watched too. */
export function interceptWrites(
  view: View,
  roots: Node[],
  signal: AbortSignal,
  onWrite: OnWrite,
): void {
  function check(address: unknown, request: Omit<Outgoing, "url">): ReturnType<OnWrite> {
    const { baseURI } = view.document;
    if (signal.aborted || !URL.canParse(String(address), baseURI)) return undefined;
    const url = new URL(String(address), baseURI);
    if (!mayWrite({ ...request, url }, location.hostname)) return undefined;
    return onWrite(request.method.toUpperCase(), url, request.body);
  }
  interceptFetch(view, signal, check);
  interceptXhr(view, signal, check);
  interceptForms(view, roots, signal, onWrite);
}

type Check = (address: unknown, request: Omit<Outgoing, "url">) => ReturnType<OnWrite>;

function interceptFetch(view: View, signal: AbortSignal, check: Check): void {
  wrap(view, "fetch", signal, (fetch) => async (...args) => {
    const [target, options] = args;
    const given = target as Partial<Request>;
    const names = [...new Headers(options?.headers ?? given.headers).keys()];
    const readsWithCookies =
      (options?.credentials ?? given.credentials) === "include" &&
      (options?.mode ?? given.mode) !== "no-cors";
    const held =
      !isOwn(options) &&
      check(given.url ?? target, {
        method: options?.method ?? given.method ?? "GET",
        body: options?.body,
        mayBeSignedIn: readsWithCookies || names.some((name) => !PLAIN_HEADER.test(name)),
      });
    if (held && !(await held)) throw new DOMException("The user did not allow it.", "AbortError");
    return fetch.apply(view, args);
  });
  wrap(view.navigator, "sendBeacon", signal, (sendBeacon) => (url, body) => {
    const send = () => sendBeacon.call(view.navigator, url, body);
    const held = check(url, { method: "POST", body, mayBeSignedIn: false });
    void held?.then((isAllowed) => isAllowed && send());
    return held ? true : send();
  });
}

function interceptXhr(view: View, signal: AbortSignal, check: Check): void {
  const { prototype } = view.XMLHttpRequest;
  const opened = new WeakMap<object, { method: string; url: unknown; hasHeader?: boolean }>();
  const before = (
    name: "open" | "setRequestHeader" | "abort",
    note: (request: XMLHttpRequest, ...args: string[]) => void,
  ) =>
    wrap(
      prototype,
      name,
      signal,
      (original) =>
        function (this: XMLHttpRequest, ...args: unknown[]) {
          note(this, ...args.map(String));
          Reflect.apply(original, this, args);
        },
    );
  before("open", (request, method, url) => opened.set(request, { method, url }));
  before("abort", (request) => opened.delete(request));
  before("setRequestHeader", (request, name) => {
    const known = opened.get(request);
    if (known) known.hasHeader ||= !PLAIN_HEADER.test(name);
  });
  wrap(
    prototype,
    "send",
    signal,
    (send) =>
      function (this: XMLHttpRequest, body) {
        const known = opened.get(this);
        const mayBeSignedIn = Boolean(known?.hasHeader) || this.withCredentials;
        const held = known && check(known.url, { method: known.method, body, mayBeSignedIn });
        if (!held) return send.call(this, body);
        void held.then((isAllowed) => {
          if (isAllowed && opened.get(this) === known) return send.call(this, body);
          // A request that was never sent has no events of its own, and its client would wait for ever.
          for (const type of ["abort", "loadend"]) this.dispatchEvent(new ProgressEvent(type));
        });
      },
  );
}

function interceptForms(view: View, roots: Node[], signal: AbortSignal, onWrite: OnWrite): void {
  // A field named "submit" hides its form's method.
  const { prototype } = view.HTMLFormElement;

  function hold(form: HTMLFormElement, button: HTMLElement | null, submit: () => void): boolean {
    const attribute = (name: string) =>
      button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    if (signal.aborted || attribute("method")?.toLowerCase() !== "post") return false;
    const action = attribute("action") || view.location.href;
    const held =
      URL.canParse(action, form.baseURI) && onWrite("POST", new URL(action, form.baseURI));
    if (!held) return false;
    void held.then((isAllowed) => {
      if (!isAllowed) return;
      // A script that makes a form for one submit removes it straight away.
      const isGone = !form.isConnected;
      if (isGone) view.document.body.append(form);
      submit();
      if (isGone) form.remove();
    });
    return true;
  }

  // The app's own listeners hear of a submit only once it is allowed, so they run once.
  function onSubmit(event: Event): void {
    const { target, submitter = null } = event as SubmitEvent;
    const form = target as HTMLFormElement;
    if (!hold(form, submitter, () => prototype.requestSubmit.call(form, submitter))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const root of [view, ...roots])
    root.addEventListener("submit", onSubmit, { capture: true, signal });
  wrap(
    prototype,
    "submit",
    signal,
    (submit) =>
      function (this: HTMLFormElement) {
        if (!hold(this, null, () => submit.call(this))) submit.call(this);
      },
  );
}
