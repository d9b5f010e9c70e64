import chatCss from "../chat/chat.css?inline";
import { PANEL_ICONS } from "../chat/panel-icons.js";
import panelsCss from "../chat/panels.css?inline";
import { isPhone } from "../chat/phone.js";
import { hasFocus } from "../core/dom.js";
import { type Attributes, allLabels, apiUrlOf } from "./attributes.js";
import { addStyles, adoptStyles } from "./frame.js";
import type { Slot } from "./session.js";
import { readStored, writeStored } from "./storage.js";

/** What the user has done while the chat was loading. */
export interface Typed {
  /** The messages that they have sent. */
  sent: string[];
  text: string;
  /** When they last typed or sent. */
  at: number;
  user?: string;
  hasFocus?: boolean;
}

export interface Change {
  /** Whether the element is another, or has been put in the page again. */
  hasMoved: boolean;
  isOpen: boolean;
}

export function coversPage({ surface }: Attributes): boolean {
  return surface !== "view" && (surface === "modal" || isPhone());
}

/** The launcher and an empty panel, in the chat's own styles. It takes keys until the chat is there. */
export class Placeholder {
  /** Resolves once no input method is in the middle of a word. */
  composed: Promise<unknown> | undefined;
  /** The messages that wait for the chat. */
  sent: string[] = [];

  readonly #mount = create("div", { class: "pilot-mount" });
  readonly #box = create("textarea", { rows: "1", dir: "auto", enterkeyhint: "send" });
  readonly #messages = create("div", { class: "pilot-messages" });
  readonly #problem = create("div", { role: "alert" });
  readonly #onOpenChange: (isOpen: boolean) => void;
  #slot: Slot;
  #user: string | undefined;
  #typedAt = 0;
  #drawn = "";
  #giveRoomBack: (() => void) | undefined;

