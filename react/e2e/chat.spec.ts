import { expect } from "@playwright/test";
import { call, test, WAIT } from "./fixtures.js";

test("a reply streams as Markdown, with its reasoning folded away", { tag: "@smoke" }, async ({
  chat,
  model,
}) => {
  await model.will([{ think: "Rain is likely." }, "Take a **warm", WAIT, " coat**. All done."]);
  await chat.open();
  await chat.send();
  await expect(chat.log.locator("strong")).toHaveText("warm");
  await model.release();
  await chat.done();
  await expect(chat.log.locator("strong")).toHaveText("warm coat");
  await expect(chat.log.getByText("Rain is likely.")).toBeHidden();
  await chat.log.getByText("Reasoning").click();
  await expect(chat.log.getByText("Rain is likely.")).toBeVisible();
});

test("a model's HTML stays text, its script link is no link, and its image does not load", async ({
  page,
  site,
  chat,
  model,
}) => {
  const loaded: string[] = [];
  const html = `<img src="${site.url}/a.png" onerror="document.title='x'">`;
  await model.will([`${html}\n\n[Run](javascript:void(0)) ![Map](${site.url}/b.png)\n\nAll done.`]);
  await chat.open();
  await chat.idle();
  page.on("request", (request) => loaded.push(request.url()));
  await chat.send();
  await chat.done();
  await expect(chat.log).toContainText(html);
  await expect(chat.log.getByRole("link")).toHaveText(["Map"]);
  expect([...new Set(loaded)]).toEqual([`${site.url}/api/pilot`]);
});

test("a server tool shows its progress, and then its result behind a disclosure", async ({
  chat,
  model,
}) => {
  await model.will([call("search_trains", { destination: "Bergen" })]);
  await chat.open();
  await chat.send();
  await expect(chat.log).toContainText("Asking 2 of 5 operators");
  await expect(chat.log.getByRole("progressbar")).toHaveJSProperty("value", 0.4);
  await model.release();
  await chat.done();
  await expect(chat.log).not.toContainText(/operators|08:25/);
  await chat.log.getByText("Search trains").click();
  await expect(chat.log).toContainText("08:25 to Bergen");
  expect(chat.posts).toBe(1);
});

test("a picked file and a pasted picture reach the model", async ({
  page,
  context,
  chat,
  model,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await chat.open();
  const picker = page.waitForEvent("filechooser");
  await chat.button("Attach files").click();
  const buffer = Buffer.from("%PDF-1.4");
  await (await picker).setFiles({ name: "ticket.pdf", mimeType: "application/pdf", buffer });
  await expect(chat.button("Remove ticket.pdf")).toBeVisible();
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext("2d");
    await navigator.clipboard.write([new ClipboardItem({ "image/png": canvas.convertToBlob() })]);
  });
  await chat.box.press("ControlOrMeta+v");
  await expect(chat.button("Remove image.png")).toBeVisible();
  await chat.send();
  await chat.done();
  expect((await model.newestPrompt()).files).toEqual(["application/pdf", "image/png"]);
  await expect(chat.log.getByRole("img", { name: "image.png" })).toBeVisible();
});

test("Enter and Escape belong to an IME while it composes", async ({
  page,
  context,
  chat,
  model,
}) => {
  await chat.open();
  await expect(chat.box).toBeFocused();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Input.imeSetComposition", {
    text: "にほん",
    selectionStart: 3,
    selectionEnd: 3,
  });
  for (const key of ["Enter", "Escape"]) {
    await devtools.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key,
      windowsVirtualKeyCode: 229,
    });
  }
  await devtools.send("Input.insertText", { text: "日本" });
  await page.keyboard.press("Enter");
  await chat.done();
  expect((await model.newestPrompt()).user).toEqual([expect.stringMatching(/\n日本$/)]);
});

test("a long reply is followed until the user scrolls up", async ({ page, chat, model }) => {
  const lines = "A line.\n\n".repeat(60);
  await model.will([`${lines}Halfway.\n\n`, WAIT, `${lines}All done.`]);
  await chat.open();
  await chat.send();
  await expect(chat.log.getByText("Halfway.")).toBeInViewport();
  await chat.log.hover();
  await page.mouse.wheel(0, -5000);
  await expect(chat.log.getByText("Go", { exact: true })).toBeInViewport();
  await model.release();
  await chat.done();
  await expect(chat.log.getByText("Go", { exact: true })).toBeInViewport();
  await chat.button("Go to the newest message").click();
  await expect(chat.log.getByText("All done.")).toBeInViewport();
});

for (const surface of ["sidebar", "popup", "modal"]) {
  test(`the ${surface} opens, sends and closes by keyboard alone`, async ({ page, chat }) => {
    await page.goto(`/?surface=${surface}`);
    await chat.button("Open assistant").press("Enter");
    await expect(chat.box).toBeFocused();
    await page.keyboard.type("Hello\n");
    await chat.done();
    await page.keyboard.press("Escape");
    await expect(chat.box).toBeHidden();
    await expect(chat.button("Open assistant")).toBeFocused();
  });
}

test("defaultOpen makes room for the sidebar, but does not cover a phone's page", async ({
  page,
  chat,
}) => {
  await page.goto("/?defaultOpen");
  await expect(chat.box).not.toBeFocused();
  const main = await page.getByRole("main").boundingBox();
  expect(main?.width).toBe((await page.getByRole("dialog").boundingBox())?.x);
  await page.setViewportSize({ width: 375, height: 667 });
  await expect(chat.box).toBeVisible();
  await page.goto("/?defaultOpen&anew");
  await expect(chat.button("Open assistant")).toBeVisible();
  await expect(chat.box).toBeHidden();
});
