import { type Answer, failure, marked, refusal, success, turnDown } from "./answers.js";
import type { Cell } from "./cell.js";
import { type Call, nameOf } from "./history.js";
import { toJson } from "./json.js";
import { callMarks } from "./marks.js";
import type { Note } from "./notes.js";
import type { Preview, Tool } from "./offer.js";
import type { ConfirmPrompt, Edits, Prompt, RefusedEdits, RenderPrompt } from "./prompt.js";
import type { Registration, Registry } from "./registry.js";
import { parse } from "./schemas/parse.js";

export interface Turn {
  /** Aborts when the user stops the turn. */
  signal: AbortSignal;
  /** The user's last edits to this call, if the endpoint refused them. */
  refused: RefusedEdits | undefined;
  /** The user's yes from before Retry, when the claim of this call had failed. */
  approved: KeptApproval | undefined;
  onApprove(approved: KeptApproval): void;
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
  /** In a stored chat, rejects unless this tab may run the handler. Its result ends the claim. */
  claim(): Promise<() => void> | undefined;
  /** Called when a question opens. */
  onAsk(): void;
  /** Called just before a handler runs. */
  onStart(note: Pick<Note, "preview" | "undo">): void;
}

/** What the user is asked to confirm. */
interface Proposal {
  description: string;
  input: unknown;
  editable: readonly string[] | undefined;
  preview?(): Preview | undefined;
  /** Rejects if the edited input is not valid. */
  check?(edited: unknown): Promise<unknown>;
}

/** The user's yes, with the input that is to run. */
interface Approval {
  input: unknown;
  edits?: Edits;
}

/** It holds only for the tool and the change that the user saw. */
export interface KeptApproval extends Approval {
  registration: Registration;
  preview: string;
}

/** Takes one waiting call to its answer, asking the user where that is needed. */
export class CallRunner {
  readonly #prompt: Cell<Prompt | undefined>;
  readonly #registry: Registry;

  constructor(registry: Registry, prompt: Cell<Prompt | undefined>) {
    this.#prompt = prompt;
    this.#registry = registry;
  }

  async settle(call: Call, turn: Turn): Promise<Answer> {
    if (call.state !== "approval-requested") return this.#run(call, turn);
    const { description = call.title ?? "", editable } = callMarks(call);
    const said = await this.#confirm(call, turn, { description, editable, input: call.input });
    if ("state" in said) return said;
    const approval = { ...call.approval, approved: true, input: said.edits };
    return { state: "approval-responded", approval };
  }

  /** Whether this page can do more for a call that it found waiting than refuse it. */
  async canSettle(call: Call): Promise<boolean> {
    if (call.state === "approval-requested") return true;
    await this.#registry.loaded();
    const tool = this.#registry.tools().get(nameOf(call))?.tool;
    if (!tool || !callMarks(call).asked) return Boolean(tool);
    return parse(tool.parameters, call.input).then(
      () => true,
      () => false,
    );
  }

  async #run(call: Call, turn: Turn): Promise<Answer> {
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

    let input: unknown;
    try {
      input = await parse(found.tool.parameters, call.input);
    } catch (error) {
      return failure(error, "not_run");
    }

    let approval: Approval | undefined;
    /** Resolves with the answer to a call that may not run, and with nothing if it may. */
    const confirm = async (): Promise<Answer | undefined> => {
      const tool = current();
      if (!tool || approval) return;
      // A question that was open before a reload is asked again, whatever the page is like now.
      const wasAsked = callMarks(call).asked && !tool.renderAndWait;
      if (!(tool.mutating || wasAsked || tool.asks?.(input))) return;
      const proposal: Proposal = {
        description: tool.summary ?? tool.description,
        input,
        editable: tool.editable,
        preview: () => current()?.preview?.(input),
        check: (edited) => parse(tool.parameters, edited),
      };
      const preview = () => JSON.stringify(toJson(proposal.preview?.()));
      const { approved } = turn;
      const stands = approved?.registration === registration && approved.preview === preview();
      const said = stands ? approved : await this.#confirm(call, turn, proposal, registration);
      if ("state" in said) return said;
      turn.onApprove({ ...said, registration, preview: preview() });
      approval = said;
      input = said.input;
      await turn.rendered();
    };

