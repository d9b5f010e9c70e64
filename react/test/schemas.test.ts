import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { asSchema, type FlexibleSchema, jsonSchema } from "ai";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { Chat } from "../src/core/chat.js";
import { toJson } from "../src/core/json.js";
import type { Tool } from "../src/core/offer.js";
import { parse } from "../src/core/schemas/parse.js";
import { serve } from "./endpoint.js";
import { seeded } from "./seeded.js";

process.env.TZ = "America/Chicago";

interface Verdict {
  refusal?: string;
  shown: object;
  mistakes: string[][];
}

const python = process.env.PYTHON ?? join(import.meta.dirname, "../../.venv/bin/python");
const judging = spawn(python, [join(import.meta.dirname, "judge.py")], {
  stdio: ["pipe", "pipe", "inherit"],
});
const answers = createInterface(judging.stdout)[Symbol.asyncIterator]();
afterAll(() => void judging.stdin.end());

/** Asks the endpoint's own code. */
async function judge(cases: { schema: unknown; inputs: unknown[] }[]): Promise<Verdict[]> {
  judging.stdin.write(`${JSON.stringify(cases)}\n`);
  return JSON.parse((await answers.next()).value);
}

const toolOf = (parameters: unknown, name = "act"): Tool => ({
  name,
  description: "Does it.",
  parameters: parameters as FlexibleSchema<unknown>,
});

function pageWith(tools: Tool[]) {
  const chat = new Chat({}, async () => {});
  chat.registry.add({ kind: "action", name: "all", tools: () => tools });
  return async () => {
    const endpoint = serve();
    await chat.sendMessage("Hi");
    expect(chat.snapshot.get().error).toBeUndefined();
    return endpoint.bodies[0]?.tools ?? {};
  };
}

const sent = async (schema: unknown) => (await pageWith([toolOf(schema)])()).act?.inputSchema;

/** A schema of another library's. */
function standard(json: object, check: (value: unknown) => object = (value) => ({ value })) {
  const jsonSchema = { input: () => structuredClone(json) };
  return { "~standard": { version: 1, vendor: "other", validate: check, jsonSchema } };
}

const MOMENT = "2026-03-05T14:30:00.000Z";
const moment = new Date(MOMENT);
const midnight = new Date("2026-03-05T06:00:00Z");
const A = z.object({ a: z.string() });
const B = z.object({ b: z.number() });
const Named = A.meta({ id: "Named" });
const Caseless = z.string().regex(/^abc$/i);
const Tree = z.object({
  at: z.date(),
  get children() {
    return z.array(Tree).optional();
  },
});
const Chain: z.ZodType = z.object({ a: z.string(), next: z.lazy(() => Chain.and(B)).optional() });
const Ring: z.ZodType = z.object({
  get next() {
    return Ring.and(B).optional();
  },
});
const Shape = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("dot") }),
  z.object({ kind: z.literal("line"), length: z.number() }),
]);
const Upload = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), file: z.file() }),
  z.object({ kind: z.literal("link"), to: z.string() }),
]);
const SAME = Symbol("the input");

