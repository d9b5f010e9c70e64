// Puts a form back to its default values, and its controls with it.
import type { Report } from "../core/offer.js";
import type { Binding } from "./binding.js";
import { operate } from "./controls.js";
import { childrenOf, fieldAt, type Group, type Input, inputsIn, isSame } from "./fields.js";
import { notTakenAt } from "./fill.js";
import type { Change } from "./plan.js";
import { asSentence, shownProblems } from "./problems.js";
import { readDefaults, readForm } from "./read.js";
import { undo } from "./undo.js";
import { changesPreview } from "./views.js";
import { holdWhatIsShown } from "./write.js";

export function resetPreview(binding: Binding): unknown {
  const now = readForm(binding);
  return changesPreview(now, differences(now, readDefaults(binding)));
}

export async function resetForm(binding: Binding): Promise<Report> {
  const before = readForm(binding);
  const stale = await reset(binding);
  for (const [, { control, entry }] of stale) {
    if (control) operate(control, String(entry ?? ""));
    await binding.rendered();
  }
  // The app took those for the user's choices, and may have changed other fields for them.
  const stuck = stale.length > 0 ? await reset(binding) : [];
  for (const [path] of stuck) await holdWhatIsShown(binding, path);

  const changes = differences(before, readForm(binding));
  const problems = stuck.map(([path]) => notTakenAt(path));
  return {
    result: stuck.length > 0 ? { ok: false, message: asSentence(problems) } : { ok: true },
    shown: {
      preview: changesPreview(before, changes),
      problems: shownProblems(before, problems),
      isPartial: stuck.length > 0 && changes.length > 0,
    },
    undo: () => undo(binding, changes),
  };
}

/** Resolves with the fields whose controls did not follow. */
async function reset(binding: Binding): Promise<[string, Input][]> {
  binding.form.reset();
  await binding.rendered();
  return inputsIn(readForm(binding)).filter(([, { staleChoice }]) => staleChoice);
}

function differences(from: Group, to: Group): Change[] {
  return childrenOf(from).flatMap(([path, before]) => {
    const after = fieldAt(to, path);
    return after && !isSame(before, after) ? { path, before, after } : [];
  });
}
