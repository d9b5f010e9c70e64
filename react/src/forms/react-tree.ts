// The only private names of React that we use. Nothing public leads from a `Controller` to its
// elements, or to the options of a closed MUI select. Without them, elements are found by `name`.

export type Props = Record<string, unknown>;

/** An element's or a component's props, and those of whatever it is inside. */
export interface Owner {
  props: Props;
  parent: Owner | undefined;
}

interface Fiber {
  return?: Fiber | null;
  child?: Fiber | null;
  sibling?: Fiber | null;
  memoizedProps?: unknown;
  stateNode?: { current?: Fiber; containerInfo?: unknown } | null;
}

/** The elements on the page that match, each with its own props first. */
export function renderedElements(selector: string): Map<HTMLElement, Owner> {
  const wanted = new Set<unknown>(document.querySelectorAll(selector));
  const found = new Map<HTMLElement, Owner>();
  // An element may point to a fiber of the render before, so the walk is down from the root.
  const waiting = [...rootsOf(wanted)].map((root): [Fiber, Owner?] => [root]);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [{ child, sibling, memoizedProps, stateNode }, parent] = next;
    const owner = { props: Object(memoizedProps) as Props, parent };
    if (wanted.has(stateNode)) found.set(stateNode as HTMLElement, owner);
    if (sibling) waiting.push([sibling, parent]);
    // What a control opens in a portal, such as a search box, is not the control.
    if (child) waiting.push([child, stateNode?.containerInfo ? undefined : owner]);
  }
  return found;
}

/** The props of the nearest owner that passes the test. */
export function closest(
  owner: Owner | undefined,
  test: (props: Props) => unknown,
): Props | undefined {
  for (let at = owner; at; at = at.parent) if (test(at.props)) return at.props;
  return undefined;
}

/** What the form's `onSubmit` returns during `submit`. React drops it, and with it a rejection's reason. */
export function withSubmitResult(form: HTMLFormElement, submit: () => void): unknown {
  const key = Object.keys(form).find((name) => name.startsWith("__reactProps$")) ?? "";
  const props = Reflect.get(form, key) as { onSubmit?(event: unknown): unknown } | undefined;
  let result: unknown;
  const watched = { ...props, onSubmit: (event: unknown) => (result = props?.onSubmit?.(event)) };
  if (props) Reflect.set(form, key, watched);
  submit();
  // A render may have put newer props there.
  if (Reflect.get(form, key) === watched) Reflect.set(form, key, props);
  return result;
}

function rootsOf(elements: Set<unknown>): Set<Fiber> {
  const roots = new Set<Fiber>();
  const seen = new Set<Fiber>();
  for (const element of elements) {
    const own = Object.entries(element as object);
    let fiber: Fiber | undefined = own.find(([key]) => key.startsWith("__reactFiber$"))?.[1];
    for (; fiber && !seen.has(fiber); fiber = fiber.return ?? undefined) {
      seen.add(fiber);
      if (!fiber.return && fiber.stateNode?.current) roots.add(fiber.stateNode.current);
    }
  }
  return roots;
}
