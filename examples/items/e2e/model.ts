import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type Call = [tool: string, input?: object];
/** A function is called when the model is asked for that step. */
type Step = Call[] | (() => Call[] | Promise<Call[]>);

interface Prompt {
  messages: { role: string; content: string }[];
  tools: { function: { name: string } }[];
}

/** A Chat Completions server that makes the calls of its script, and then says "All done." */
export class Model {
  prompt: Prompt = { messages: [], tools: [] };
  #steps: Step[] = [];

  readonly #server = createServer(async (request, response) => {
    this.prompt = (await json(request)) as Prompt;
    const step = this.#steps.shift() ?? [];
    const calls = (Array.isArray(step) ? step : await step()).map(([name, input = {}], index) => ({
      index,
      id: randomUUID(),
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const choice = calls[0]
      ? { delta: { tool_calls: calls }, finish_reason: "tool_calls" }
      : { delta: { content: "All done." }, finish_reason: "stop" };
    const chunk = { id: "1", created: 1, model: "scripted", choices: [{ index: 0, ...choice }] };
    response.setHeader("content-type", "text/event-stream");
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }).unref();

  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  will(...steps: Step[]): void {
    this.#steps = steps;
  }

  get results(): string[] {
    return this.prompt.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  }

  /** The id of an item, from the newest result, which is a list. */
  idOf(title: string): string {
    const items: { id: string; title: string }[] = JSON.parse(this.results.at(-1) as string);
    return items.find((item) => item.title === title)?.id as string;
  }
}
