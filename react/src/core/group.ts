// The calls of one tool that wait in one step, which one question asks about.
import { type Answer, marked } from "./answers.js";
import type { KeptApproval } from "./call-runner.js";
import { turnDown } from "./confirm.js";
import { type Call, nameOf } from "./history.js";
import { callMarks } from "./marks.js";
import type { Tool } from "./offer.js";
import type { Group, GroupMember } from "./prompt.js";
import type { Registration } from "./registry.js";
import { parse } from "./schemas/parse.js";
import { previewOf, toSave } from "./shown.js";

/** The calls that wait behind the one that is being settled. */
export interface Behind {
  calls: readonly Call[];
  /** It does nothing if the call no longer waits as it did. */
  answer(call: Call, answer: Answer): void;
  /** A browser call runs in its own turn, which compares its preview again. */
  keepApproval(call: Call, approved: KeptApproval): void;
}

/** A call that joins the question of an earlier one. */
export interface Joined {
  member: GroupMember;
  approve(): void;
  decline(feedback: string | undefined): void;
}

/** The endpoint runs a step's approved calls together, so their order among others does not matter. */
export function serverCallsLike(first: Call, behind: Behind): Joined[] {
  const canJoin = (call: Call) =>
    call.state === "approval-requested" &&
    nameOf(call) === nameOf(first) &&
    !callMarks(call).editable?.length;
  if (!canJoin(first)) return [];
  return behind.calls.filter(canJoin).map((call) => {
    const { preview, changed } = callMarks(call);
    const approval = { id: call.approval?.id as string, approved: true };
    return {
      member: { callId: call.toolCallId, given: call.input, input: call.input, preview, changed },
      approve: () => behind.answer(call, { state: "approval-responded", approval }),
      decline: (feedback) => behind.answer(call, turnDown(call, "declined", feedback)),
    };
  });
}

/**
 * Only those that follow at once, since another tool may change what they would do. For the same
 * reason, the calls of a state or a form are each shown against what the last one left.
 */
export async function browserCallsLike(
  tool: Tool,
  registration: Registration,
  behind: Behind,
): Promise<Joined[]> {
  const isAction = registration.get()?.kind === "action";
  if (!isAction || !tool.mutating || tool.renderAndWait || tool.editable?.length) return [];
  const end = behind.calls.findIndex((call) => call.approval || nameOf(call) !== tool.name);

  async function join(call: Call): Promise<Joined> {
    const input = await parse(tool.parameters, call.input);
    const preview = previewOf(await tool.preview?.(input));
    const marks = preview === undefined ? {} : { shown: await toSave({ preview }) };
    const approved = { input, preview, registration, findObstacle: undefined };
    return {
      member: { callId: call.toolCallId, given: call.input, input, preview },
      approve: () => behind.keepApproval(call, approved),
      decline: (feedback) =>
        behind.answer(call, marked(turnDown(call, "declined", feedback), marks)),
    };
  }
  // A call whose input or preview fails is left for its own turn, which says why.
  const tried = await Promise.allSettled(
    behind.calls.slice(0, end < 0 ? undefined : end).map(join),
  );
  return tried.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
}

/** Its members are fixed, so an answer can reach only the calls that the user was shown. */
export function groupOf(first: Joined, others: Joined[], isOpen: () => boolean): Group | undefined {
  if (others.length === 0) return undefined;
  return {
    members: [first, ...others].map(({ member }) => member),
    answer(approvedIds, feedback) {
      if (!isOpen()) return;
      // The first call's answer closes the question, and lets the turn go on.
      for (const each of [...others, first]) {
        if (approvedIds.includes(each.member.callId)) each.approve();
        else each.decline(feedback);
      }
    },
  };
}
