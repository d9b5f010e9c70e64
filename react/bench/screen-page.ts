// Draws one page, and gives the benchmark a function that reads it as a request would.
import { PageController } from "@page-agent/page-controller";
import type { Chat } from "../src/core/chat.js";
import { state } from "../src/screen/index.js";
import { htmlOf, KINDS } from "./screen-pages.js";

const query = new URLSearchParams(location.search);
const kind = KINDS[query.get("kind") as string];
if (kind) document.body.innerHTML = htmlOf(kind, Number(query.get("elements")));

const emptyChat = { prompt: { subscribe: () => () => {} } } as unknown as Chat;
const peer = new PageController({ viewportExpansion: -1 });

async function read(): Promise<string> {
  return query.get("reader") === "ours"
    ? (state(emptyChat).state.value as string)
    : peer.updateTree();
}

Object.assign(window, { read, kinds: Object.keys(KINDS) });