/** A name, a schema, an input, what the handler gets for it, and inputs that must never reach it. */
// biome-ignore format: a table reads best at one row to a line
const WORKING: [string, unknown, unknown, unknown, ...unknown[]][] = [
  ["a date", z.date(), MOMENT, moment, "soon", "2026-02-30", "2026-03-05T25:00", 5, null],
  ["a bare day", z.date(), "2026-03-05", midnight],
  ["a local time", z.date(), "2026-03-05T08:30", moment],
  ["an offset", z.date(), "2026-03-05T15:30:00+01:00", moment],
  ["a coerced day", z.coerce.date(), "2026-03-05", midnight, "soon", "2026-02-30"],
  ["a coerced timestamp", z.coerce.date(), moment.getTime(), moment],
  ["a date's bound", z.date().min(moment), MOMENT, moment, "2026-03-04"],
  ["a date left out", z.object({ at: z.coerce.date().optional() }), {}, {}],
  ["a date's default", z.object({ at: z.date().default(moment) }), {}, { at: moment }],
  ["a date or null", z.array(z.date().nullable()), [null, MOMENT], [null, moment], ["x"]],
  ["a date or a word", z.array(z.date().or(z.literal("now"))), ["now", MOMENT], ["now", moment]],
  ["a date with a fallback", z.array(z.date().catch(moment)), [1, "2026-03-05"], [moment, midnight]],
  ["dates in a tuple", z.tuple([z.date()], z.date()), [MOMENT, MOMENT], [moment, moment]],
  ["dates in a record", z.record(z.string(), z.date()), { a: MOMENT }, { a: moment }],
  ["a date transformed", z.date().transform((at) => at.getDate()), "2026-03-05", 5],
  ["a refined date", z.object({ at: z.date() }).refine(({ at }) => at > midnight), { at: MOMENT }, { at: moment }, { at: "2020-01-01" }],
  ["recursive dates", Tree, { at: MOMENT, children: [{ at: MOMENT }] }, { at: moment, children: [{ at: moment }] }, { at: MOMENT, children: [{}] }],
  ["an instance of Date", z.instanceof(Date), MOMENT, moment, "soon"],
  ["an instance of URL", z.instanceof(URL), "https://a.test/", new URL("https://a.test/"), "a"],
  ["a custom date", z.custom((value) => value instanceof Date), MOMENT, moment, 1],
  ["a custom check", z.custom((value) => value === "12"), "12", SAME, "13"],
  ["a bigint", z.array(z.bigint()), ["9007199254740993", 2], [9007199254740993n, 2n], [2 ** 60], ["1.5"]],
  ["a bigint's default", z.object({ n: z.bigint().default(1n) }), {}, { n: 1n }],
  ["a bigint literal", z.literal(5n), "5", 5n, "6"],
  ["a set", z.set(z.date()).min(1), [MOMENT], new Set([moment]), []],
  ["a map", z.map(z.string(), z.bigint()), { 1: "2" }, new Map([["1", 2n]]), { a: "b" }],
  ["a map by number", z.map(z.number(), z.string()), { 1: "a" }, new Map([[1, "a"]]), { a: "a" }],
  ["a map by object", z.map(A, z.int()), [[{ a: "a" }, 1]], new Map([[{ a: "a" }, 1]])],
  ["NaN", z.number().or(z.nan()), null, Number.NaN],
  ["a transform", z.transform((value) => [value]), 1, [1]],
  ["a pipe", z.string().transform(Number).pipe(z.int()), "4", 4, "x"],
  ["a pipe into a date", z.string().pipe(z.coerce.date()), "2026-03-05", new Date("2026-03-05")],
  ["preprocess", z.preprocess((value) => String(value).split(","), z.array(z.string())), "a,b", ["a", "b"]],
  ["preprocess to a date", z.preprocess((value) => new Date(value as number), z.date()), 0, new Date(0)],
  ["a codec", z.codec(z.iso.datetime(), z.date(), { decode: (text) => new Date(text), encode: (at) => at.toJSON() }), MOMENT, moment, "x"],
  ["coercion", z.object({ n: z.coerce.number().min(2) }), { n: "3" }, { n: 3 }, { n: 1 }, { n: 3, m: 1 }],
  ["a fallback", z.object({ a: z.string().catch("x"), b: z.int().catch(0) }), { a: 1 }, { a: "x", b: 0 }],
  ["a computed fallback", z.string().catch(({ issues }) => `${issues.length}`), 1, "1"],
  ["undefined members", z.object({ a: z.undefined(), b: z.string().or(z.undefined()), c: z.void() }), {}, {}, { b: 1 }],
  ["no arguments", z.void(), {}, undefined],
  ["an optional function", z.object({ a: z.int(), done: z.function().optional() }), { a: 1 }, SAME],
  ["a file or text", z.file().or(z.string()), "a", SAME],
  ["a file with a fallback", z.object({ a: z.instanceof(Blob).catch(null as never) }), {}, { a: null }],
  ["an option that needs a file", Upload, { kind: "link", to: "a" }, SAME, { kind: "file", file: "a" }],
  ["preprocess to an instance", z.preprocess((text) => new RegExp(text as string), z.instanceof(RegExp)), "a", /a/],
  ["a number that is clamped", z.number().overwrite((n) => Math.min(n, 5)).max(5), 9, 5, "9"],
  ["an infinite bound", z.number().max(Number.POSITIVE_INFINITY), 1, SAME],
  ["an intersection", A.and(B), { a: "a", b: 1 }, SAME, { a: "a" }, { a: "a", b: 1, c: 1 }],
  ["described members", A.describe("A").and(B.describe("B")), { a: "a", b: 1 }, SAME, { b: 1 }, { a: "a", b: 1, c: 1 }],
  ["a named member", z.object({ x: Named.and(B), y: Named }), { x: { a: "a", b: 1 }, y: { a: "a" } }, SAME, { x: { a: "a", b: 1 }, y: { a: "a", b: 1 } }],
  ["a shared field", z.object({ x: A.describe("A") }).and(z.object({ x: B })), { x: { a: "a", b: 1 } }, SAME, { x: { a: "a", b: 1, c: 1 } }],
  ["two lists", z.array(A).and(z.array(B)), [{ a: "a", b: 1 }], SAME, [{ a: "a" }], [{ a: "a", b: 1, c: 1 }]],
  ["two unions", Shape.and(A.or(B)), { kind: "line", length: 1, b: 1 }, SAME, { kind: "line", b: 1 }, { kind: "dot", length: 1, b: 1 }, { kind: "dot", b: 1, constructor: 1 }],
  ["a loose member", Shape.and(z.looseObject({}).describe("Any")), { kind: "dot", c: { d: 1 } }, SAME],
  ["a member that renames a key", A.transform(({ a }) => ({ c: a })).and(B), { a: "a", b: 1 }, { c: "a", b: 1 }, { a: "a", b: 1, c: 1 }],
  ["a Zod 3 intersection", z3.object({ a: z3.string() }).and(z3.object({ b: z3.any() })), { a: "a", b: { c: 1 } }, SAME, { a: "a", c: 1 }],
  ["an object and a record", A.and(z.record(z.string(), z.string())), { a: "a", z: "z" }, SAME, { a: "a", z: 1 }],
  ["strict members", z.strictObject({ a: z.int() }).describe("A").and(z.strictObject({ a: z.number() })), { a: 1 }, SAME, { a: 1.5 }],
  ["a union and its own tag", Shape.and(z.object({ kind: z.string() })), { kind: "line", length: 1 }, SAME, { kind: "line" }],
  ["a recursive intersection", Chain, { a: "a", next: { a: "a", b: 1, next: { a: "a", b: 2 } } }, SAME, { a: "a", next: { a: "a" } }],
  ["an intersection inside its own member", Ring, { next: { b: 1, next: { b: 2 } } }, SAME, { next: {} }, { next: { b: 1, next: { b: 2, c: 1 } } }],
  ["options that a refinement parts", z.xor([z.int().refine((n) => n > 0), z.int().refine((n) => n < 0)]), 1, SAME, 0],
  ["the i flag", z.object({ a: Caseless, b: Caseless.describe("B") }), { a: "ABC", b: "aBc" }, SAME, { a: "x", b: "abc" }],
  ["a flag among patterns", Caseless.regex(/C$/), "abC", SAME, "abc"],
  ["a flag on keys", z.record(Caseless, z.int()), { ABC: 1 }, SAME, { x: 1 }],
  ["the m flag", z.string().regex(/^b$/m), "a\nb", SAME, "ab"],
  ["the s flag", z.string().regex(/^a.+b$/s), "a\nb", SAME, "ab"],
  ["the u flag", z.string().regex(/^\p{L}.$/u), "é😀", SAME, "1a"],
  ["a named group", z.string().regex(/^(?<x>\d)\k<x>\W$/), "11é", SAME, "12é"],
  ["a hyphen after a class", z.string().regex(/^[\w-.]+$/), "a-b.c", SAME, "a b"],
  ["a word's end", z.string().regex(/^caf\b/), "café", SAME, "cafe"],
  ["an emoji as two characters", z.string().regex(/^.{2}$/), "😀", SAME, "a"],
  ["a template literal", z.templateLiteral([z.int(), "px"]), "12px", SAME, "12em"],
  ["a misspelt key beside a format", z.object({ to: z.email(), cc: z.email().optional() }), { to: "a@b.test" }, SAME, { to: "a@b.test", c: "a@b.test" }],
  ["an email", z.email(), "a.b@c.test", SAME, "a"],
  ["an emoji", z.emoji(), "👍🏽", SAME, "a"],
  ["an IPv6 address", z.ipv6(), "::ffff:1.2.3.4", SAME, "a"],
  ["trim()", z.string().trim().max(2), " ab ", "ab", "abc"],
  ["toLowerCase()", z.string().toLowerCase().regex(/^[a-z]+$/), "AB", "ab", "1"],
  ["a fraction's multiple", z.number().multipleOf(0.1), 0.3, SAME, 0.35],
  ["a loose record", z.looseRecord(z.string().regex(/^n/), z.int()), { n: 1, s: "s" }, SAME, { n: "s" }],
  ["zod/mini", mini.intersection(mini.object({ at: mini.date() }), mini.object({ s: mini.string().check(mini.regex(/a/i)) })), { at: MOMENT, s: "A" }, { at: moment, s: "A" }, { at: MOMENT, s: "b" }],
  ["a zod/mini record", mini.record(mini.string(), mini.int()), { a: 1 }, SAME, { a: "a" }],
  ["Zod 3", z3.object({ at: z3.date(), s: z3.string().trim().regex(/^a$/i) }), { at: "2026-03-05", s: " A" }, { at: midnight, s: "A" }, { at: "x", s: "a" }],
  ["another library's record", standard({ type: "object", additionalProperties: true }), { a: 1 }, SAME, 1],
  ["another library's intersection", standard({ allOf: [{ type: "object", properties: { a: {} } }, { type: "object", properties: { b: {} } }] }), { a: 1, b: 1 }, SAME],
  ["another library's options that a pattern parts", standard({ oneOf: [{ pattern: "^a" }, { pattern: "^b" }] }), "a", SAME],
  ["plain JSON Schema", jsonSchema({ type: "string", pattern: "^a$" }), "a", SAME, "A"],
  ["a lazy schema", () => jsonSchema({ type: "integer" }), 1, SAME, "a"],
];

