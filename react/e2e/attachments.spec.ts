import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { Chat, test, WAIT } from "./fixtures.js";

interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

function file(name: string, mimeType: string, content: string | Buffer): Upload {
  return { name, mimeType, buffer: Buffer.from(content) };
}

function sample(name: string): Upload {
  return file(name, "", readFileSync(join(import.meta.dirname, "../../tests/files/samples", name)));
}

const DOT = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
// Over the size at which a stored chat sends a file by reference.
const PADDING = Buffer.alloc(40_000);
const archive = file("photos.zip", "application/zip", Buffer.concat([Buffer.from("PK"), PADDING]));

const german = (rows: number) =>
  file("kunden.csv", "text/csv", Buffer.from("Müller;Köln\n".repeat(rows), "latin1"));

/** Playwright's own upload would fill in a type that is missing. */
async function attach(page: Page, chat: Chat, ...uploads: Upload[]) {
  const plain = uploads.map(({ buffer, ...rest }) => ({ ...rest, bytes: [...buffer] }));
  await page.locator("input[type=file]").evaluate((input: HTMLInputElement, files) => {
    const picked = new DataTransfer();
    for (const { name, mimeType, bytes } of files) {
      picked.items.add(new File([new Uint8Array(bytes)], name, { type: mimeType }));
    }
    input.files = picked.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }, plain);
  await expect(chat.button(`Remove ${uploads.at(-1)?.name}`)).toBeVisible();
}

const chips = (chat: Chat) => chat.log.locator(".pilot-chip");

test("files reach the model whatever type the browser gives them", { tag: "@smoke" }, async ({
  page,
  chat,
  model,
}) => {
  await chat.open("/?surface=view");
  const sheet = file(
    "menu.csv",
    "application/vnd.ms-excel",
    Buffer.from("\ufeff品名,4", "utf16le"),
  );
  const files = [
    file("query.sql", "", "select 1;"),
    sheet,
    sample("menu.docx"),
    file("dot", "", DOT),
  ];
  await attach(page, chat, ...files);
  await chat.send();
  await chat.done();

  const prompt = await model.newestPrompt();
  expect(prompt.user.join()).toMatch(/select 1;.*品名,4.*Crème brûlée/s);
  expect(prompt.files).toEqual(["image/png"]);
  await expect(chips(chat)).toHaveText(files.map(({ name }) => name));
});

test("of several files, only those that do not fit are refused", async ({ page, chat, model }) => {
  const megabytes = (name: string, size: number) =>
    file(name, "text/plain", Buffer.alloc(size * 2 ** 20, "a"));
  const picker = page.locator("input[type=file]");
  await chat.open("/?surface=view");
  await picker.setInputFiles([megabytes("film.txt", 11), file("note.txt", "text/plain", "Hello")]);
  await expect(page.getByRole("alert")).toHaveText(/^film.txt does not fit/);
  expect(await violations(page)).toEqual([]);
  await chat.send();
  await chat.done();
  await expect(chips(chat)).toHaveText(["note.txt"]);
  expect((await model.newestPrompt()).user.join()).toContain("Hello");

  await picker.setInputFiles([megabytes("a.txt", 6), megabytes("b.txt", 6), megabytes("c.txt", 1)]);
  await expect(page.getByRole("alert")).toHaveText(/^b.txt does not fit/);
  await expect(page.locator(".pilot-attachments li")).toHaveText(["a.txt", "c.txt"]);
});

for (const keeper of ["page", "server"]) {
  test.describe(`in a chat that the ${keeper} keeps`, () => {
    const open = (chat: Chat, query = "surface=view") =>
      keeper === "page" ? chat.open(`/?${query}`) : chat.openStored(query);

    test("a chip says why its file was not read, at once and from then on", async ({
      page,
      context,
      chat,
      model,
    }) => {
      await model.will([WAIT, "All done."]);
      await open(chat, "surface=view&limit=window");
      const long = file("log.txt", "text/plain", "line\n".repeat(9_000));
      const files = [file("note.txt", "", "Hi"), sample("locked.xlsx"), archive, long];
      await attach(page, chat, ...files, file("none.txt", "", ""), german(9_000));
      await chat.send();

      const said = [
        "note.txt",
        "locked.xlsxNot read: it is protected by a password.",
        "photos.zipNot read: this kind of file is not supported.",
        "log.txtOnly its start was read: it is too long.",
        "none.txtNot read: it is empty, or has no text.",
        "kunden.csvOnly its start was read: it is too long. Read as windows-1252. If letters come out wrong, save it as UTF-8.",
      ];
      await expect(chips(chat)).toHaveText(said);
      if (keeper === "server") {
        const other = new Chat(await context.newPage());
        await other.open(page.url());
        await expect(chips(other)).toHaveText(said);
      }
      await model.release();
      await chat.done();
      await page.reload();
      await expect(chips(chat)).toHaveText(said);
      const download = page.waitForEvent("download");
      await chips(chat).getByText("photos.zip").click();
      expect((await download).suggestedFilename()).toBe("photos.zip");
    });

    test("a refused picture is a chip, until a new reply has seen it", async ({
      page,
      chat,
      model,
    }) => {
      await model.will([{ fail: 400 }]);
      await open(chat);
      await attach(page, chat, file("map.png", "image/png", Buffer.concat([DOT, PADDING])));
      await chat.send();
      await chat.done();
      await page.reload();

      await expect(chips(chat)).toHaveText("map.pngNot read: the model’s provider refused it.");
      await chat.button("Regenerate").click();
      await expect(chat.log.getByRole("img", { name: "map.png" })).toBeVisible();
      await chat.done();
      expect((await model.newestPrompt()).files).toEqual(["image/png"]);
    });
  });
}

test("a picture that the browser cannot draw is a chip", async ({ page, chat }) => {
  await chat.open("/?surface=view");
  await attach(page, chat, file("photo.jpg", "image/jpeg", "HEIC by another name"));

  await expect(page.getByRole("link", { name: "photo.jpg" })).toBeVisible();
  await expect(page.getByRole("img", { name: "photo.jpg" })).toBeHidden();
});

test("the chips fit, and pass axe, in each look", async ({ page, chat }, info) => {
  await chat.openStored("surface=sidebar");
  const named = { ...archive, name: `${"Quarterly_report_".repeat(5)}final.zip` };
  await attach(
    page,
    chat,
    sample("menu.docx"),
    sample("locked.xlsx"),
    named,
    german(3),
    sample("menu.doc"),
  );
  await chat.send("What do these say?");
  await chat.done();

  for (const colorScheme of ["light", "dark"] as const) {
    for (const width of [1200, 340]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize({ width, height: 640 });
      await page.screenshot({ path: info.outputPath(`${colorScheme}-${width}.png`) });
      expect(await violations(page, ".pilot-messages")).toEqual([]);
      expect(await chat.log.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    }
  }
});
