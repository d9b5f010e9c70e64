import { confirmLabels } from "../labels/confirm.js";
import { type Answer, failure, feedbackIn, marked, refusal } from "./answers.js";
import type { Cell } from "./cell.js";
import { type Approval, confirmPrompt, type Proposal, turnDown } from "./confirm.js";
import { type Behind, browserCallsLike, groupOf, type Joined, serverCallsLike } from "./group.js";
import { type Call, nameOf } from "./history.js";
import { messageOf, toJson } from "./json.js";
import { isSameJson } from "./json-text.js";
import { keepKeysInChat, typingPaused } from "./keystrokes.js";
import { callMarks, resultMarks } from "./marks.js";
import type { Note } from "./notes.js";
import { obstructed } from "./obstacles.js";
import type { Ask, Tool } from "./offer.js";
import { outcomeOf, sentenceOf, stateOf } from "./outcomes.js";
import type { ConfirmPrompt, Obstacle, Prompt, RefusedEdits, RenderPrompt } from "./prompt.js";
import { LONGEST_REASON, reasonIn } from "./reasons.js";
import type { Registration, Registry } from "./registry.js";
import { isCutOff, isUnanswered, watchRequests } from "./requests.js";
import { success } from "./result.js";
import { parse } from "./schemas/parse.js";
import { canSave, isChange, previewOf, type Shown, toSave } from "./shown.js";
import type { ReplacedCall } from "./snapshot.js";
import { prepareStateUndo } from "./state-undo.js";

const LONGEST_STACK = 2_000;

export interface Turn {
  /** Aborts when the user stops the turn. */
  signal: AbortSignal;
  /** The user's last edits to this call, if the endpoint refused them. */
  refused: RefusedEdits | undefined;
  /** The user's yes from before Retry, when the claim of this call had failed. */
  approved: KeptApproval | undefined;
  onApprove(approved: KeptApproval): void;
  behind: Behind;
  /** The calls that other versions of the chat made. */
  replaced: readonly ReplacedCall[];
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
  /** Whether the user is asked though the tool would not ask, since the call was left waiting. */
  mustAsk: boolean;
  /** Rejects unless this tab may run the handler. Its result ends the claim. */
  claim(isAnswered: boolean): Promise<(() => void) | undefined>;
  /** Called when a question opens. */
  onAsk(): void;
  /** Called just before a handler runs, with what its card is to keep if no result comes. */
  onStart(shown: Shown | undefined): void;
  note(note: Pick<Note, "shown" | "undo">): void;
}

