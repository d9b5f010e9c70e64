// The tasks on which a change to the screen's wording is tried. A language model wrote them.
import { expect } from "@playwright/test";
import { test } from "./user.js";

test("open a ticket from its form", async ({ ask }) => {
  const { changes } = await ask("/", 'Open a ticket called "The lift is stuck"');
  expect(changes).toEqual({ "ticket 7": expect.objectContaining({ title: "The lift is stuck" }) });
});

test("close a ticket on another page", async ({ ask }) => {
  const { changes } = await ask("/", "The printer works again, so close its ticket");
  expect(changes).toEqual({ "ticket 1": { is_closed: true } });
});

test("read a cell of the admin's list", async ({ ask }) => {
  const { reply, changes } = await ask("/admin/tickets/ticket/", "Who reported the slow Wi-Fi?");
  expect(reply).toMatch(/alan/i);
  expect(changes).toEqual({});
});

test("change a choice and save", async ({ ask }) => {
  const { changes } = await ask(
    "/admin/tickets/ticket/2/change/",
    "Make this high priority and save it",
  );
  expect(changes).toEqual({ "ticket 2": { priority: 3 } });
});

test("add a record from the admin's first page", async ({ ask }) => {
  const { changes } = await ask("/admin/", "Add a tag named billing");
  expect(changes).toEqual({ "tag 4": { name: "billing" } });
});
