import { expect, test } from "vitest";
import { listedPath, routeAt } from "../src/navigation/match.js";

const routesOf = (...paths: string[]) => paths.map((path) => ({ path }));
const ROUTES = routesOf(
  "/",
  "/items?status=:status&view=table",
  "/items/:id",
  "/tickets/<int:number>/",
  "/docs/*",
  "/über uns",
);

test.each([
  ["/", "/"],
  ["/items", "/items"],
  ["/items/", "/items"],
  ["/items?status=open&view=table", "/items?status=open&view=table"],
  ["/items/7#notes", "/items/7"],
  ["/items/blue lamp", "/items/blue%20lamp"],
  ["/items/100%25", "/items/100%25"],
  ["/items/$5", "/items/$5"],
  ["/items/v1.2", "/items/v1.2"],
  ["/tickets/3", "/tickets/3/"],
  ["/docs", "/docs"],
  ["/docs/a/b/", "/docs/a/b/"],
  ["/über uns", "/%C3%BCber%20uns"],
])("%s is listed, and the router gets %s", (given, path) => {
  expect(listedPath(ROUTES, given)).toBe(path);
});

test.each([
  "/admin",
  "/Items",
  "/items/7/delete",
  "/items/7?delete=1",
  "/items?view=export",
  "/items?status=:status",
  "/tickets",
])("%s is not listed", (given) => {
  expect(listedPath(ROUTES, given)).toBeUndefined();
});

test.each([
  "",
  "items",
  "?status=open",
  "https://other.invalid/items",
  "javascript:void(0)",
  "//other.invalid",
  "/\\other.invalid",
  "/\t/other.invalid",
  "/.//other.invalid",
  "/docs/../admin",
  "/docs/.. ",
  "/docs/..;/admin",
  "/docs/%2e%2E/admin",
  "/docs/%252e%252e/admin",
  "/docs//a",
  "/items/7%2Fdelete",
  "/items/7%5Cdelete",
  "/items/7%0A",
  "/items/%E0%A4",
  "/items/:id",
  "/docs/*",
])("%j is refused even where every path is listed", (given) => {
  expect(listedPath(routesOf("/*"), given)).toBeUndefined();
});

test.each([":id", ":item-id", "$id", "[id]", "{id}", "{id:int}", "<slug:id>"])(
  "%s stands for one segment",
  (parameter) => {
    const routes = routesOf(`/items/${parameter}`);
    const found = ["/items", "/items/7", "/items/7/8"].map((it) => listedPath(routes, it));
    expect(found).toEqual([undefined, "/items/7", undefined]);
  },
);

test.each(["*", "$", "[...slug]", "[[...slug]]", "{rest:path}", "<path:rest>"])(
  "%s stands for the rest of a path",
  (rest) => {
    expect(listedPath(routesOf(`/docs/${rest}`), "/docs/a/b")).toBe("/docs/a/b");
  },
);

test("the user is at the route that fits most closely, in whatever order they are listed", () => {
  const routes = routesOf(
    "/*",
    "/items/*",
    "/:team/new",
    "/items/:id/:tab",
    "/items/:id",
    "/items/new",
  );
  const at = (path: string) => routeAt(routes, path)?.path;
  expect(["/items/new", "/items/7", "/items/7/notes", "/items/7/a/b", "/help"].map(at)).toEqual([
    "/items/new",
    "/items/:id",
    "/items/:id/:tab",
    "/items/*",
    "/*",
  ]);
});