/** It holds only for the tool and the change that the user saw. */
export interface KeptApproval extends Approval {
  registration: Registration;
  findObstacle: (() => Obstacle | undefined) | undefined;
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
    const { description = "", editable, preview, changed } = callMarks(call);
    const proposal = {
      title: call.title,
      description,
      editable,
      preview,
      changed,
      input: call.input,
    };
    const said = await this.#confirm(call, turn, proposal, serverCallsLike(call, turn.behind));
    if ("state" in said) return said;
    const approval = { ...call.approval, approved: true, input: said.edits };
    return { state: "approval-responded", approval };
  }

  /** Whether this page can do more for a call that it found waiting than refuse it. */
  async canSettle(call: Call): Promise<boolean> {
    if (call.state === "approval-requested") return true;
    await this.#registry.loaded();
    const tool = this.#registry.tools().get(nameOf(call))?.tool;
    // A form that is not showing may still be loading.
    if (!tool || tool.isBlocked) return false;
    const wasAsked = Boolean(callMarks(call).asked);
    if (tool.canTakeOver) return tool.canTakeOver(call.input, wasAsked);
    if (!wasAsked) return true;
    return parse(tool.parameters, call.input).then(
      () => true,
      () => false,
    );
  }

  async #run(call: Call, turn: Turn): Promise<Answer> {
    const found = this.#registry.tools().get(nameOf(call));
    if (!found) return refusal("unmounted");
    const { tool, registration } = found;
    let input: unknown;
    try {
      input = await parse(tool.parameters, call.input);
    } catch (error) {
      return failure(error, "not_run");
    }
    if (tool.isBlocked) {
      const { result, shown = {} } = (await tool.run?.(input, undefined, async () => false)) ?? {};
      return withShown(success(result), shown);
    }

    // The page may have changed by the end of the call, so this is said at its start.
    const caption = tool.caption?.(input);
    if (!caption) return this.#runChecked(call, turn, registration, input);
    const named = { caption, secrets: tool.secrets?.(input) };
    turn.note({ shown: named });
    const answer = await this.#runChecked(call, turn, registration, input, named);
    return withShown(answer, { ...named, ...resultMarks(answer as Call).shown });
  }

  async #runChecked(
    call: Call,
    turn: Turn,
    registration: Registration,
    checked: unknown,
    named?: Shown,
  ): Promise<Answer> {
    // The user approves this registration's tool, so a namesake that mounts later cannot step in.
    const current = (): Tool | undefined =>
      registration
        .get()
        ?.tools()
        .find((tool) => tool.name === nameOf(call));
    let input = checked;
    let approval: KeptApproval | undefined;
    /** Resolves with the answer to a call that may not run, and with nothing if it may. */
    const confirm = async (): Promise<Answer | undefined> => {
      const tool = current();
      if (!tool || approval) return;
      // A question that was open before a reload is asked again, whatever the page is like now.
      const wasAsked = (callMarks(call).asked || turn.mustAsk) && !tool.renderAndWait;
      if (!(tool.mutating || wasAsked || tool.asks?.(input))) return;
      const said = await this.#approval(call, turn, registration, current, input);
      if ("state" in said) return said;
      approval = said;
      input = said.input;
    };

    const declined = await confirm().catch(caught);
    if (declined) return declined;
    const tool = current();
    if (tool?.renderAndWait) {
      const draw = () => current()?.renderAndWait ?? tool.renderAndWait;
      const answer = await this.#render(call, turn, registration, draw, input);
      return marked(await withShown(answer, { preview: approval?.preview }), {
        edits: approval?.edits,
      });
    }
    const release = await turn.claim(Boolean(approval));
    if (tool?.takesFocus) await typingPaused(turn.signal);
    const run = async (): Promise<Answer> => {
      const obstacle = approval?.findObstacle?.();
      if (obstacle) return obstructed(obstacle);
      let said = approval as Answer | Approval | undefined;
      const ask: Ask = async (question) => {
        said = await this.#confirmMidway(call, turn, { input, caption: named?.caption }, question);
        return !("state" in said);
      };
      const shown = { ...named, preview: approval?.preview };
      const answer = await runHandler(current(), registration, input, shown, turn, ask).catch(
        caught,
      );
      if (!said) return answer;
      return "state" in said
        ? withRefusal(answer, said)
        : marked(answer, { answer: "approved", edits: said.edits });
    };
    // The user may have typed in the tool's way while the claim was under way.
    return confirm()
      .then((late) => late ?? run())
      .catch(caught)
      .finally(release);
  }

  /** Asks until the user has said yes to what the call would do now. */
  async #approval(
    call: Call,
    turn: Turn,
    registration: Registration,
    current: () => Tool | undefined,
    input: unknown,
  ): Promise<Answer | KeptApproval> {
    const tool = current() as Tool;
    let approved = turn.approved?.registration === registration ? turn.approved : undefined;
    const findObstacle = approved?.findObstacle ?? tool.watchObstacles?.(input);
    const caption = tool.caption?.(input);
    const follow = tool.livePreview && (() => previewOf(current()?.livePreview?.(input)));
    const proposal = {
      description: tool.label ? confirmLabels[tool.label] : (tool.summary ?? tool.description),
      label: tool.label,
      input,
      caption,
      editable: tool.editable,
      wasLeft: !(tool.mutating || tool.asks?.(input)),
      follow,
      findObstacle,
      check: (edited: unknown) => parse(tool.parameters, edited),
    };
    const secrets = tool.secrets?.(input);
    for (;;) {
      let preview = follow?.();
      try {
        preview ??= previewOf(await current()?.preview?.(approved ? approved.input : input));
      } catch (error) {
        return marked(caught(error), { reason: messageOf(error).slice(0, LONGEST_REASON) });
      }
      if (approved && isSameJson(approved.preview, preview)) return approved;
      const again = { changed: approved !== undefined, edits: approved?.edits };
      const others = approved ? [] : await browserCallsLike(tool, registration, turn.behind);
      const asked = { ...proposal, ...again, preview };
      const said = await this.#confirm(call, turn, asked, others, registration);
      if ("state" in said) {
        const obstacle = findObstacle?.();
        // A form's values are not saved with a call that the user turned down.
        return obstacle
          ? obstructed(obstacle, said)
          : withShown(said, follow || caption ? { secrets } : { preview });
      }
      approved = { ...said, registration, findObstacle };
      turn.onApprove(approved);
      await turn.rendered();
      // The question itself has kept a live preview true.
      if (follow || turn.signal.aborted || findObstacle?.()) return approved;
    }
  }

  /** The call has started, so it goes on to its own result, whatever the answer. */
  async #confirmMidway(
    call: Call,
    turn: Turn,
    about: Pick<Proposal, "input" | "caption">,
    { label, preview, signal }: Parameters<Ask>[0],
  ): Promise<Answer | Approval> {
    const follow = () => previewOf(preview());
    const words = { label, description: confirmLabels[label], isMidway: true };
    const proposal = { ...about, ...words, editable: undefined, follow, preview: follow() };
    const either = { ...turn, signal: AbortSignal.any([turn.signal, signal]) };
    return this.#confirm(call, either, proposal, []);
  }

  #confirm(
    call: Call,
    turn: Turn,
    proposal: Omit<Proposal, "name" | "given">,
    others: Joined[],
    registration?: Registration,
  ): Promise<Answer | Approval> {
    const name = nameOf(call);
    // A change to a state, a form or the screen is shown against the page as it is, which says more.
    const isOnThePage = proposal.caption ?? (proposal.follow && isChange(proposal.preview));
    const replaced = isOnThePage ? [] : turn.replaced.filter((other) => other.name === name);
    const whole = { ...proposal, name, replaced, given: call.input, refused: turn.refused };
    return this.#ask<Approval, ConfirmPrompt>(call, turn, registration, (answer, isOpen) => {
      const { input, preview, changed } = proposal;
      const first: Joined = {
        member: { callId: call.toolCallId, given: call.input, input, preview, changed },
        approve: () => answer({ input, preview }),
        decline: (feedback) => answer(turnDown(call, "declined", feedback)),
      };
      const prompt = confirmPrompt(whole, answer, () => first.decline(undefined));
      return { ...prompt, group: groupOf(first, others, isOpen) };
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
      fail: (error) => answer(caught(error)),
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
    build: (
      answer: (value: Value | Answer) => void,
      isOpen: () => boolean,
    ) => Omit<Kind, "callId" | "name" | "title" | "refuse">,
  ): Promise<Value | Answer> {
    if (signal.aborted) return Promise.resolve(turnDown(call, "cancelled"));
    // It may have unmounted while its preview was being made.
    if (registration && !registration.get()) return Promise.resolve(refusal("unmounted"));
    return new Promise((resolve) => {
      // A second click, or a callback kept from an earlier prompt, must not touch the next one.
      const isOpen = (): boolean => this.#prompt.get() === prompt;
      const answer = (value: Value | Answer): void => {
        if (!isOpen()) return;
        signal.removeEventListener("abort", onStop);
        unwatch?.();
        prompt.onClose?.();
        this.#prompt.set(undefined);
        resolve(value);
      };
      const onStop = (): void => prompt.refuse("cancelled");
      const unwatch = registration?.subscribe(() => {
        if (!registration.get()) answer(refusal("unmounted"));
      });
      const prompt: Kind = {
        ...build(answer, isOpen),
        callId: call.toolCallId,
        name: nameOf(call),
        title: call.title,
        refuse(outcome, feedback) {
          if (outcome === "declined" && prompt.group) prompt.group.answer([], feedback);
          else answer(turnDown(call, outcome, feedback));
        },
      } as Kind;
      signal.addEventListener("abort", onStop);
      this.#prompt.set(prompt);
      onAsk();
    });
  }
}

