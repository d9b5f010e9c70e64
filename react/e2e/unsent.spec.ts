// What the user has written outlasts a refusal, a reload and a change of chats, and is only theirs.
import { expect, type Page, type Route } from "@playwright/test";
import { violations } from "./axe.js";
import { type Chat, call, test, WAIT } from "./fixtures.js";

const address = (query: string) => `/?surface=view&user=traveller-${crypto.randomUUID()}&${query}`;
const setCookie = (page: Page, name: string, value: string) =>
  page.context().addCookies([{ name, value, url: new URL(page.url()).origin }]);
const inStorage = (page: Page) => page.evaluate(() => JSON.stringify({ ...sessionStorage }));
const editor = (page: Page) => page.locator(".pilot-editor textarea");
const isTurn = (route: Route) => "trigger" in route.request().postDataJSON();
const BOTH = "You:OneAssistant:All done.You:TwoAssistant:All done.";

async function haveTwoTurns(chat: Chat, url: string) {
  await chat.open(url);
  await chat.send("One");
  await chat.done();
  await chat.send("Two");
  await chat.done(2);
}

async function editFirst(page: Page, chat: Chat) {
  await chat.button("Edit").first().click();
  await editor(page).fill("Better");
  await editor(page).press("Enter");
}

/** Handles the page's turns in the endpoint's place, until the returned function is called. */
async function onTurns(page: Page, handle: (route: Route) => unknown) {
  let isOn = true;
  await page.route("**/api/*", (route) =>
    isOn && isTurn(route) ? handle(route) : route.fallback(),
  );
  return () => {
    isOn = false;
  };
}

