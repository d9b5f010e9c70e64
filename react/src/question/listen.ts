/** Hears events before the app can stop them. Returns a function that stops listening. */
export function listen<Type extends keyof WindowEventMap>(
  target: EventTarget,
  types: Type[],
  listener: (event: WindowEventMap[Type]) => void,
): () => void {
  for (const type of types) target.addEventListener(type, listener as EventListener, true);
  return () => {
    for (const type of types) target.removeEventListener(type, listener as EventListener, true);
  };
}