/** `approved` has the preview that the user saw. */
async function runHandler(
  tool: Tool | undefined,
  registration: Registration,
  input: unknown,
  approved: Shown,
  turn: Turn,
  ask: Ask,
): Promise<Answer> {
  if (turn.signal.aborted) return refusal("cancelled");
  if (!tool) return refusal("unmounted");
  if (!(tool.handler || tool.run))
    throw new Error(`"${tool.name}" has neither a handler nor renderAndWait.`);
  let onEnd!: (rendered: Promise<void>) => void;
  const rendered = new Promise<void>((resolve) => {
    onEnd = resolve;
  });
  const isState = registration.get()?.kind === "state";
  const { undo, undoAt } = isState ? prepareStateUndo(registration, input, rendered) : {};
  let shown: Shown = tool.livePreview
    ? {
        preview: previewOf(tool.livePreview(input)),
        replacesInput: true,
        undoAt,
        secrets: tool.secrets?.(input),
      }
    : approved;
  turn.note({ shown, undo });
  turn.onStart(saysSomething(shown) && canSave(shown) ? shown : undefined);
  keepKeysInChat(rendered, turn.signal);
  // A wait that starts in the handler's own tick joins any transition that the handler starts,
  // so later waits also cover a page whose code is still loading.
  void turn.rendered();
  let answer: Answer;
  if (tool.run) {
    answer = await tool.run(input, approved.preview, ask).then((report) => {
      shown = { ...shown, ...(toJson(report.shown) as Shown) };
      turn.note({ shown, undo: report.undo });
      const result = success(report.result);
      if (report.isUnanswered) return unanswered(result);
      return report.isDeclined && !shown.isPartial
        ? marked(result, { outcome: "declined" })
        : result;
    }, thrown);
  } else {
    answer = await callHandler(tool, input);
  }
  onEnd(turn.rendered());
  return withShown(answer, shown);
}