describe("a call", () => {
  let verdicts: Verdict[];
  beforeAll(async () => {
    const cases = [];
    for (const [, schema, input, , ...bad] of WORKING) {
      cases.push({ schema: (await sent(schema)) ?? null, inputs: [input, ...bad] });
    }
    verdicts = await judge(cases);
  }, 60_000);

  test.for(WORKING)("works with %s", async (row) => {
    const [, schema, input, expected, ...bad] = row;
    const { refusal, mistakes } = verdicts[WORKING.indexOf(row)] as Verdict;
    expect(refusal).toBeUndefined();
    expect(mistakes[0]).toEqual([]);
    expect(await parse(toolOf(schema).parameters, input)).toEqual(
      expected === SAME ? input : expected,
    );
    for (const [at, value] of bad.entries()) {
      if (mistakes[at + 1]?.length) continue;
      await expect(parse(toolOf(schema).parameters, value)).rejects.toThrow(
        /^Invalid arguments\. \S+: /,
      );
    }
  });

  test("names the field that is not a date, and the format", async () => {
    await expect(parse(toolOf(z.array(Tree)).parameters, [{ at: "soon" }])).rejects.toThrow(
      /^Invalid arguments\. 0\.at: Not a date\. An ISO 8601 day[^;]*$/,
    );
  });

  test("names the field that another library refuses", async () => {
    const schema = standard({}, () => ({ issues: [{ path: [{ key: "a" }, 0], message: "No" }] }));
    await expect(parse(toolOf(schema).parameters, {})).rejects.toThrow(
      "Invalid arguments. a.0: No",
    );
  });

  test.for(["union", "xor", "async", "intersection"])("visits each node once: %s", async (kind) => {
    let visits = 0;
    const count = (text: string) => {
      if (++visits > 1000) throw new Error("Too many visits.");
      return kind === "async" ? Promise.resolve(text !== "bad") : text !== "bad";
    };
    const box = (name: string) => ({
      ...(kind !== "intersection" && { kind: z.literal(name) }),
      text: z.string().refine(count),
      children: z.array(z.lazy(() => Layout)),
    });
    const [a, b, c] = [z.object(box("a")), z.object(box("b")), z.object(box("c"))];
    const Layout: z.ZodType =
      kind === "intersection" ? a.and(b).and(c) : kind === "xor" ? z.xor([a, b, c]) : a.or(b).or(c);
    const tree = (depth: number, leaf: unknown): object => ({
      ...(kind !== "intersection" && { kind: "c" }),
      text: depth ? "box" : leaf,
      children: depth ? [tree(depth - 1, leaf)] : [],
    });

    expect(await parse(toolOf(Layout).parameters, tree(30, "leaf"))).toEqual(tree(30, "leaf"));
    expect(visits).toBe(3 * 31);
    await expect(parse(toolOf(Layout).parameters, tree(30, 5))).rejects.toThrow(
      /^Invalid arguments/,
    );
    await expect(parse(toolOf(Layout).parameters, tree(30, "bad"))).rejects.toThrow(
      kind === "xor" ? /^Invalid arguments/ : `. ${"children.0.".repeat(30)}text: Invalid input`,
    );
  });

  test("gets a new default each time", async () => {
    let calls = 0;
    const tool = toolOf(z.object({ at: z.date().default(() => new Date(++calls)) }));
    expect(await parse(tool.parameters, {})).not.toEqual(await parse(tool.parameters, {}));
  });
});

