import type { Page } from "@playwright/test";
import type { Chat } from "./fixtures.js";

/** What the model was told of each call, with `!` before a failure. */
export async function told(model: { results(): Promise<string[]> }): Promise<string[]> {
  return (await model.results()).map((text) => {
    const { ok, message } = JSON.parse(text);
    return ok === false ? `! ${message}` : message;
  });
}

export async function confirm(chat: Chat, title: string) {
  await chat.confirmation
    .and(chat.confirmation.page().getByLabel(title, { exact: true }))
    .waitFor();
  await chat.answerable();
  await chat.button("Confirm").click();
}

/** Whether the copilot's outline is on an element. */
export function isOutlined(page: Page, selector: string): Promise<boolean> {
  return page
    .locator(selector)
    .evaluate(
      (it) =>
        getComputedStyle(it).outlineWidth === "3px" &&
        getComputedStyle(it).outlineStyle === "solid",
    );
}
