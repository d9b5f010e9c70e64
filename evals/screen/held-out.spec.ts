// The tasks whose failures are not to be read. A language model wrote them.
import { expect } from "@playwright/test";
import { test } from "./user.js";

test("close the ticket that is showing", async ({ ask }) => {
  const { changes } = await ask("/tickets/3/", "This is sorted now. Close it, please.");
  expect(changes).toEqual({ "ticket 3": { is_closed: true } });
});

test("count what a list shows", async ({ ask }) => {
  const { reply, changes } = await ask("/", "How many open tickets do I have?");
  expect(reply).toMatch(/\b(3|three)\b/i);
  expect(changes).toEqual({});
});

test("choose from an autocomplete and save", async ({ ask }) => {
  const { changes } = await ask("/admin/tickets/ticket/3/change/", "Assign this to grace and save");
  expect(changes).toEqual({ "ticket 3": { assignee: 2 } });
});

test("rename a record from the admin's list", async ({ ask }) => {
  const { changes } = await ask("/admin/tickets/tag/", "Rename the tag software to apps");
  expect(changes).toEqual({ "tag 3": { name: "apps" } });
});

test("delete a record through its confirmation page", async ({ ask }) => {
  const { changes } = await ask("/admin/tickets/ticket/5/change/", "Delete this ticket");
  expect(changes).toEqual({ "ticket 5": null });
});