  constructor(slot: Slot, isOpen: boolean, onOpenChange: (isOpen: boolean) => void) {
    this.#slot = slot;
    this.#onOpenChange = onOpenChange;
    addStyles(panelsCss + chatCss);
    const box = this.#box;
    box.oninput = () => this.#onTyped();
    box.addEventListener("compositionstart", () => {
      this.composed = new Promise((resolve) => box.addEventListener("compositionend", resolve));
    });
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229)
        return;
      event.preventDefault();
      this.#send();
    };
    // The user is checked below, as it is after a swap.
    this.#fill(readStored<Typed>("typed", apiUrlOf(slot.settings)));
    this.update(slot, { hasMoved: true, isOpen });
  }

  update(slot: Slot, { hasMoved, isOpen }: Change): boolean {
    const { user } = slot.settings;
    // Where no page names its user, the next page may be someone else's.
    const isOtherUser = user !== this.#user || (!user && slot !== this.#slot);
    this.#slot = slot;
    if (isOtherUser) this.#fill({ user });
    if (!hasMoved && this.#drawn === JSON.stringify([slot.settings, isOpen])) return true;
    const hadFocus = hasFocus(this.#mount);
    this.#mount.toggleAttribute("data-was-open", isOpen);
    this.#draw(isOpen);
    if (hadFocus) this.focus();
    return true;
  }

  focus(): void {
    this.#mount.querySelector<HTMLElement>("textarea, .pilot-launcher")?.focus();
  }

  setFailed(hasFailed: boolean): void {
    const { chatNotLoaded, retryButton } = allLabels(this.#slot.settings);
    const retry = create("button", { type: "button", class: "pilot-button" }, retryButton);
    retry.onclick = () => {
      this.focus();
      this.#onOpenChange(true);
    };
    const note = create("div", { class: "pilot-error" }, create("span", {}, chatNotLoaded), retry);
    this.#problem.replaceChildren(hasFailed ? note : "");
    this.#messages.ariaBusy = String(!hasFailed);
  }

  /** Hands what was typed to the chat, which keeps it from now on. */
  take(): Typed {
    const typed = { ...this.#typed, hasFocus: hasFocus(this.#mount) };
    this.#fill({});
    return typed;
  }

  remove(): void {
    this.#giveRoomBack?.();
    this.#giveRoomBack = undefined;
    this.#mount.remove();
  }

  get #typed(): Typed {
    return { sent: this.sent, text: this.#box.value, at: this.#typedAt, user: this.#user };
  }

  #fill({ sent, text = "", at = 0, user }: Partial<Typed>): void {
    // Storage can hold something else.
    this.sent = Array.isArray(sent) ? sent.map(String) : [];
    this.#box.value = text;
    this.#user = user;
    this.#onTyped(at);
  }

  /** It is stored at once, since Back shows the next page before this one is told that it ends. */
  #onTyped(at = Date.now()): void {
    const { settings } = this.#slot;
    const { queued } = allLabels(settings);
    this.#typedAt = at;
    this.#box.parentElement?.setAttribute("data-text", this.#box.value);
    this.#messages.replaceChildren(
      ...this.sent.map((text) => create("p", { class: "pilot-hint" }, `${queued}: ${text}`)),
    );
    writeStored("typed", apiUrlOf(settings), this.#user ? this.#typed : {});
  }

  #send(): void {
    this.#box.focus();
    const text = this.#box.value.trim();
    if (!text) return;
    this.sent.push(text);
    this.#box.value = "";
    this.#onTyped();
  }

  #setOpen(isOpen: boolean): void {
    this.#mount.removeAttribute("data-was-open");
    this.#draw(isOpen);
    this.focus();
    this.#onOpenChange(isOpen);
  }

  #draw(isOpen: boolean): void {
    const { frame, settings } = this.#slot;
    const { surface = "sidebar" } = settings;
    const labels = allLabels(settings);
    this.#drawn = JSON.stringify([settings, isOpen]);
    this.remove();
    adoptStyles(frame);
    frame.append(this.#mount);
    if (surface === "view") {
      const attributes = { class: "pilot pilot-view", "aria-label": labels.title };
      this.#mount.replaceChildren(create("section", attributes, ...this.#content()));
      return;
    }
    const panel = create("div", { class: "pilot pilot-panel" });
    this.#mount.replaceChildren(panel);
    if (!isOpen) {
      const launcher = button("chat", "pilot-launcher", labels.openButton);
      launcher.ariaHasPopup = "dialog";
      launcher.onclick = () => this.#setOpen(true);
      panel.append(launcher);
      return;
    }
    const close = button("close", "pilot-icon-button", labels.closeButton);
    close.onclick = () => this.#setOpen(false);
    const dialog = create(
      "dialog",
      { class: `pilot-dialog pilot-${surface}`, "aria-label": labels.title },
      create("div", { class: "pilot-view" }, ...this.#content(close)),
    );
    dialog.onclose = () => this.#setOpen(false);
    dialog.onkeydown = (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      event.preventDefault();
      this.#setOpen(false);
    };
    panel.append(dialog);
    if (coversPage(settings)) {
      dialog.showModal();
      this.focus();
    } else {
      dialog.open = true;
      if (surface === "sidebar") this.#giveRoomBack = makeRoom(dialog);
    }
  }

  #content(...buttons: Node[]): Node[] {
    const labels = allLabels(this.#slot.settings);
    const div = (name: string, ...children: Node[]) =>
      create("div", { class: `pilot-${name}` }, ...children);
    const send = button("send", "pilot-icon-button pilot-send", labels.sendButton);
    send.onclick = () => this.#send();
    Object.assign(this.#box, { ariaLabel: labels.input, placeholder: labels.inputPlaceholder });
    // It only keeps the text where the chat will have it.
    const attach = button("attach", "pilot-icon-button", labels.attachButton);
    attach.disabled = true;
    const row = div("composer-row", attach, div("input", this.#box), send);
    this.#onTyped(this.#typedAt);
    return [
      div("header", create("h2", {}, labels.title), ...buttons),
      div("transcript", div("scroller", this.#messages)),
      div("footer-scroller", div("footer", this.#problem, div("composer", row))),
    ];
  }
}

function makeRoom(sidebar: HTMLElement): () => void {
  const { style } = document.documentElement;
  const side = getComputedStyle(sidebar).direction === "rtl" ? "paddingLeft" : "paddingRight";
  const before = style[side];
  style[side] = `${sidebar.offsetWidth}px`;
  return () => {
    style[side] = before;
  };
}

function button(icon: keyof typeof PANEL_ICONS, name: string, label: string): HTMLButtonElement {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  ) as [SVGElement, SVGElement];
  fill(path, { d: PANEL_ICONS[icon] });
  fill(svg, { class: "pilot-icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
  return create("button", { type: "button", class: name, "aria-label": label }, svg);
}

type Content = [attributes: Record<string, string>, ...children: (Node | string)[]];

function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...content: Content) {
  return fill(document.createElement(tag), ...content);
}

function fill<Kind extends Element>(element: Kind, ...[attributes, ...children]: Content): Kind {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
