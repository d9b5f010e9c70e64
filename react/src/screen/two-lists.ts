// Django's `filter_horizontal` draws one field as two lists, with buttons that move options between them.
// The form sends all of the second list, so that list stands for the field.

/** Nothing while the user filters a list, since it then lacks some of its options. */
export function chosenListIn(box: Element | null | undefined): HTMLSelectElement | undefined {
  if (!box?.matches(".selector")) return undefined;
  if ([...box.querySelectorAll("input")].some(({ value }) => value)) return undefined;
  return box.querySelector<HTMLSelectElement>(".selector-chosen > select") ?? undefined;
}

/** Nothing, unless this is the list of what is chosen. */
export function availableListOf(chosen: Element): HTMLSelectElement | undefined {
  const box = chosen.parentElement?.parentElement;
  if (chosenListIn(box) !== chosen) return undefined;
  return box?.querySelector<HTMLSelectElement>(".selector-available > select") ?? undefined;
}

/** They are sorted, so that a move changes neither their order nor the numbers of namesakes. */
export function optionsOfBoth(...lists: HTMLSelectElement[]): HTMLOptionElement[] {
  return lists
    .flatMap(({ options }) => [...options])
    .sort(
      (one, other) => one.text.localeCompare(other.text) || one.value.localeCompare(other.value),
    );
}

/** Leaves the options with these values in `chosen`, and no others. */
export function moveOptions(
  chosen: HTMLSelectElement,
  available: HTMLSelectElement,
  values: string[],
): void {
  for (const list of [chosen, available]) {
    for (const option of list.options)
      option.selected = values.includes(option.value) === (list === available);
    // A double click moves all that is selected.
    list.selectedOptions[0]?.dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
  }
}
