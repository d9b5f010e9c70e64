// The page as text, and the tools that work its controls. It is imported on demand, while `screen` is on.
import { watchForRevealed } from "../controls/revealed.js";
import type { Chat } from "../core/chat.js";
import type { NamedState, Tool } from "../core/offer.js";
import { Screen } from "./screen.js";

export { pageStays as ready } from "../navigation/settle.js";

watchForRevealed();

const screens = new WeakMap<Chat, Screen>();

export function tools(chat: Chat): Tool[] {
  return screenOf(chat).tools;
}

export function state(chat: Chat): NamedState {
  return screenOf(chat).state();
}

function screenOf(chat: Chat): Screen {
  const screen = screens.get(chat) ?? new Screen(chat);
  screens.set(chat, screen);
  return screen;
}
