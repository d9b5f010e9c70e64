import { generateId, jsonSchema, type Schema } from "ai";
import { type ReactNode, useEffect, useRef } from "react";
import { fromJSONSchema } from "zod";
import type { Chat } from "../../core/chat.js";
import type { Offer } from "../../core/offer.js";
import type { JsonSchema } from "../../core/schemas/json-schema.js";
import { actionOffer, type PilotActionOptions } from "../../hooks/use-pilot-action.js";
import { routesOffer } from "../../hooks/use-pilot-routes.js";
import { stateOffer } from "../../hooks/use-pilot-state.js";
import type { ActionOptions, Registered, StateOptions } from "../registrations.js";

const NO_INPUT = { type: "object", properties: {}, additionalProperties: false };

/** What the hook of the same name would offer. */
export function offerOf({ kind, options }: Registered, chat: Chat): Offer {
  if (kind === "routes") return routesOffer(options, chat);
  if (kind === "action") return fromAction(options);
  if (kind === "state") return fromState(options);
  return { kind, name: generateId(), text: options, tools: () => [] };
}

function fromAction(options: ActionOptions): Offer {
  const { parameters = NO_INPUT, editable, renderAndWait: render } = options;
  return actionOffer({
    ...options,
    // The endpoint checks the model's input, but it does not see the user's edits before they run.
    parameters: editable ? validating(parameters) : jsonSchema(parameters),
    renderAndWait: render && ((props: object) => <Drawn draw={() => render(props)} />),
  } as PilotActionOptions<unknown>);
}

/** No render says when the value has changed, so it is read at each use. */
function fromState(options: StateOptions): Offer {
  const schema = jsonSchema(options.schema ?? {});
  const now = () => stateOffer({ ...options, value: options.value, schema });
  return {
    kind: "state",
    name: options.name,
    tools: () => now().tools(),
    get state() {
      return now().state;
    },
  };
}

function validating(schema: JsonSchema): Schema<unknown> {
  try {
    const zod = fromJSONSchema(schema);
    return jsonSchema(schema, {
      validate(value) {
        const { error } = zod.safeParse(value);
        return error ? { success: false, error } : { success: true, value };
      },
    });
  } catch {
    // Zod has no counterpart of some keywords, such as `if`.
    return jsonSchema(schema);
  }
}

function Drawn({ draw }: { draw: () => Node }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the node holds what the user has entered
  useEffect(() => box.current?.replaceChildren(draw()), []);
  return <div ref={box} />;
}
