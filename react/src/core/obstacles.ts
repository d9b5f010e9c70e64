// How a call ends when the page changed under its question, so that it could not run.
import { type Answer, feedbackIn, marked, refusal } from "./answers.js";
import type { Obstacle } from "./prompt.js";

/** What the model is told. */
export const OBSTACLE_REASONS: Record<Obstacle, string> = {
  formNotShowing: "The form is not showing, so nothing was done. It must be opened first.",
  formSubmitDisabled:
    "The form's submit button is disabled, so it was not submitted. A field may be missing or invalid, nothing may have changed, or a save may be under way.",
  formAlreadySubmitted:
    "The user submitted the form themselves in the meantime, so it was not submitted again. Do not repeat it.",
  screenChanged:
    "No control on the screen has that number now, so it was not used. The page may have changed. Use a number from the newest screen.",
};

/** `said` is the user's no, whose words the model still gets. */
export function obstructed(obstacle: Obstacle, said?: Answer): Answer {
  const feedback = said && feedbackIn(said);
  const answer = refusal("cancelled", { reason: OBSTACLE_REASONS[obstacle], feedback });
  return marked(answer, { shown: { problems: [{ code: obstacle }] } });
}
