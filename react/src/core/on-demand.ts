import type { LoadedOffer, NamedState, Tool } from "./offer.js";

/** What the module of a form, the routes or the screen exports. */
interface Code<Binding> {
  ready(binding: Binding): unknown;
  tools(binding: Binding): Tool[];
  state(binding: Binding): NamedState | undefined;
  fields?(binding: Binding): string[];
}

const loaded: Partial<Record<LoadedOffer["kind"], Code<unknown>>> = {};

/** An offer whose code is fetched when the first of its kind is made. */
export function onDemand<Binding>(
  kind: LoadedOffer["kind"],
  name: string,
  binding: Binding,
  importCode: () => Promise<Code<Binding>>,
): LoadedOffer {
  return {
    kind,
    name,
    async load() {
      loaded[kind] ??= await importCode();
      await loaded[kind].ready(binding);
    },
    tools: () => loaded[kind]?.tools(binding) ?? [],
    state: () => loaded[kind]?.state(binding),
    fields: () => loaded[kind]?.fields?.(binding),
  };
}
