import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { violations } from "../../../react/e2e/axe.js";
import { FOLDER, test, type User } from "./fixtures.js";
import type { Call, Model } from "./model.js";

const UUID = /[\da-f]{8}-[\da-f]{4}/;
const LIST: Call[] = [["list_items"]];

async function create(user: User, model: Model, ...titles: string[]) {
  model.will(titles.map((title) => ["create_item", { title, note: `For ${user.name}` }]));
  await user.say("Add these");
  await user.question.getByRole("button", { name: "Confirm" }).click();
  await user.done(1);
}

test("a user lists, creates, renames and deletes, and the page keeps up", async ({
  newUser,
  model,
}) => {
  const ada = await newUser();
  await create(ada, model, "Milk", "Eggs", "Tea", "Rice");
  await expect(ada.items).toHaveText(["Eggs", "Milk", "Rice", "Tea"]);

  model.will(LIST, () => [["change_item", { item_id: model.idOf("Milk"), title: "Oat milk" }]]);
  await ada.say("Make the milk oat milk");
  await expect(ada.question).toContainText(`For ${ada.name}Title Changed from Milk to Oat milk`);
  await expect(ada.question).not.toContainText(UUID);
  await ada.button("Confirm").click();
  await ada.done(2);
  await expect(ada.items).toHaveText(["Eggs", "Oat milk", "Rice", "Tea"]);

  const titles = ["Eggs", "Rice", "Tea"];
  model.will(LIST, () => titles.map((title) => ["delete_item", { item_id: model.idOf(title) }]));
  await ada.say("Delete the rest");
  await expect(ada.question.getByRole("listitem")).toContainText(titles);
  await ada.page.reload();
  await expect(ada.log.locator(".pilot-tool-name")).toHaveText([
    ...Array(4).fill("Create item"),
    ...["List items", "Change item", "List items", "Delete item"],
  ]);
  await expect(ada.log).not.toContainText(UUID);
  await ada.question.getByRole("checkbox", { name: "Rice" }).uncheck();
  await expect(ada.question.locator(".pilot-guard:not([inert])")).toHaveCSS("opacity", "1");
  expect(await violations(ada.page)).toEqual([]);
  await ada.button("Confirm (2)").dblclick();
  await ada.done(3);
  await expect(ada.items).toHaveText(["Oat milk", "Rice"]);
});

test("neither of two users sees or touches the other's items", async ({ newUser, model }) => {
  const [ada, bob] = [await newUser(), await newUser()];
  await create(ada, model, "Diary");
  const adas: string = JSON.parse(model.results[0] as string).id;
  await create(bob, model, "Bicycle");
  const bobs: string = JSON.parse(model.results[0] as string).id;

  for (const [user, own, other, item_id] of [
    [ada, "Diary", "Bicycle", bobs],
    [bob, "Bicycle", "Diary", adas],
  ] as const) {
    model.will(LIST, [
      ["read_item", { item_id }],
      ["change_item", { item_id, title: "Mine" }],
      ["delete_item", { item_id }],
    ]);
    await user.say("Take that item");
    await user.done(2);
    await expect(user.log.getByText("You have no such item.")).toHaveCount(3);
    expect(model.results[1]).toContain(own);
    expect(JSON.stringify(model.prompt)).not.toContain(other);
  }
  await Promise.all([ada.page.reload(), bob.page.reload()]);
  await expect(ada.items).toHaveText(["Diary"]);
  await expect(bob.items).toHaveText(["Bicycle"]);
  expect(model.prompt.tools.map((tool) => tool.function.name).join()).not.toMatch(/sign/);

  // The next user of a browser finds nothing of the last.
  await ada.button("Sign out").click();
  await ada.signIn("Sign in", bob.name);
  await expect(ada.items).toHaveText(["Bicycle"]);
  await expect(ada.page.locator("body")).not.toContainText("Diary");
});

test("a token that lapses in mid-run leads to the sign-in form, and Retry goes on", async ({
  newUser,
  model,
}) => {
  const ada = await newUser();
  model.will(async () => {
    const { token } = await ada.page.evaluate(() => JSON.parse(sessionStorage.session));
    await ada.page.request.delete("/api/token", { headers: { authorization: `Bearer ${token}` } });
    return LIST;
  }, LIST);
  await ada.say("What do I have?");
  await ada.signIn();
  await expect(ada.log).toContainText(/List itemsFailed.*You have been signed out/);
  await ada.button("Retry").click();
  await ada.done(1);
  await expect(ada.log).toContainText(/signed out\.List itemsDone/);
});

test("the migrations make the tables that the app declares", ({ app }) => {
  const alembic = `${FOLDER}/../../.venv/bin/alembic`;
  const said = execFileSync(alembic, ["check"], { cwd: FOLDER, env: app.env, encoding: "utf8" });
  expect(said).toContain("No new upgrade operations");
});