async function callHandler(tool: Tool, input: unknown): Promise<Answer> {
  const watching = new AbortController();
  const requests = watchRequests(watching.signal);
  let answer: Answer;
  try {
    answer = success(await tool.handler?.(input));
  } catch (error) {
    answer = thrown(error);
  }
  watching.abort();
  const mayHaveFailed = stateOf(answer as Call) === "failed" || isCutOff(requests);
  return mayHaveFailed && isUnanswered(requests, wordsOf(answer), tool.mutating)
    ? unanswered(answer)
    : answer;
}

/** A call that the user's no has cut short ends as one that they turned down at its start. */
function withRefusal(answer: Answer, said: Answer): Answer {
  if (!("output" in answer)) return answer;
  const output = toJson({ ...(answer.output as object), feedback: feedbackIn(said) });
  return marked({ ...answer, output }, { outcome: outcomeOf(said as Call) });
}

/** The server puts the error's name and stack on the call's span. The model gets only its message. */
function caught(error: unknown): Answer {
  if (!(error instanceof Error)) return failure(error);
  const stack = error.stack?.slice(0, LONGEST_STACK);
  return marked(failure(error), { thrown: { name: error.name, stack } });
}

function thrown(error: unknown): Answer {
  return marked(caught(error), { reason: reasonIn(error) });
}

function unanswered(answer: Answer): Answer {
  const said = wordsOf(answer).slice(0, LONGEST_REASON);
  const text = `${sentenceOf("interrupted")} The page reported: ${said}`;
  return marked(failure(text, "interrupted"), {
    thrown: answer.resultProviderMetadata?.pilot.thrown,
  });
}

function wordsOf(answer: Answer): string {
  return "errorText" in answer ? answer.errorText : JSON.stringify((answer as Call).output);
}

async function withShown(answer: Answer, shown: Shown): Promise<Answer> {
  return saysSomething(shown) ? marked(answer, { shown: await toSave(shown) }) : answer;
}

function saysSomething(shown: Shown): boolean {
  return Object.values(shown).some((it) => it !== undefined);
}
