import { expect } from "@playwright/test";
import { call, test } from "./fixtures.js";

const values = {
  email: "ada@example.com",
  address: { city: "Bergen" },
  guests: [{ name: "Ada" }, { name: "Bo" }],
};

test.beforeEach(async ({ page, chat }) => {
  await chat.open("/#booking");
  await expect(page.getByLabel("Email")).toBeVisible();
});

test("the model fills in nested fields and rows, and submits with the user's consent", {
  tag: "@smoke",
}, async ({ page, chat, model }) => {
  await model.will(
    [call("set_booking_fields", { values })],
    [call("set_booking_field", { field: "guests.1.name", value: "Cy" }), call("submit_booking")],
  );
  await chat.send();
  await expect(chat.confirmation).toHaveAccessibleName("Submit booking");
  await expect(chat.confirmation).toContainText(/Email\s*ada@example.com.*Bergen.*Ada.*Cy/);
  await expect(page.getByLabel("Guest 2")).toHaveValue("Cy");
  await expect(page.locator("output")).toBeEmpty();
  await chat.button("Confirm").click();
  await chat.done();
  const booked = { ...values, guests: [{ name: "Ada" }, { name: "Cy" }] };
  await expect(page.locator("output")).toHaveText(JSON.stringify(booked));
  expect((await model.results()).at(-1)).toMatch(/^{"submitted":true,.*ada@example.com/);
});

for (const { rules, email, message, card } of [
  {
    rules: "the form's",
    email: values.email,
    message: "address.city: Give a city.",
    card: "City: Give a city.",
  },
  {
    rules: "the browser's",
    email: "ada",
    message: "email: Please include an '@'",
    card: "Email: Please include an '@'",
  },
]) {
  test(`a submit that breaks ${rules} rules fails with their message`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([
      call("set_booking_field", { field: "email", value: email }),
      call("submit_booking"),
    ]);
    await chat.send();
    await chat.button("Confirm").click();
    await chat.done();
    expect((await model.results()).at(-1)).toContain(`{"success":false,"message":"${message}`);
    await expect(page.locator("output")).toBeEmpty();
    await expect(chat.log).toContainText(card);
    await page.reload();
    await expect(page.locator(".pilot-tool").last()).toContainText(card);
  });
}

test("reset clears what the user typed, but only with their consent", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("reset_booking")], ["All done."], [call("reset_booking")]);
  await page.getByLabel("City").fill("Oslo");
  await chat.send();
  await chat.button("Cancel").click();
  await chat.done();
  await expect(page.getByLabel("City")).toHaveValue("Oslo");
  await chat.send();
  await chat.button("Confirm").click();
  await chat.done(2);
  await expect(page.getByLabel("City")).toHaveValue("");
});