    const declined = await confirm().catch(failure);
    if (declined) return declined;
    const tool = current();
    if (tool?.renderAndWait) {
      const draw = () => current()?.renderAndWait ?? tool.renderAndWait;
      const answer = await this.#render(call, turn, registration, draw, input);
      return marked(answer, { edits: approval?.edits });
    }
    const release = await turn.claim();
    // The user may have typed in the tool's way while the claim was under way.
    const answer = await confirm()
      .then((late) => late ?? runHandler(current(), input, turn))
      .catch(failure)
      .finally(release);
    return approval ? marked(answer, { answer: "approved", edits: approval.edits }) : answer;
  }

  #confirm(
    call: Call,
    turn: Turn,
    { description, input, editable = [], preview, check }: Proposal,
    registration?: Registration,
  ): Promise<Answer | Approval> {
    return this.#ask<Approval, ConfirmPrompt>(call, turn, registration, (answer) => {
      const given = call.input as Edits | undefined;
      // The user edits what the model wrote, or else the default that the schema put in its place.
      const values = { ...(toJson(input) as Edits), ...given };
      return {
        kind: "confirm",
        props: {
          name: nameOf(call),
          description,
          input,
          approve: () => answer({ input }),
          cancel: () => answer(turnDown(call, "declined")),
        },
        preview: () => toJson(preview?.() ?? { after: input }) as Preview,
        editable: Object.fromEntries(editable.map((key) => [key, values[key]])),
        refused: turn.refused,
        async approve(edits) {
          answer(edits ? { input: await check?.({ ...given, ...edits }), edits } : { input });
        },
      };
    });
  }

  #render(
    call: Call,
    turn: Turn,
    registration: Registration,
    draw: () => Tool["renderAndWait"],
    input: unknown,
  ): Promise<Answer> {
    return this.#ask<Answer, RenderPrompt>(call, turn, registration, (answer) => ({
      kind: "render",
      registration,
      fail: (error) => answer(failure(error)),
      render: () =>
        draw()?.({
          input,
          respond: (result) => answer(marked(success(result), { answer: "responded" })),
          cancel: (reason?: unknown) =>
            answer(refusal("cancelled", typeof reason === "string" ? { reason } : undefined)),
        }),
    }));
  }

  #ask<Value, Kind extends Prompt>(
    call: Call,
    { signal, onAsk }: Turn,
    registration: Registration | undefined,
    build: (answer: (value: Value | Answer) => void) => Omit<Kind, "callId" | "name" | "refuse">,
  ): Promise<Value | Answer> {
    if (signal.aborted) return Promise.resolve(turnDown(call, "cancelled"));
    return new Promise((resolve) => {
      const answer = (value: Value | Answer): void => {
        // A second click, or a callback kept from an earlier prompt, must not touch the next one.
        if (this.#prompt.get() !== prompt) return;
        signal.removeEventListener("abort", onStop);
        unwatch?.();
        this.#prompt.set(undefined);
        resolve(value);
      };
      const onStop = (): void => prompt.refuse("cancelled");
      const unwatch = registration?.subscribe(() => {
        if (!registration.get()) answer(refusal("unmounted"));
      });
      const prompt = {
        ...build(answer),
        callId: call.toolCallId,
        name: nameOf(call),
        refuse: (outcome, feedback) => answer(turnDown(call, outcome, feedback)),
      } as Kind;
      signal.addEventListener("abort", onStop);
      this.#prompt.set(prompt);
      onAsk();
    });
  }
}

async function runHandler(tool: Tool | undefined, input: unknown, turn: Turn): Promise<Answer> {
  if (turn.signal.aborted) return refusal("cancelled");
  if (!tool) return refusal("unmounted");
  if (!tool.handler) throw new Error(`"${tool.name}" has neither a handler nor renderAndWait.`);
  let onShown!: (shown: Promise<void>) => void;
  const shown = new Promise<void>((resolve) => {
    onShown = resolve;
  });
  turn.onStart({
    preview: tool.preview && (toJson(tool.preview(input)) as Preview),
    undo: tool.prepareUndo?.(input, shown),
  });
  // A wait that starts in the handler's own tick joins any transition that the handler starts,
  // so later waits also cover a page whose code is still loading.
  void turn.rendered();
  try {
    return success(await tool.handler(input));
  } finally {
    onShown(turn.rendered());
  }
}
