import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { launch, SCRIPT } from "./launch.js";

/** A PATH with no Node. It has what the scripts use, and uv unless the checkout has its own. */
function pathWithoutNode() {
  const folder = test.info().outputPath("bin");
  mkdirSync(folder, { recursive: true });
  const found = execFileSync("sh", ["-c", "command -v dirname; command -v uv || true"]);
  for (const program of String(found).trim().split("\n")) {
    symlinkSync(program, join(folder, program.replace(/.*\//, "")));
  }
  return folder;
}

test("with no key and no Node, each suggestion of the desk and the admin works", async ({
  page,
}) => {
  const server = await launch(["django"], { PATH: pathWithoutNode() }, SCRIPT);
  const chat = page.getByRole("log");
  const tickets = page.getByRole("main").getByRole("listitem");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const ASSIGN = "Assign the VPN ticket to grace";

  async function expectReply(text: string | RegExp) {
    await expect(chat).toContainText(text);
    await expect(button("Send")).toBeVisible();
  }
  async function type(text: string) {
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await page.keyboard.press("Enter");
  }

  try {
    expect(server.printed()).toMatch(/Scripted replay.*Sign in as "ada"/s);
    await page.goto(server.url);
    await page.getByLabel("Username").fill("ada");
    await page.getByLabel("Password").fill("demo");
    await page.keyboard.press("Enter");
    await expect(page.getByText("Scripted replay")).toBeVisible();

    await button("Report that my chair is broken").click();
    await expectReply("Opened ticket 7.");
    await button("Close my oldest ticket").click();
    await button("Confirm").click();
    await expectReply("The ticket is closed.");
    await expect(tickets).toHaveText([/screen/, /VPN/, /chair.*Open/, /printer.*Closed/]);
    await button("Which tickets are still open?").click();
    await expect(chat.getByRole("listitem")).toHaveText([/screen/, /VPN/, /chair/]);
    await type(ASSIGN);
    await expectReply("Only the admin can assign a ticket.");

    await page.goto(`${server.url}/admin/`);
    await expect(page.getByText("Scripted replay")).toBeVisible();
    await button(ASSIGN).click();
    await button("Confirm").click();
    await expectReply("The VPN ticket is assigned to grace.");
    await expect(page.getByRole("row", { name: "VPN" })).toContainText("grace");

    // The admin's chat has none of the desk's tools.
    await type("Close my oldest ticket");
    await expectReply("knows only the suggestions");
  } finally {
    expect(await server.stop()).toBe(0);
  }
  expect(server.printed()).not.toContain("Traceback");
});
