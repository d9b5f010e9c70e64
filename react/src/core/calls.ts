import { Cell } from "./cell.js";
import { type Answer, type Call, nameOf, refusal } from "./history.js";
import { messageOf, toJson } from "./json.js";
import type { Tool } from "./offer.js";
import type { Registration, Registry } from "./registry.js";
import { validate } from "./schema.js";

/** What a confirmation is given. */
export interface ConfirmProps {
  name: string;
  description: string;
  input: unknown;
  approve: () => void;
  cancel: () => void;
}

/** A question that is open for the user. It belongs to one call, and takes one answer. */
export type Prompt = { callId: string } & (
  | { kind: "confirm"; props: ConfirmProps; replaces?: { value: unknown } }
  | { kind: "render"; registration: Registration; render(): unknown; fail(error: unknown): void }
);

export interface Turn {
  /** Aborts when the user stops the turn. */
  signal: AbortSignal;
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
  /** In a stored chat, rejects unless this tab may run the handler. Its result ends the claim. */
  claim(): Promise<() => void> | undefined;
  /** Called just before a handler runs. */
  onStart(callId: string, replaces: Tool["replaces"]): void;
}

/** Takes one waiting call to its answer, asking the user where that is needed. */
export class CallRunner {
  readonly prompt = new Cell<Prompt | undefined>(undefined);
  readonly #registry: Registry;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  async settle(call: Call, turn: Turn): Promise<Answer> {
    if (call.state === "approval-requested") {
      const declined = await this.#confirm(call, turn, { description: call.title ?? "" });
      return { state: "approval-responded", approval: { ...call.approval, approved: !declined } };
    }
    const next = await this.#prepare(call, turn).catch(failure);
    if (typeof next !== "function") return next;
    const release = await turn.claim();
    return next().catch(failure).finally(release);
  }

  /** Whether this page can do more for a call than say that its tool is gone. */
  canSettle(call: Call): boolean {
    return call.state === "approval-requested" || this.#registry.tools().has(nameOf(call));
  }

  /** Resolves with the call's answer, or with a function that runs its handler. */
  async #prepare(call: Call, turn: Turn): Promise<Answer | (() => Promise<Answer>)> {
    const name = nameOf(call);
    const found = this.#registry.tools().get(name);
    if (!found) return refusal("unmounted");
    const { registration } = found;
    // The user approves this registration's tool, so a namesake that mounts later cannot step in.
    const current = (): Tool | undefined =>
      registration
        .get()
        ?.tools()
        .find((tool) => tool.name === name);

    const input = await validate(found.tool, call.input);
    const asked = current();
    if (asked?.mutating) {
      const declined = await this.#confirm(call, turn, { ...asked, input }, registration);
      if (declined) return declined;
      await turn.rendered();
    }

    const tool = current();
    if (tool?.renderAndWait) {
      return this.#ask<Answer>(turn, registration, (answer) => ({
        kind: "render",
        callId: call.toolCallId,
        registration,
        fail: (error) => answer(failure(error)),
        render: () =>
          (current()?.renderAndWait ?? tool.renderAndWait)?.({
            input,
            respond: (result) => answer(success(result)),
            cancel: (reason?: unknown) =>
              answer(refusal("cancelled", typeof reason === "string" ? reason : undefined)),
          }),
      }));
    }
    return async () => {
      const latest = current();
      if (turn.signal.aborted) return refusal("cancelled");
      if (!latest) return refusal("unmounted");
      const { replaces } = latest;
      if (!latest.handler) throw new Error(`"${name}" has neither a handler nor renderAndWait.`);
      turn.onStart(call.toolCallId, replaces && { value: toJson(replaces.value) });
      // A wait that starts in the handler's own tick joins any transition that the handler starts,
      // so later waits also cover a page whose code is still loading.
      void turn.rendered();
      return success(await latest.handler(input));
    };
  }

  /** Resolves with the answer to a call that may not run, and with nothing if it may. */
  #confirm(
    call: Call,
    turn: Turn,
    about: Pick<Tool, "description" | "summary" | "replaces"> & { input?: unknown },
    registration?: Registration,
  ): Promise<Answer | undefined> {
    return this.#ask<undefined>(turn, registration, (answer) => ({
      kind: "confirm",
      callId: call.toolCallId,
      replaces: about.replaces,
      props: {
        name: nameOf(call),
        description: about.summary ?? about.description,
        input: "input" in about ? about.input : call.input,
        approve: () => answer(undefined),
        cancel: () => answer(refusal("declined")),
      },
    }));
  }

  #ask<Value>(
    { signal }: Turn,
    registration: Registration | undefined,
    build: (answer: (value: Value | Answer) => void) => Prompt,
  ): Promise<Value | Answer> {
    if (signal.aborted) return Promise.resolve(refusal("cancelled"));
    return new Promise((resolve) => {
      const answer = (value: Value | Answer): void => {
        // A second click, or a callback kept from an earlier prompt, must not touch the next one.
        if (this.prompt.get() !== prompt) return;
        signal.removeEventListener("abort", onStop);
        unwatch?.();
        this.prompt.set(undefined);
        resolve(value);
      };
      const onStop = (): void => answer(refusal("cancelled"));
      const unwatch = registration?.subscribe(() => {
        if (!registration.get()) answer(refusal("unmounted"));
      });
      const prompt = build(answer);
      signal.addEventListener("abort", onStop);
      this.prompt.set(prompt);
    });
  }
}

function success(result: unknown): Answer {
  return {
    state: "output-available",
    output: result === undefined ? { ok: true } : toJson(result),
  };
}

function failure(error: unknown): Answer {
  return { state: "output-error", errorText: messageOf(error) || "The action failed." };
}
