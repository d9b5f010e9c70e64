import { expect, test } from "vitest";
import { mayWrite } from "../src/screen/writes.js";

function writes(
  request: string,
  { body = "", mayBeSignedIn = false, host = "app.shop.example" } = {},
) {
  const [method = "", address = ""] = request.split(" ");
  return mayWrite({ method, url: new URL(address, `https://${host}`), body, mayBeSignedIn }, host);
}

test.each([
  "post /items",
  "DELETE /search",
  "POST /search/7",
  "POST /delete/search",
  "POST /invoices/7/collect",
  "POST /events",
  "POST https://api.shop.example/items",
  "PATCH https://other.example/items",
])("%s may write", (request) => expect(writes(request)).toBe(true));

test.each([
  "GET /items",
  "POST /items/search/",
  "POST /api/analytics",
  "POST https://counter.example/e",
])("%s does not", (request) => expect(writes(request)).toBe(false));

test("an API on another site or another local address may write", () => {
  expect(writes("POST https://store.example/rows", { mayBeSignedIn: true })).toBe(true);
  expect(writes("POST http://127.0.0.1:8000/items", { host: "localhost" })).toBe(true);
});

test.each([
  [{ query: "{ items { id } }" }, false],
  [[{ query: "query A($id: ID) { item(id: $id) { id } }" }], false],
  [[{ query: "{ items { id } }" }, { query: "mutation { wipe }" }], true],
  [{ query: "query A { a } mutation B { wipe }", operationName: "B" }, true],
  [{ query: "lamps", name: "A saved search" }, true],
  [{ query: '{"colour": "red"}' }, true],
  [{ extensions: { persistedQuery: {} } }, true],
  [[], true],
  [null, true],
])("whether a body of %j may write is %s", (body, expected) =>
  expect(writes("POST /graphql", { body: JSON.stringify(body) })).toBe(expected),
);
