// A scripted stand-in for Anthropic's API, for apps that run unchanged in processes of their own.
import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { type call, WAIT } from "../../react/e2e/fixtures.js";

type Piece = string | typeof WAIT | ReturnType<typeof call>;

function screenIn(value: unknown): string {
  if (typeof value === "string")
    return JSON.parse(value.match(/^- "screen" \(".*?"\): (".*")$/m)?.[1] ?? '""');
  return (
    Object.values(value ?? {})
      .map(screenIn)
      .findLast(Boolean) ?? ""
  );
}

export class Anthropic {
  /** Each request's messages, as JSON. */
  readonly prompts: string[] = [];
  /** The screen that went with each request. */
  readonly screens: string[] = [];
  /** How many replies were cut off by their reader. */
  abandoned = 0;
  #steps: Piece[][] = [];
  #release = () => {};

  readonly server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: unknown };
    this.prompts.push(JSON.stringify(messages));
    this.screens.push(screenIn(messages));
    response.on("close", () => {
      if (!response.writableEnded) this.abandoned++;
    });
    await this.#play(this.#steps.shift() ?? ["All done."], response);
  });

  /** A step is text or one call. Once the steps run out, it says "All done." */
  will(...steps: Piece[][]) {
    this.#steps = steps;
  }

  /** Lets the reply go on from its `WAIT`. */
  release() {
    this.#release();
  }

  /** As in the React tests, a `ref` may be a control's name, or "a text before it > its name". */
  readonly #withNumbers = (key: string, ref: unknown) => {
    if (key !== "ref" || typeof ref !== "string") return ref;
    const [name, before = ""] = ref.split(" > ").reverse();
    const screen = this.screens.at(-1) as string;
    const controls = screen.slice(screen.indexOf(before)).matchAll(/\[(\d+)\] [\w-]+ "(.*?)"/g);
    return Number([...controls].find((it) => it[2] === name)?.[1] ?? 0);
  };

  async #play(pieces: Piece[], response: ServerResponse) {
    const send = (type: string, fields = {}) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, index: 0, ...fields })}\n\n`);
    const id = `id_${this.prompts.length}`;
    const usage = { input_tokens: 1, output_tokens: 1 };
    const called = pieces.find((piece) => typeof piece === "object" && "call" in piece);

    response.writeHead(200, { "content-type": "text/event-stream" });
    const message = { id, role: "assistant", model: "claude-haiku-4-5", content: [], usage };
    send("message_start", { message: { type: "message", ...message } });
    send("content_block_start", {
      content_block: called
        ? { type: "tool_use", id, name: called.call, input: {} }
        : { type: "text", text: "" },
    });
    for (const piece of pieces) {
      if (piece === WAIT) {
        await new Promise<void>((resolve) => {
          this.#release = resolve;
        });
        continue;
      }
      const delta = called
        ? {
            type: "input_json_delta",
            partial_json: JSON.stringify(called.input, this.#withNumbers),
          }
        : { type: "text_delta", text: piece };
      send("content_block_delta", { delta });
    }
    send("content_block_stop");
    send("message_delta", { delta: { stop_reason: called ? "tool_use" : "end_turn" }, usage });
    send("message_stop");
    response.end();
  }
}
