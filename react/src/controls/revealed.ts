// Finds a password that the user has showing, whose field then has the type "text" and may have any name.

const TOGGLE = /^\s*hide\s*$|(hide|show|toggle|reveal)\W(the )?(password|secret|visib)/i;

/** The element has a copy of this module in each of its files. */
const REVEALED = Symbol.for("agentickit-pai.revealed");

let observer: MutationObserver | undefined;

/** It does no work until a `type` attribute changes. */
export function watchForRevealed(): void {
  observer ??= new MutationObserver((records) => {
    for (const { target, oldValue } of records)
      if (oldValue === "password") Reflect.set(target, REVEALED, true);
  });
  observer.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** One that was shown unwatched, or drawn anew, is known by the button beside it. */
export function isRevealed(input: HTMLElement): boolean {
  if (REVEALED in input) return true;
  if (!input.matches("input[type=text]")) return false;
  const neighbours = [input, input.parentElement].flatMap((it) => it?.nextElementSibling ?? []);
  return neighbours.some((neighbour) => {
    const button = neighbour.matches("button") ? neighbour : neighbour.querySelector("button");
    if (!button || neighbour.querySelector("input")) return false;
    return [button.ariaLabel, button.getAttribute("title"), button.textContent].some((name) =>
      TOGGLE.test(name ?? ""),
    );
  });
}
