import { expect } from "@playwright/test";
import { call, test } from "./fixtures.js";

test("an item inserted at the top of a list is one addition", async ({ chat, model }) => {
  await model.will([call("update_items", { value: ["Hat", "Passport", "Socks"] })]);
  await chat.open();
  await chat.send();

  const changes = chat.confirmation.getByRole("list");
  await expect(changes.locator("ins")).toHaveText(["Hat"]);
  await expect(changes.locator("del")).toHaveCount(0);
  await expect(changes).toMatchAriaSnapshot(`
    - list:
      - /children: equal
      - listitem:
        - text: Added
        - insertion: Hat
        - text: "at #1"
  `);
});