test("whatever a random schema accepts passes the endpoint and the page", async () => {
  const { below, pick } = seeded(16);
  type Sample = { schema: z.ZodType; value: () => unknown };
  const leaf = (schema: z.ZodType, ...values: unknown[]): Sample => {
    // Zod's versions differ on the length of an emoji, and on whether a key may be left out.
    const holder = z.object({ key: schema });
    const valid = values.filter((key) => holder.safeParse(withoutUndefined({ key })).success);
    return { schema, value: () => pick(valid) };
  };
  const leaves = [
    leaf(z.date(), moment, midnight),
    leaf(z.bigint(), -1n, 2n ** 70n),
    leaf(z.int().min(0), 0, 7),
    leaf(z.coerce.number(), "4", 4),
    leaf(z.enum(["a", "b"]), "a", "b"),
    leaf(z.string().min(2), "ab", "😀"),
    leaf(z.string().trim().length(1), " a ", "b"),
    leaf(z.string().regex(/^[a-c]+$/i), "ABC", "a"),
    leaf(z.number().multipleOf(0.1), 0.1 + 0.2, 1.1),
    leaf(z.boolean().catch(false), true, "x"),
    leaf(z.preprocess(String, z.string()), 1, "a"),
    leaf(z.unknown(), 1, undefined),
  ];
  let keys = 0;
  const object = (depth: number): Sample => {
    const [one, two, key] = [any(depth), any(depth), `k${++keys}`];
    const schema = z.object({ [key]: one.schema, [`${key}b`]: two.schema.optional() });
    return {
      schema: pick([schema, schema.describe("It"), schema.meta({ id: key }), z.lazy(() => schema)]),
      value: () => ({ [key]: one.value(), ...(below(2) && { [`${key}b`]: two.value() }) }),
    };
  };
  const either = (a: Sample, b: Sample): Sample => ({
    schema: a.schema.or(b.schema),
    value: () => pick([a, b]).value(),
  });
  const objects = (depth: number): Sample => {
    const kind = depth > 0 ? below(3) : 0;
    if (kind === 0) return object(depth - 1);
    const [a, b] = [objects(depth - 1), objects(depth - 1)];
    if (kind === 1) return either(a, b);
    return { schema: a.schema.and(b.schema), value: () => Object.assign({}, a.value(), b.value()) };
  };
  const any = (depth: number): Sample => {
    if (depth <= 0) return pick(leaves);
    if (below(2)) return objects(depth);
    const { schema, value } = any(depth - 1);
    return pick<Sample>([
      { schema: z.array(schema), value: () => [value() ?? null] },
      { schema: z.set(schema), value: () => new Set([value() ?? null]) },
      { schema: z.map(z.int(), schema), value: () => new Map([[3, value() ?? null]]) },
      { schema: z.record(z.string(), schema), value: () => ({ x: value() ?? null }) },
      { schema: z.tuple([schema]), value: () => [value() ?? null] },
      { schema: schema.nullable(), value: () => pick([null, value() ?? null]) },
    ]);
  };

  const cases = [];
  for (let round = 0; round < 200; round++) {
    const { schema, value } = objects(3);
    // JSON has no undefined, so a key that holds it is left out.
    const values = Array.from({ length: 4 }, () => withoutUndefined(value()));
    for (const one of values) {
      expect(await parse(toolOf(schema).parameters, toJson(one))).toEqual(schema.parse(one));
    }
    cases.push({ schema: await sent(schema), inputs: values.map((it) => toJson(it)) });
  }
  const verdicts = await judge(cases);
  expect(verdicts.flatMap(({ refusal, mistakes }) => refusal ?? mistakes.flat())).toEqual([]);
}, 120_000);

