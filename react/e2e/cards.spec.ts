// A card says why a call failed, what it was about, and what became of it, after a reload too.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { type Chat, call, test, WAIT } from "./fixtures.js";

const cards = (page: Page) => page.locator(".pilot-tool");
const refund = (amount: number) => call("refund_ticket", { ticket: 7, amount });

function openCards(chat: Chat, isStored: boolean) {
  const user = `traveller-${crypto.randomUUID()}`;
  return chat.open(`/cards.html?surface=view&user=${user}${isStored ? "&chats" : ""}`);
}

async function expectAcrossAReload(page: Page, texts: (string | RegExp)[]) {
  await expect(cards(page)).toHaveText(texts);
  await page.reload();
  await expect(cards(page)).toHaveText(texts);
}

/** Opens every card's JSON too. */
async function expectNoSecret(page: Page) {
  const closed = cards(page).locator("details:not([open]) > summary");
  while (await closed.count()) await closed.first().click();
  await expect(cards(page).locator("pre")).toHaveCount(await cards(page).count());
  expect(await page.locator("body").innerText()).not.toMatch(/sesame|hunter2|0000/);
}

for (const isStored of [false, true]) {
  test.describe(isStored ? "in a stored chat" : "in the page's chat", () => {
    test.beforeEach(({ chat }) => openCards(chat, isStored));

    test("a call that failed gives the reason", async ({ page, chat, model }) => {
      await model.will(
        [call("find_booking", { code: "AB" })],
        [call("find_booking", { code: "A1" })],
        [call("book_seats", { seats: 12 })],
      );
      await chat.send();
      await chat.done();
      await expectAcrossAReload(page, [
        "Find bookingFailedCodeABItem not found",
        /^Find bookingFailedCodeA1.*No booking A1\.$/,
        "Book seatsFailedSeats12Only 9 seats are left.",
      ]);
    });

    test("a call that was not run has its values, and says why", async ({ page, chat, model }) => {
      await model.will(
        [refund(-5)],
        [call("show_map", { town: 7 })],
        [call("fly", { to: "Rome" })],
        [refund(40)],
      );
      await chat.send();
      await chat.answerable();
      await chat.button("Stop").click();
      await chat.idle();
      const mistake = "The assistant made a mistake in asking for this.";
      await expectAcrossAReload(page, [
        `Refund ticketNot runTicket7Amount-5${mistake}`,
        `Show mapNot runTown7${mistake}`,
        `FlyNot runToRome${mistake}`,
        "Refund ticketCancelledTicket7Amount40It was cancelled before it started.",
      ]);
    });

    test("the user's own answer is Done, whatever it is", async ({ page, chat, model }) => {
      await model.will([call("ask_if_ok")]);
      await chat.send();
      await chat.button("Not fine").click();
      await chat.done();
      await expectAcrossAReload(page, ["Ask if okDoneYou answered:OkNo"]);
    });

    test("a fill and a submit keep their labels and values, but no secret", async ({
      page,
      chat,
      model,
    }) => {
      const posted: string[] = [];
      page.on("request", (request) => posted.push(request.postData() ?? ""));
      await model.will(
        [call("set_account_fields", { values: { nm: "Ada" } })],
        [call("submit_account")],
      );
      await page.getByLabel("Password").fill("hunter2");
      await chat.send();
      await chat.button("Confirm").click();
      await chat.done();
      const fill = "Set account fieldsDoneFull name Changed from (empty) to Ada";
      const submit = /^Submit accountSubmittedFull nameAdaPassword••••••You approved this\./;
      await expect(cards(page)).toHaveText([`${fill}Undo`, submit]);
      await page.reload();
      await expect(cards(page)).toHaveText([fill, submit]);
      expect(posted.join() + (await page.evaluate(() => sessionStorage.chat))).not.toContain(
        "hunter2",
      );
    });

    test("a password that the model gives to a form is masked, whatever becomes of the call", async ({
      page,
      chat,
      model,
    }) => {
      const one = call("set_account_field", { field: "word", value: "sesame-1" });
      const several = call("set_account_fields", { values: { nm: "Ada", word: "sesame-2" } });
      await model.will([one], [several], [several], [several, one]);
      await page.getByLabel("Password").fill("hunter2");
      await chat.send();
      for (const [before, answer] of ["Cancel", "Cancel", "Confirm"].entries()) {
        await expect(cards(page)).toHaveCount(before + 1);
        await chat.answerable();
        await expectNoSecret(page);
        await chat.button(answer).click();
      }
      await expect(cards(page)).toHaveCount(5);
      await chat.done();
      await expect(page.getByLabel("Password")).toHaveValue("sesame-1");

      await model.will([several, one]);
      await page.getByLabel("Password").fill("hunter2");
      await chat.send();
      await chat.answerable();
      await expectNoSecret(page);
      await chat.button("Stop").click();
      await chat.idle();
      await expectNoSecret(page);
      await page.reload();
      await expect(cards(page)).toHaveCount(7);
      await expect(cards(page).nth(1)).toContainText("NmAdaWord••••••");
      await expectNoSecret(page);
    });

    test("a secret that the model gives to any tool is masked, at any depth", async ({
      page,
      chat,
      model,
    }) => {
      const logins = [{ user: "ada", auth: { newPassword: "sesame-1", api_key: "sesame-2" } }];
      await model.will(
        [call("add_driver", { logins, pin: "sesame-3" })],
        [call("add_driver", { logins, pin: "0000" })],
        [call("fly", { password: "sesame-4" })],
      );
      await chat.send();
      await expect(chat.confirmation).toContainText(
        /PIN will be ••••••.*Userada.*New password••••••/,
      );
      await expect(chat.confirmation.getByLabel("Pin")).toHaveAttribute("type", "password");
      await expectNoSecret(page);
      await chat.button("Confirm").click();
      await expect(cards(page)).toHaveCount(2);
      await chat.button("Confirm").click();
      await chat.done();
      expect((await model.results())[0]).toContain("sesame-1");
      await expectNoSecret(page);
      await page.reload();
      await expect(cards(page).nth(1)).toContainText("•••••• is too easy to guess.");
      await expectNoSecret(page);
    });

    test("a secret that only its tool's name gives away is masked", async ({
      page,
      chat,
      model,
    }) => {
      await model.will([call("set_password", { user: "ada", value: "sesame" })]);
      await chat.send();
      await expect(chat.confirmation).toContainText("UseradaValue••••••");
      await chat.button("Confirm").click();
      await chat.done();
      await expectAcrossAReload(page, [/UseradaValue••••••/]);
      await expectNoSecret(page);
    });

    test("an Undo is there after a reload, and so is its use", async ({ page, chat, model }) => {
      await model.will(
        [call("update_stops", { value: ["Oslo", "Voss"] })],
        [call("set_account_fields", { values: { nm: "Ada" } })],
      );
      await chat.send();
      await chat.button("Confirm").click();
      await chat.done();
      await chat.button("Undo").last().click();
      await expect(chat.button("Undone")).toBeVisible();
      await chat.idle();
      const update = "Update stopsDoneAdded Voss at #2You approved this.";
      const fill = "Set account fieldsDoneFull name Changed from (empty) to AdaUndone";
      await expectAcrossAReload(page, [`${update}Undo`, fill]);

      await chat.button("Undo").click();
      await expect(page.getByText("Stops:")).toHaveText("Stops: Oslo");
      await expect(chat.button("Undone")).toHaveCount(2);
      await chat.idle();
      await expectAcrossAReload(page, [`${update}Undone`, fill]);
    });

    test("an action's preview that changed asks again", async ({ page, chat, model }) => {
      await model.will([call("book_seats", { seats: 2 })]);
      await chat.send();
      await expect(chat.confirmation).toContainText("Total20 euros");
      await chat.button("Raise the price").click();
      await chat.answerable();
      await chat.button("Confirm").dblclick({ delay: 60 });
      await expect(chat.confirmation).toContainText(
        /has changed, so it did not run.*Total30 euros/,
      );
      await chat.answerable();
      expect(await violations(page)).toEqual([]);
      await chat.button("Confirm").click();
      await chat.done();
      expect(await model.results()).toEqual(['{"paid":30}']);
      await expectAcrossAReload(page, [
        "Book seatsDonePreviewTotal30 eurosTrain08:25 to BergenSeats2You approved this.",
      ]);
    });

    test("a server tool's preview that changed asks again", async ({ page, chat, model }) => {
      await model.will([call("change_seat", { seat: "9C" })]);
      await chat.send();
      await expect(chat.confirmation).toContainText("Fee Changed from 0 to 10");
      await page.request.post("/fee", { data: 25 });
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toContainText(/has changed.*Fee Changed from 0 to 25/);
      await chat.button("Confirm").click();
      await chat.done();
      await expectAcrossAReload(page, [/^Change seatDonePreview.*9C.*to 25You approved this\.$/]);
    });

    test("a reply that is regenerated warns that its refund was paid", async ({
      page,
      chat,
      model,
    }) => {
      await model.will([refund(40)], ["All done."], [refund(40)], [refund(45)]);
      await chat.send();
      await chat.answerable();
      await expect(chat.confirmation).not.toContainText("Another version");
      await chat.button("Confirm").click();
      await chat.done();
      await chat.button("Regenerate").click();
      const warning = chat.confirmation.locator(".pilot-warning");
      await expect(warning).toHaveText("Another version of this chat already did this.");
      if (isStored) await page.reload();
      await expect(warning).toHaveText("Another version of this chat already did this.");
      await chat.button("Cancel").click();
      await expect(warning).toHaveText(/already did this, with:Ticket7Amount40$/);
      expect((await model.report()).refunds).toEqual([7]);
    });
  });
}

