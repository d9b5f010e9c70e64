// Finds a password that the user has showing, whose field then has the type "text" and may have any name.

const TOGGLE = /^\s*hide\s*$|(hide|show|toggle|reveal)\W(the )?(password|secret|visib)/i;

const revealed = new WeakSet<Node>();

// It is called only when a `type` attribute changes.
new MutationObserver((records) => {
  for (const { target, oldValue } of records) if (oldValue === "password") revealed.add(target);
}).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

/** One that was shown before this code loaded is known by the button beside it. */
export function isRevealed(input: HTMLElement): boolean {
  if (revealed.has(input)) return true;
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