for (const kind of ["saved", "chats"]) {
  test.describe(`in a chat that is ${kind === "chats" ? "stored" : "saved"}`, () => {
    test("a spent budget leaves the chat as it was, and an edit in its editor", async ({
      page,
      chat,
    }, info) => {
      await chat.open(address(`${kind}&limit=budget`));
      await chat.send("One");
      await chat.done();
      await chat.button("Regenerate").click();
      await expect(page.getByRole("alert")).toContainText("usage limit");
      await expect(chat.log).toHaveText("You:OneAssistant:All done.");
      await editFirst(page, chat);
      await expect(page.getByRole("alert")).toContainText("usage limit");
      await expect(editor(page)).toHaveValue("Better");
      await expect(editor(page)).toBeFocused();
      await expect(chat.log).toContainText("All done.");
      await page.screenshot({ path: info.outputPath("refused-edit.png") });
      expect(await violations(page)).toEqual([]);

      await page.reload();
      await expect(editor(page)).toHaveValue("Better");
      await chat.button("Cancel").click();
      await expect(chat.log).toHaveText("You:OneAssistant:All done.");
      await expect(page.getByRole("alert")).toBeHidden();
      expect(await inStorage(page)).not.toContain("Better");
    });

    test("Retry makes a refused edit as it stands in the editor, and Cancel gives it up", async ({
      page,
      chat,
      model,
    }) => {
      await haveTwoTurns(chat, address(kind));
      await setCookie(page, "expired", "401");
      await editFirst(page, chat);
      await expect(page.getByRole("alert")).toContainText("Sign in again");
      await expect(chat.log).toContainText("You:TwoAssistant:All done.");
      await chat.button("Cancel").click();
      await expect(chat.button("Retry")).toBeHidden();
      await editFirst(page, chat);
      await expect(page.getByRole("alert")).toContainText("Sign in again");
      await editor(page).fill("Best");
      await page.context().clearCookies();
      await chat.button("Retry").dblclick();
      await expect(chat.log).toHaveText(/^You:Best[^Y]*All done\.$/);
      await expect(editor(page)).toBeHidden();
      expect((await model.report()).prompts).toHaveLength(3);
    });

    test("a message after a refused edit goes on from the whole chat", async ({
      page,
      chat,
      model,
    }) => {
      await haveTwoTurns(chat, address(kind));
      const end = await onTurns(page, (route) => route.fulfill({ status: 429 }));
      await editFirst(page, chat);
      await expect(page.getByRole("alert")).toBeVisible();
      end();
      await chat.send("Three");
      await chat.done(3);
      expect((await model.newestPrompt()).user.join()).toMatch(/One.*Two.*Three/s);
      await expect(editor(page)).toHaveValue("Better");
    });

    for (const act of ["Stop", "a reload"]) {
      test(`${act} before an edit has arrived loses neither the chat nor the edit`, async ({
        page,
        chat,
      }) => {
        await haveTwoTurns(chat, address(kind));
        // A stored chat tries again by itself, and a saved one waits for its answer.
        await onTurns(page, (route) => kind === "chats" && route.abort());
        await editFirst(page, chat);
        await expect(chat.log).not.toContainText("Two");
        await (act === "Stop" ? chat.button("Stop").click() : page.reload());
        await expect(editor(page)).toHaveValue("Better");
        await chat.button("Cancel").click();
        await expect(chat.log).toHaveText(BOTH);
        await expect(page.getByRole("alert")).toBeHidden();
      });
    }

    test("a draft and its file outlast a reload, and are gone once sent", async ({
      page,
      chat,
    }) => {
      await chat.open(address(kind));
      const file = { name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("Hello") };
      await page.locator("input[type=file]").setInputFiles(file);
      await expect(chat.button("Remove note.txt")).toBeVisible();
      await chat.box.fill("Half a thought");
      for (const _ of ["once", "twice"]) {
        await page.reload();
        await expect(chat.box).toHaveValue("Half a thought");
        await expect(chat.button("Remove note.txt")).toHaveCount(1);
      }
      await chat.box.press("Enter");
      await chat.done();
      await page.reload();
      await chat.done();
      await chat.idle();
      await expect(chat.box).toHaveValue("");
    });

    test("a draft outlasts a visit to another page, and is not the next user's", async ({
      page,
      chat,
    }) => {
      const url = address(kind);
      await chat.open(url);
      const known = chat.response("owner");
      await chat.box.fill("Secret");
      await known;
      await chat.idle();
      await page.goto("/sign-in");
      await chat.open(url);
      await expect(chat.box).toHaveValue("Secret");

      await setCookie(page, "user", "traveller-next");
      await page.reload();
      await expect.poll(() => inStorage(page)).not.toContain("Secret");
      await expect(chat.box).toHaveValue("");
    });

    test("queued messages return to the box, and the one that had arrived does not", async ({
      page,
      chat,
      model,
    }) => {
      await model.will(["So far", WAIT]);
      await chat.open(address(kind));
      await chat.send("One");
      await expect(chat.log).toContainText("So far");
      await chat.send("Two");
      await chat.box.fill("Three");
      await page.reload();
      await expect(chat.box).toHaveValue("Two\nThree");
      await expect(chat.log).toHaveText("You:OneAssistant:So far");
      expect((await model.report()).prompts).toHaveLength(1);
    });

    test("a message that is refused for a sign-in outlasts reloads while signed out", async ({
      page,
      chat,
      model,
    }) => {
      await chat.open(address(kind));
      await chat.send("One");
      await chat.done();
      await setCookie(page, "expired", "401");
      await chat.send("Two");
      await expect(page.getByRole("alert")).toContainText("Sign in again");
      await page.reload();
      await expect(page.getByRole("alert")).toBeVisible();
      await page.context().clearCookies();
      await page.reload();
      await expect(page.getByRole("alert")).toContainText("This was not sent.");
      await chat.button("Retry").click();
      await expect(chat.log).toHaveText(BOTH);
      expect((await model.report()).prompts).toHaveLength(2);
    });
  });
}

