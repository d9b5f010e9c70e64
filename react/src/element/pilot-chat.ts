import { watchForRevealed } from "../controls/revealed.js";
import type { PilotRoutesOptions } from "../navigation/routes.js";
import {
  ATTRIBUTES,
  type Attributes,
  apiUrlOf,
  parseAttribute,
  reportUnknownAttributes,
} from "./attributes.js";
import { createFrame, followTheme } from "./frame.js";
import {
  type ActionOptions,
  isValid,
  type Registered,
  type StateOptions,
} from "./registrations.js";
import { report } from "./report.js";
import { Session, type Slot } from "./session.js";

/** Those of the elements that are in the page, oldest first. */
const slots = new Set<Slot>();
/** A page has one chat for each endpoint, which outlasts the swap of one element for another. */
const sessions = new Map<string, Session>();
const reportedTwice = new WeakSet<Slot>();
let isSyncDue = false;
let isPageHidden = false;

export class PilotChatElement extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  /** The attributes' values. */
  readonly settings: Attributes = {};
  readonly #slot: Slot = {
    host: this,
    frame: createFrame(this),
    settings: this.settings,
    registered: new Set(),
    toSend: [],
    connections: 0,
  };
  #stopFollowingTheme: (() => void) | undefined;

  /** Gives the model a tool that runs in the browser. */
  action(options: ActionOptions): () => void {
    return this.#register({ kind: "action", options });
  }

  /** Shows the model a piece of state, and with `setValue` lets it propose a new value. */
  state(options: StateOptions): () => void {
    return this.#register({ kind: "state", options });
  }

  /** Adds text to the system prompt. */
  instructions(text: string): () => void {
    return this.#register({ kind: "instructions", options: text });
  }

  /** Tells the model what pages exist, and lets it go to them. */
  routes(options: PilotRoutesOptions): () => void {
    return this.#register({ kind: "routes", options });
  }

  /** Opens the chat and sends a message. */
  send(text: string): void {
    if (typeof text === "string") this.#slot.toSend.push(text);
    else report("send() is ignored. It takes a string.");
    syncSoon();
  }

  attributeChangedCallback(name: string, before: string | null, text: string | null): void {
    if (text === before) return;
    if (name === "user" && before) this.#slot.toSend = [];
    Object.assign(this.settings, { [name]: parseAttribute(name, text) });
    syncSoon();
  }

  connectedCallback(): void {
    if (this.#slot.connections++ === 0) reportUnknownAttributes(this);
    // The user may show a password long before the screen's code loads.
    if (this.hasAttribute("screen")) watchForRevealed();
    this.#stopFollowingTheme = followTheme(this, this.#slot.frame);
    slots.add(this.#slot);
    syncSoon();
  }

  disconnectedCallback(): void {
    this.#stopFollowingTheme?.();
    slots.delete(this.#slot);
    syncSoon();
  }

  #register(registered: Registered): () => void {
    if (isValid(registered)) this.#slot.registered.add(registered);
    syncSoon();
    return () => {
      this.#slot.registered.delete(registered);
      syncSoon();
    };
  }
}

/** A swap or a move removes one element and adds one, in either order, and counts as one change. */
function syncSoon(): void {
  if (!isSyncDue) queueMicrotask(sync);
  isSyncDue = true;
}

function sync(): void {
  isSyncDue = false;
  const newest = new Map<string, Slot>();
  for (const slot of isPageHidden ? [] : slots) {
    const apiUrl = apiUrlOf(slot.settings);
    if (newest.has(apiUrl) && !reportedTwice.has(slot)) {
      reportedTwice.add(slot);
      report(`Two elements have the api-url "${apiUrl}". Only the last one shows the chat.`);
    }
    newest.set(apiUrl, slot);
  }
  for (const [apiUrl, session] of sessions) {
    if (newest.has(apiUrl)) continue;
    session.end(isPageHidden);
    sessions.delete(apiUrl);
  }
  for (const [apiUrl, slot] of newest) {
    const session = sessions.get(apiUrl) ?? new Session(apiUrl, slot);
    sessions.set(apiUrl, session);
    session.show(slot);
  }
}

// A page that Back brings from the browser's cache starts anew, since the chat has gone on without it.
for (const type of ["pagehide", "pageshow"]) {
  addEventListener(type, () => {
    isPageHidden = type === "pagehide";
    sync();
  });
}