function withoutUndefined(value: unknown): unknown {
  if (value instanceof Set) return new Set([...value].map(withoutUndefined));
  if (value instanceof Map) return new Map([...value].map(([k, v]) => [k, withoutUndefined(v)]));
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutUndefined(inner)]));
}

describe("what the model is shown", () => {
  /** What the schema's own library makes of it, with its objects closed. */
  async function own(schema: unknown) {
    if (!(schema instanceof z.ZodType)) return asSchema(toolOf(schema).parameters).jsonSchema;
    const override = ({ jsonSchema }: { jsonSchema: Record<string, unknown> }) => {
      if (jsonSchema.type === "object") jsonSchema.additionalProperties ??= false;
    };
    return schema["~standard"].jsonSchema.input({
      target: "draft-07",
      libraryOptions: { override },
    });
  }

  const Folder = z.object({
    get folders() {
      return z.array(Folder);
    },
  });
  const exact = [
    z.object({
      x: Named,
      y: Named.optional(),
      shape: Shape,
      tags: z.array(z.string()).default([]),
    }),
    z.object({ name: z.string().min(1).max(9), n: z.int().multipleOf(5).nullable() }),
    z.object({ length: z.string().transform((text) => text.length) }),
    Folder,
    mini.object({ a: mini.optional(mini.string()), b: mini.array(mini.object({})) }),
    z3.object({ a: z3.number() }),
    jsonSchema({ type: "object", properties: { a: { type: "string", pattern: "^a" } } }),
  ];
  const inexact = [
    z.object({ email: z.email(), day: z.iso.date().describe("When"), id: z.uuid(), url: z.url() }),
    z
      .looseObject({ a: z.int() })
      .describe("A")
      .and(z.looseObject({ b: z.int() })),
    z.object({ n: z.coerce.number().nullable(), name: z.string().trim().min(2).max(9) }),
    z.object({ a: z.string().catch("x"), b: z.any(), price: z.number().multipleOf(0.01) }),
    z.preprocess((value) => value, Folder),
    z3.object({ a: z3.string().regex(/a/).max(3) }),
  ];

  test("is the library's own JSON Schema, even where the endpoint checks less", async () => {
    for (const schema of exact) {
      expect(JSON.stringify(await sent(schema))).toBe(JSON.stringify(await own(schema)));
    }
    const cases = [];
    for (const schema of inexact) cases.push(await sent(schema), await own(schema));
    const verdicts = await judge(cases.map((schema) => ({ schema, inputs: [] })));
    const shown = verdicts.map((one) => JSON.stringify(one.shown));
    expect(shown.filter((_, at) => at % 2 === 0)).toEqual(shown.filter((_, at) => at % 2 === 1));
  });

  test("gives a date's format and a regex's flags beside the app's description", async () => {
    const schema = z.object({ at: z.date().optional().describe("When"), code: Caseless });
    expect(await sent(schema)).toHaveProperty("properties", {
      at: { type: "string", description: expect.stringMatching(/^When\nAn ISO 8601 day/) },
      code: { type: "string", description: "Must match /^abc$/i." },
    });
  });

  test("is one object for an intersection of objects", async () => {
    expect(await sent(Named.and(B))).toMatchObject({
      type: "object",
      properties: { a: { type: "string" }, b: { type: "number" } },
      required: ["a", "b"],
      additionalProperties: false,
    });
  });

  test("lets each member of any other intersection have the other's keys", async () => {
    const lists = z.array(Named).and(z.array(B));
    const [{ shown }] = (await judge([{ schema: await sent(lists), inputs: [] }])) as [Verdict];
    const inputs = [{ value: [{ a: "a", b: 1 }] }, { value: [{ a: "a" }] }];
    const [{ mistakes }] = (await judge([{ schema: shown, inputs }])) as [Verdict];
    expect(mistakes).toEqual([[], [expect.any(String)]]);
  });

  test("has no field or option that JSON cannot give", async () => {
    const done = z.function().or(z.undefined());
    const schema = z.object({ upload: Upload, file: z.file().optional(), done });
    const text = JSON.stringify(await sent(schema));
    expect(text).toContain('"link"');
    expect(text).not.toMatch(/"file"|"done"|"not"/);
  });
});

