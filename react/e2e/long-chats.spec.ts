import { expect } from "@playwright/test";
import { type Chat, call, test, WAIT } from "./fixtures.js";

const LONG = "The fjord is long and the train is slow. ".repeat(230);
const SUMMARISING = "Summarising earlier messages…";
const MARK = "The assistant remembers what is above as a summary.";

async function fillTheWindow(chat: Chat) {
  for (const turn of [1, 2, 3]) {
    await chat.send(`Question ${turn}`);
    await chat.done(turn);
  }
}

for (const mode of ["the page's", "stored"]) {
  const address = (limit = "") =>
    `/?surface=view&user=traveller-${crypto.randomUUID()}&limit=${limit}${mode === "stored" ? "&chats" : ""}`;
  const long = [LONG, "\n\nAll done."];

  test(`${mode}: a summary shows while it is made, is kept, and goes with an edit`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will(long, long, long, [{ fail: 500 }]);
    await model.willSummarize([WAIT, "Never finished."], [WAIT, "Notes."]);
    await chat.open(address("window"));
    await fillTheWindow(chat);

    await chat.send("Question 4");
    await expect(chat.log).toContainText(SUMMARISING);
    // The note shows before the model is asked, and a Stop in between would leave this summary for the next turn.
    await expect.poll(async () => (await model.report()).prompts).toHaveLength(4);
    await chat.button("Stop").click();
    await expect(chat.log).not.toContainText(SUMMARISING);
    await expect(chat.log).not.toContainText(MARK);

    await chat.send("Question 5");
    await expect(chat.log).toContainText(SUMMARISING);
    await model.release();
    await chat.button("Retry").click();
    await chat.done(4);
    await page.reload();
    await expect(chat.log).toContainText(MARK);
    await chat.send("Question 6");
    await chat.done(5);
    const { summaries, user } = await model.newestPrompt();
    expect(summaries).toEqual(["Notes."]);
    expect(user.join()).not.toContain("Question 1");

    await chat.button("Edit").nth(1).click();
    await page.getByRole("textbox", { name: "Edited text" }).fill("Another question");
    await chat.button("Save").click();
    await chat.done(2);
    await expect(chat.log).not.toContainText(MARK);
    expect((await model.newestPrompt()).user.join()).toContain("Question 1");
  });

  test(`${mode}: a spent budget says when to come back, and keeps the draft`, async ({
    page,
    chat,
  }) => {
    await chat.open(address("budget"));
    await chat.send();
    await chat.done();
    const file = { name: "plan.txt", mimeType: "text/plain", buffer: Buffer.from("Bergen") };
    await page.locator("input[type=file]").setInputFiles(file);
    await expect(chat.button("Remove plan.txt")).toBeVisible();
    await chat.send("One more thing");
    await expect(page.getByRole("alert")).toHaveText(
      /usage limit\. It resets on \w+day, .*\d:\d\d/,
    );
    await expect(chat.box).toHaveValue("One more thing");
    await expect(chat.button("Remove plan.txt")).toBeVisible();
    await expect(chat.log).not.toContainText("One more thing");
  });

  test(`${mode}: results that are too large to post are cut, and the chat goes on`, async ({
    chat,
    model,
  }) => {
    await model.will([45_000, 45_000, 400_000].map((count) => call("list_shops", { count })));
    await chat.open(address());
    await chat.send();
    await chat.done();
    expect((await model.results()).at(-1)).toContain("the result is too large");
    await chat.send();
    await chat.done(2);
  });
}
