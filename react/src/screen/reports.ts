// What the model and the card are told of an act on the screen.
import { shorten } from "../controls/choices.js";
import { withoutNewSecrets } from "../controls/secrets.js";
import { OBSTACLE_REASONS } from "../core/obstacles.js";
import type { Report } from "../core/offer.js";
import { hasNoAnswer } from "../core/requests.js";
import type { ShownProblem } from "../core/shown.js";
import type { Aftermath } from "../navigation/settle.js";
import { isAnalytics } from "./writes.js";

const MOST_MESSAGES = 5;
const LONGEST_MESSAGE = 300;

/** Each is a label of the card. */
export const REASONS = {
  screenChanged: OBSTACLE_REASONS.screenChanged,
  screenOtherSite: "That leads to another site, where only the user can go. Tell them so.",
  screenDisabled: "That control is disabled.",
  screenDeclined: "The page asked the user to confirm, and they said no. Do not try again.",
  screenNotSent:
    "The page tried to send a change, which the user did not confirm, so it was not sent. The screen may show it all the same. Do not try again.",
  fieldFile: "Only the user can choose a file.",
};

export function refused(code: keyof typeof REASONS): Report {
  return { result: { ok: false, message: REASONS[code] }, shown: { problems: [{ code }] } };
}

/** `said` tells what was done, and the rest is what came of it. `messages` are those that are new. */
export function reportOf(
  said: string,
  seen: Aftermath,
  messages: string[],
  problems: ShownProblem[] = [],
): Report {
  const { isLeaving, blockedOrigin, opensWindow, wasDeclined, writes } = seen;
  if (wasDeclined && writes.length === 0 && !isLeaving)
    return { ...refused("screenDeclined"), isDeclined: true };
  // Analytics often goes unanswered, as the page unloads or an ad blocker refuses it.
  const changes = writes.filter(({ url }) => !isAnalytics(url));
  const failedStatus = changes.find(({ status = 0 }) => status >= 400)?.status;
  const isPending = changes.some(({ status }) => status === undefined);
  const pageShows = messages[0]
    ? messages
        .slice(0, MOST_MESSAGES)
        .map((text) => shorten(withoutNewSecrets(text), LONGEST_MESSAGE))
    : undefined;
  const message = [
    said,
    isLeaving && "The browser began to load the answer, which is the next page or a download.",
    seen.isDownloading && "The browser began to download a file.",
    blockedOrigin && `The page tried to go to ${blockedOrigin}, where only the user can go.`,
    opensWindow && "The page asked for another window, which only the user can use.",
    failedStatus && `A request that followed failed with status ${failedStatus}.`,
    isPending && "A request that followed has no answer yet.",
  ];
  const all: ShownProblem[] = blockedOrigin ? [...problems, { code: "screenOtherSite" }] : problems;
  return {
    result: { ok: problems.length === 0, message: message.filter(Boolean).join(" "), pageShows },
    shown: { pageShows, failedStatus, problems: all[0] ? all : undefined },
    isUnanswered: isPending || changes.some(hasNoAnswer),
  };
}
