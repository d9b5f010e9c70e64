// A form in a closed dialog, or behind a view mode, still takes values. The user would not see them.
import { OBSTACLE_REASONS } from "../core/obstacles.js";
import type { Report, Tool } from "../core/offer.js";
import { isVisible } from "../core/visibility.js";
import type { Binding } from "./binding.js";
import { controllerElements } from "./elements.js";
import { type Group, inputsIn, isHidden } from "./fields.js";

// A dialog may fetch its record, or its code, before it draws its form.
const OPEN_WAIT_MS = 5000;
const OPEN_CHECK_MS = 50;

export function isShowing({ form, isOpen }: Binding, root: Group): boolean {
  if (isOpen !== undefined) return isOpen;
  const inputs = inputsIn(root).filter(([, input]) => !isHidden(input));
  // A form that is only an empty list has no control to go by.
  if (inputs.length === 0) return root.members.size > 0;
  const elements = inputs.flatMap(([, { control }]) => control?.elements ?? []);
  return elements.flatMap(withStandIns).some(isVisible) || controllerElements(form).some(isVisible);
}

/** Apps often hide these inputs, and style their labels in their place. */
function withStandIns(element: HTMLElement): HTMLElement[] {
  const isStyled = element.matches("[type=checkbox],[type=radio],[type=file]");
  return [element, ...((isStyled && (element as HTMLInputElement).labels) || [])];
}

/** The tool stays on offer, so that the model knows of the form and can ask the user to open it. */
export function blocked({ name, description, summary, parameters, mutating }: Tool): Tool {
  const message = OBSTACLE_REASONS.formNotShowing;
  const result = { [name.startsWith("submit_") ? "success" : "ok"]: false, message };
  const run = async (): Promise<Report> => notShowing(result);
  return { name, description, summary, parameters, mutating, isBlocked: true, run };
}

export async function openForm(binding: Binding): Promise<Report> {
  await binding.open?.();
  for (let ms = 0; ms <= OPEN_WAIT_MS; ms += OPEN_CHECK_MS) {
    await binding.rendered();
    // Opening may also lead to another page, whose own hook then has the form.
    const tools = binding.newest()?.tools() ?? [];
    if (!tools.some(({ name }) => name === `open_${binding.name}`)) return {};
    await new Promise((resolve) => setTimeout(resolve, OPEN_CHECK_MS));
  }
  return notShowing({ ok: false, message: "The form did not open." });
}

function notShowing(result: object): Report {
  // Without its controls, nothing tells which of the values are passwords.
  const secrets = ["value", "values", "row"];
  return {
    result,
    shown: { replacesInput: true, secrets, problems: [{ code: "formNotShowing" }] },
  };
}
