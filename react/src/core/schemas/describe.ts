import { messageOf } from "../json.js";
import type { Tool } from "../offer.js";
import { convert } from "./convert.js";
import { checkName, checkSchema, MOST_SCHEMAS } from "./endpoint-rules.js";

interface Described {
  tool: Tool;
  inputSchema: object;
  size: number;
}

const reported = new WeakMap<object, Set<string>>();

/** A request's `tools`. One that cannot work is left out, and reported once for each `page`. */
export async function describeTools(tools: Tool[], page: object): Promise<object> {
  const names = reported.get(page) ?? new Set();
  reported.set(page, names);
  const leaveOut = ({ name }: Tool, error: unknown): void => {
    if (names.has(name)) return;
    names.add(name);
    console.error(`[agentickit-pai] The model is not offered "${name}". ${messageOf(error)}`);
  };

  const all = await Promise.all(
    tools.map((tool) => describe(tool).catch((error: unknown) => leaveOut(tool, error))),
  );
  const kept = new Set(all.filter((described) => described !== undefined));
  let total = 0;
  for (const described of [...kept].sort((a, b) => a.size - b.size)) {
    total += described.size;
    if (total <= MOST_SCHEMAS) continue;
    kept.delete(described);
    leaveOut(described.tool, `Together, the tools have over ${MOST_SCHEMAS} fields and choices.`);
  }
  return Object.fromEntries(
    [...kept].map(({ tool, inputSchema }) => [
      tool.name,
      { description: tool.description, inputSchema, mutating: Boolean(tool.mutating) },
    ]),
  );
}

async function describe(tool: Tool): Promise<Described> {
  checkName(tool.name);
  const { shown, checked } = await convert(tool.parameters);
  const size = checkSchema(shown);
  if (checked === shown) return { tool, inputSchema: shown, size };
  const inputSchema = { ...checked, "x-shown": shown };
  return { tool, inputSchema, size: Math.max(size, checkSchema(checked)) };
}
