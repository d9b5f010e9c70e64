// What the user can say to a question, and what its card and the model say afterwards.
import { expect } from "@playwright/test";
import { type Chat, call, test } from "./fixtures.js";

const refund = (ticket: number) => call("refund_ticket", { ticket, amount: 500 });
const voucher = call("give_voucher", { to: "Ann", amount: 500 });

for (const mode of ["the page's", "a stored"]) {
  test.describe(`in ${mode} chat`, () => {
    let address: string;
    const reload = (chat: Chat) => chat.open(address);

    test.beforeEach(async ({ chat }) => {
      const stored = mode === "a stored" ? `&chats&user=traveller-${crypto.randomUUID()}` : "";
      address = `/desk.html?surface=view${stored}`;
      await chat.open(address);
    });

    test("a server tool's amount is corrected", async ({ page, chat, model }) => {
      const amount = page.getByLabel("Amount");
      await model.will([refund(7), refund(8)]);
      await chat.send();
      await expect(chat.confirmation).toContainText("Pay a ticket's price back to the traveller.");
      await chat.answerable();
      await amount.fill("5000");
      await chat.button("Confirm").click();
      // A stored chat hears of each answer at once, and the page's own with the last.
      if (mode !== "a stored") {
        await chat.confirmation.filter({ hasText: "2 of 2" }).getByText("Confirm").click();
      }
      await expect(chat.confirmation.getByRole("alert")).toContainText("1000");
      await expect(amount).toHaveValue("5000");
      expect((await model.report()).refunds).toEqual([]);
      await chat.answerable();
      await amount.fill("50");
      await chat.button("Confirm").click();
      if (mode === "a stored") {
        await chat.confirmation.filter({ hasText: "2 of 2" }).getByText("Confirm").click();
      }
      await chat.done();
      expect(await model.results()).toEqual([
        expect.stringContaining("Refunded 50.0."),
        "Refunded 500.0.",
      ]);
      await reload(chat);
      await expect(chat.log).toContainText(
        /Amount50You changed this and approved it\..*Amount500You approved this\./,
      );
    });

    test("an action's input is corrected", async ({ page, chat, model }) => {
      await model.will([voucher]);
      await chat.send();
      await chat.answerable();
      await page.getByLabel("Amount").fill("5000");
      await chat.button("Confirm").click();
      await expect(chat.confirmation.getByRole("alert")).toHaveText(
        "Amount: A voucher is worth 1000 at most.",
      );
      await page.getByLabel("Amount").fill("50");
      await page.getByLabel("By post").check();
      await chat.button("Confirm").click();
      await chat.done();
      await expect(page.getByTestId("vouchers")).toHaveText("50 to Ann, by post");
      expect(await model.results()).toEqual([expect.stringMatching(/"amount": ?50\b/)]);
      await reload(chat);
      await expect(chat.log).toContainText("Amount50By postYesYou changed this and approved it.");
    });

    test("the user says why not", async ({ page, chat, model }) => {
      await model.will([refund(7), voucher]);
      await chat.send();
      for (const why of ["It was ticket 9.", "Ann has one."]) {
        await chat.button("Say why not").click();
        await page.keyboard.type(why);
        await page.keyboard.press("Enter");
        await expect(chat.log).toContainText(`You said: ${why}`);
        await expect(chat.box).toBeFocused();
      }
      await chat.done();
      expect((await model.results()).sort().join()).toMatch(/It was ticket 9\..*Ann has one\./);
      await reload(chat);
      await expect(chat.log).toContainText(/You said: It was ticket 9\..*You said: Ann has one\./);
    });

    test("a typed message is the reason, and an approval still runs", async ({ chat, model }) => {
      await model.will([refund(7), refund(8), refund(9)]);
      await chat.send();
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toContainText("2 of 3");
      await chat.send("Only the first one");
      await chat.done();
      expect((await model.report()).refunds).toEqual([7]);
      expect((await model.results()).join()).toContain("Only the first one");
      await reload(chat);
      await expect(chat.log).toContainText(
        /Done.*Declined.*You said: Only the first one.*Cancelled/,
      );
    });

    test("Stop closes an approved call that has not started", async ({ chat, model }) => {
      await model.will([refund(7), refund(8)]);
      await chat.send();
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toContainText("2 of 2");
      const stopped = mode === "a stored" && chat.response("stop");
      await chat.button("Stop").click();
      await stopped;
      await reload(chat);
      await expect(chat.log).toContainText(
        /Refund ticket(Cancelled|Not run).*Refund ticketCancelled/,
      );
      await chat.send();
      await chat.done();
      expect((await model.report()).refunds).toEqual([]);
    });

    test("questions and answers outlast a reload", async ({ page, chat, model }) => {
      await model.will([refund(7), voucher, call("pick_desk")]);
      await chat.send();
      for (const [position, answer] of [
        ["1 of 3", "Confirm"],
        ["2 of 3", "Confirm"],
        ["3 of 3", "North"],
      ] as const) {
        await expect(chat.confirmation).toContainText(position);
        await reload(chat);
        await expect(chat.confirmation).toContainText(position);
        await chat.answerable();
        await expect(page.getByTestId("vouchers")).toBeEmpty();
        expect(await model.report()).toMatchObject({ prompts: [{}], refunds: [] });
        await chat.button(answer).click();
      }
      await chat.done();
      expect((await model.results()).sort()).toEqual([
        "Refunded 500.0.",
        '{"desk":"North"}',
        '{"ok":true}',
      ]);
      await reload(chat);
      await expect(chat.log).toContainText(/You approved this.*You approved this.*DeskNorth/);
    });

    for (const next of ["Retry", "a reload"]) {
      test(`a paid refund is done after a failure and ${next}`, async ({ chat, model }) => {
        await model.will([refund(7)], [{ fail: 503 }]);
        await chat.send();
        await chat.button("Confirm").click();
        await expect(chat.button("Retry")).toBeVisible();
        await expect(chat.log).toContainText("Refund ticketDone");
        if (next === "Retry") {
          await chat.button("Retry").click();
        } else {
          await reload(chat);
          await chat.send("Did it work?");
        }
        await chat.done();
        await expect(chat.log).toContainText("Refund ticketDone");
        expect((await model.report()).refunds).toEqual([7]);
        expect(await model.results()).toEqual(["Refunded 500.0."]);
      });
    }
  });
}