describe("a tool that cannot work", () => {
  const fields = (count: number) => ({
    type: "object",
    properties: Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, {}])),
  });
  const nested = (depth: number): object => (depth ? { items: nested(depth - 1) } : {});
  const refused = [
    null,
    { type: "text" },
    { properties: { a: { required: true } } },
    { properties: { a: "string" } },
    { required: ["a", "a"] },
    { anyOf: [] },
    { minLength: -1 },
    { examples: "a" },
    { $ref: "#/definitions/missing" },
    { $ref: "other.json" },
    fields(30_000),
    nested(101),
    { allOf: Array(200).fill({ $ref: "#/$defs/a" }), $defs: { a: { title: "a".repeat(100_000) } } },
  ];
  const throwing = jsonSchema(() => Promise.reject(new Error("No converter.")));

  test.for<[string, Tool]>([
    ["a function", toolOf(z.object({ run: z.function() }))],
    ["a symbol", toolOf(z.symbol())],
    ["a file", toolOf(z.object({ inner: z.object({ file: z.file() }) }))],
    ["a file", toolOf(z.array(z.file()).min(1))],
    ["a file", toolOf(z.object({ file: z.file().or(z.instanceof(Blob)) }))],
    ["an instance of Blob", toolOf(z.object({ blob: z.instanceof(Blob) }))],
    ["No converter.", toolOf(throwing)],
    ["A name must be", toolOf(A, "add item")],
    ['"examples"', toolOf(A.meta({ examples: "a" }))],
    ...refused.map((json): [string, Tool] => ["", toolOf(jsonSchema(json as never))]),
  ])("is left out, and named once: %# %s", async ([cause, tool]) => {
    vi.stubEnv("NODE_ENV", "production");
    const error = vi.spyOn(console, "error").mockImplementation(() => {});
    const send = pageWith([tool, toolOf(B, "other")]);
    const requests = [await send(), await send()];
    vi.unstubAllEnvs();

    for (const tools of requests) expect(Object.keys(tools)).toEqual(["inspect_context", "other"]);
    expect(error.mock.calls).toEqual([[expect.stringContaining(`"${tool.name}"`)]]);
    expect(error.mock.calls[0]?.[0]).toContain(cause);
  });

  test("is one that the endpoint would refuse", async () => {
    const verdicts = await judge(refused.map((schema) => ({ schema, inputs: [] })));
    expect(verdicts.map(({ refusal }) => refusal)).toEqual(refused.map(() => expect.any(String)));
  });

  test("is the largest, if they are too large together", async () => {
    const error = vi.spyOn(console, "error").mockImplementation(() => {});
    const tools = [20_000, 15_000].map((n) => toolOf(jsonSchema(fields(n) as never), `has_${n}`));
    expect(Object.keys(await pageWith(tools)())).toEqual(["inspect_context", "has_15000"]);
    expect(error.mock.calls).toEqual([[expect.stringContaining('"has_20000"')]]);
  });
});