test("where nothing says who the user is, a draft outlasts only a reload", async ({
  page,
  chat,
}) => {
  await page.route("**/api/pilot", (route) => route.fulfill({ status: 204 }));
  const url = address("saved");
  await chat.open(url);
  const asked = chat.response("owner");
  await chat.box.fill("Secret");
  await asked;
  await page.reload();
  await expect(chat.box).toHaveValue("Secret");
  await page.goto("/sign-in");
  await chat.open(url);
  await expect.poll(() => inStorage(page)).not.toContain("Secret");
  await expect(chat.box).toHaveValue("");
});

for (const hasArrived of [false, true]) {
  test(`a message that ${hasArrived ? "had" : "had not"} arrived while reconnecting goes once after a reload`, async ({
    page,
    chat,
    model,
  }) => {
    await chat.openStored();
    await chat.send("One");
    await chat.done();
    const end = await onTurns(page, async (route) => {
      if (hasArrived) await route.fetch();
      // The page may have gone meanwhile.
      await route.abort().catch(() => {});
    });
    await chat.send("Two");
    await expect(page.getByText("Reconnecting…")).toBeVisible();
    await page.reload();
    end();
    if (!hasArrived) await chat.button("Retry").dblclick();
    await expect(chat.log).toHaveText(BOTH);
    await expect(page.getByRole("alert")).toBeHidden();
    await expect(chat.box).toHaveValue("");
    expect((await model.report()).prompts).toHaveLength(2);
  });
}

test("a message that is reconnecting in a chat that the user has left waits there after a reload", async ({
  page,
  chat,
}) => {
  await chat.openStored();
  await chat.send("One");
  await chat.done();
  const end = await onTurns(page, (route) => route.abort());
  await chat.send("Two");
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await chat.button("New chat").click();
  await page.reload();
  end();
  await chat.button("Chats").click();
  await page.getByRole("button", { name: /^One / }).click();
  await chat.button("Retry").click();
  await expect(chat.log).toHaveText(BOTH);
});

test("an approval that is reconnecting outlasts a reload, and runs once", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
  await chat.openStored();
  await chat.send();
  await chat.answerable();
  const end = await onTurns(page, (route) => route.abort());
  await chat.button("Confirm").click();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.reload();
  end();
  await chat.button("Retry").dblclick();
  await chat.done();
  expect((await model.report()).refunds).toEqual([7]);
});

test("a first message outlasts a reload while the endpoint is down", async ({ page, chat }) => {
  await chat.openStored();
  await page.route("**/api/chats", (route) => route.abort());
  await chat.send("One");
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.reload();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.unroute("**/api/chats");
  await chat.button("Retry").click();
  await expect(chat.log).toHaveText("You:OneAssistant:All done.");
});

test("each stored chat has its own draft, also after a reload", async ({ page, chat }) => {
  await chat.openStored();
  await chat.send("One");
  await chat.done();
  await chat.box.fill("For the first");
  await chat.button("New chat").click();
  await expect(chat.box).toHaveValue("");
  await chat.box.fill("For a new one");
  await page.reload();
  await expect(chat.box).toHaveValue("For a new one");
  await chat.button("Chats").click();
  await page.getByRole("button", { name: /^One / }).click();
  await expect(chat.box).toHaveValue("For the first");
  await chat.button("New chat").click();
  await expect(chat.box).toHaveValue("For a new one");
});

for (const draft of ["", "Draft"]) {
  test(`a user who signs out and in again is back in their chat: "${draft}"`, async ({ chat }) => {
    const user = `traveller-${crypto.randomUUID()}`;
    await chat.open(`/forms.html?surface=view&form=member&chats&signsOut&user=${user}`);
    await chat.send();
    await chat.done();
    await chat.box.fill(draft);
    await chat.button("Sign out").click();
    await chat.done(0);
    await expect(chat.box).toHaveValue("");
    await chat.button("Sign in").click();
    await chat.done();
    await expect(chat.box).toHaveValue(draft);
  });
}