test("an action that a reload interrupts keeps its preview", async ({ page, chat, model }) => {
  await model.will([call("hold_seats")]);
  await openCards(chat, false);
  await chat.send();
  await chat.button("Confirm").click();
  await expect(cards(page)).toHaveText(/Working…PreviewTotal20 euros/);
  await page.reload();
  await expect(cards(page)).toHaveText(/InterruptedPreviewTotal20 euros/);
});

test("an approval that the server has forgotten may have taken effect", async ({
  page,
  site,
  chat,
  model,
}) => {
  await model.will([refund(40)]);
  await openCards(chat, false);
  await chat.send();
  await chat.answerable();
  await site.crash();
  await model.will(["All done."], [refund(40)]);
  await chat.button("Confirm").click();
  await chat.done();
  await expectAcrossAReload(page, [/^Refund ticketInterrupted.*It may have taken effect\./]);
  await chat.button("Regenerate").click();
  await expect(chat.confirmation).toContainText("may have done this already.");
});

test("the list marks a chat that was left waiting, which asks when it is opened", async ({
  page,
  chat,
  model,
}) => {
  await model.will(["Looking.", WAIT, call("show_map", { town: "Voss" })]);
  await openCards(chat, true);
  await chat.send("Where is Voss?");
  await expect(chat.log).toContainText("Looking.");
  await chat.button("New chat").click();
  await model.release();
  await chat.send("Hello");
  await chat.done();
  await chat.button("Chats").click();
  const list = page.getByRole("navigation", { name: "Chats" });
  const waiting = list.getByRole("button", { name: /Waiting for you/ });
  await expect(waiting).toHaveAccessibleName(/^Where is Voss\? Waiting for you \d/);
  expect(await violations(page)).toEqual([]);
  await waiting.click();
  await expect(chat.confirmation).toContainText(
    "This was left waiting and has not run. Do you still want it?Show a town on the map.TownVoss",
  );
  await chat.button("Confirm").click();
  await chat.done();
  await chat.button("Chats").click();
  await expect(waiting).toHaveCount(0);
});