test("the focus returns to where the user worked", async ({ page, chat, model }) => {
  await model.will([voucher]);
  await chat.open("/desk.html");
  await chat.send();
  await chat.answerable();
  await page.getByLabel("Note").fill("Ann called");
  await chat.button("Confirm").click();
  await chat.done();
  await expect(page.getByLabel("Note")).toBeFocused();
  await expect(chat.log).toContainText("You approved this.");
});

test("an amount is read as meant or refused, and the wheel leaves it alone", async ({
  page,
  chat,
  model,
}) => {
  const amount = page.getByLabel("Amount");
  await model.will([voucher]);
  await chat.open("/desk.html");
  await chat.send();
  await chat.answerable();
  await amount.click();
  await page.mouse.wheel(0, 120);
  await chat.pause();
  await expect(amount).toHaveValue("500");
  for (const typed of ["1,000", "12 euros", "12,50"]) {
    await amount.clear();
    await amount.pressSequentially(typed);
    await chat.button("Confirm").click();
    if (typed === "12,50") break;
    await expect(chat.confirmation.getByRole("alert")).toContainText(
      "Amount: Write a plain number",
    );
  }
  await chat.done();
  await expect(page.getByTestId("vouchers")).toHaveText("12.5 to Ann");
});

test("a failed call's card has a plain sentence", async ({ chat, model }) => {
  await model.will([true, false].map((hasPaper) => call("print_ticket", { hasPaper })));
  await chat.open("/desk.html");
  await chat.send();
  await chat.done();
  await expect(chat.log).toContainText(/This did not work\..*The printer has no paper\./);
  await expect(chat.log).not.toContainText("tray");
  await chat.log.getByText("Print ticket").first().click();
  await expect(chat.log).toContainText("reading 'tray'");
});

test("a state update shows the page as it is now, and can be undone", async ({
  page,
  chat,
  model,
}) => {
  const queue = page.getByTestId("queue");
  const update = call("update_queue", { value: ["Ann", "Bo", " Cy"] });
  await model.will([update], ["All done."], [update]);
  await chat.open("/desk.html");
  await chat.send();
  await expect(chat.confirmation.getByRole("insertion")).toHaveCount(1);
  await chat.button("Add a walk-in").click();
  await expect(chat.confirmation.getByRole("deletion")).toContainText("Walk-in");
  await chat.button("Confirm").click();
  await chat.done();
  await expect(queue).toHaveText("Ann, Bo, Cy");
  await chat.button("Undo").dblclick();
  await expect(queue).toHaveText("Ann, Bo, Walk-in");
  await expect(chat.button("Undone")).toBeFocused();

  await chat.send();
  await chat.button("Confirm").click();
  await chat.done(2);
  await chat.button("Add a walk-in").click();
  await chat.button("Undo").click();
  await expect(chat.log).toContainText("What has changed since was left as it is.");
  await expect(queue).toHaveText("Ann, Bo, Cy, Walk-in");
});
