// The installed widget in server-rendered apps: examples/django, the manual's guide, and Flask.
import { appendFileSync, mkdirSync, readFile, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { violations } from "../../react/e2e/axe.js";
import { call, fill, press, WAIT } from "../../react/e2e/fixtures.js";
import { signIn, test } from "./desk.js";
import { listen, root } from "./projects.js";

for (const [name, command] of Object.entries({
  runserver: "-m django runserver PORT",
  uvicorn: "-m uvicorn desk.asgi:application --port PORT",
})) {
  test(`the Django example works under ${name}`, async ({
    page,
    chat,
    model,
    project,
    desk: _,
  }) => {
    await signIn(page, await project.serve(command));
    const printer = page.getByRole("main").getByRole("listitem").filter({ hasText: "printer" });

    model.will(
      [call("list_tickets")],
      [call("open_ticket", { title: "A chair" })],
      [call("close_ticket", { number: 1 })],
    );
    await chat.send("Close the one about the printer");
    await chat.answerable();
    await expect(page.getByRole("main")).toContainText("A chair");
    const response = await page.reload();
    expect(response?.headers()["content-security-policy"]).toBe("default-src 'self'");
    await chat.answerable();
    await expect(chat.confirmation).toContainText("The printer is jammed");
    await expect(printer).toContainText("Open");
    expect(await violations(page)).toEqual([]);
    await chat.button("Confirm").click();
    await chat.done();
    await expect(printer).toContainText("Closed");

    model.will(["One", WAIT, " two", WAIT, " three", WAIT, " never"]);
    await chat.send("Count");
    await expect(chat.log).toContainText("One");
    await printer.getByRole("link").click();
    await expect(page.getByRole("main")).toContainText("Ticket 1 is closed.");
    model.release();
    await expect(chat.log).toContainText("One two");
    await page.reload();
    model.release();
    await expect(chat.log).toContainText("One two three");

    await chat.button("Stop").click();
    await expect(chat.log).toContainText("One two threeStopped");
    await expect.poll(() => model.abandoned).toBe(1);
    expect(model.prompts).toHaveLength(5);
  });
}

test("an older tab follows each sign-in from another, though Django changes its CSRF token", async ({
  page,
  chat,
  model,
  project,
  desk: _,
}) => {
  const bob =
    "from django.contrib.auth.models import User; User.objects.create_user('bob', password='demo')";
  await project.run("-m", "django", "shell", "-c", bob);
  const url = await project.serve("-m django runserver PORT");
  await signIn(page, url);
  model.will();
  await chat.send("My secret");
  await chat.done();
  const other = await page.context().newPage();

  await page.context().clearCookies({ name: "sessionid" });
  await chat.send("Again");
  await expect(page.getByRole("alert")).toContainText("signed out");
  await signIn(other, url);
  await chat.button("Retry").click();
  await chat.done(2);

  await chat.box.fill("My draft");
  await other.getByRole("button", { name: "Sign out" }).click();
  await expect(other.getByLabel("Username")).toBeVisible();
  await other.close();
  await signIn(await page.context().newPage(), url, "bob");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(chat.log).not.toContainText("My secret");
  await expect(chat.box).toHaveValue("");
});

test("the chat loads from a CDN that has only renamed files, under a policy of nonces", async ({
  page,
  chat,
  model,
  project,
  desk: _,
}) => {
  const served: string[] = [];
  const cdn = createServer(({ url = "" }, response) => {
    served.push(url);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("content-type", url.endsWith(".css") ? "text/css" : "text/javascript");
    readFile(join(project.folder, "staticfiles", url), (_, content) => response.end(content));
  });
  Object.assign(project.env, {
    DJANGO_SETTINGS_MODULE: "tests.hosts.cdn_settings",
    CDN: await listen(cdn.unref()),
    DESK_DEBUG: "0",
    DESK_SECRET_KEY: "synthetic",
  });
  await project.run("-m", "django", "collectstatic");
  await signIn(
    page,
    await project.serve(
      "-m gunicorn desk.wsgi --threads 4 --preload --no-control-socket -b 127.0.0.1:PORT",
    ),
  );

  model.will(["```python\nreturn 1\n```\n\n$$x^2$$\n\nAll done."]);
  await page.getByRole("link", { name: "printer" }).click();
  await expect(page.getByRole("main")).toContainText("Ticket 1 is open.");
  await chat.send("Show some code");

  await chat.done();
  await expect(chat.log.locator("math")).toBeVisible();
  await expect(chat.log.locator("pre span").getByText("return", { exact: true })).toBeVisible();
  const ours = [...new Set(served.filter((url) => url.startsWith("/pilot/")))];
  expect(ours).toEqual(Array(5).fill(expect.stringMatching(/\.[0-9a-f]{12}\.js$/)));
});

for (const [kind, path] of Object.entries({ "a stored chat": "/", "a page's own chat": "/held" })) {
  test(`${kind} works in Flask on one thread`, async ({ page, chat, model, project }) => {
    Object.assign(project.env, { PYTHONPATH: root, SECRET_KEY: "synthetic" });
    const command = "-m gunicorn tests.hosts.flask_site:app --no-control-socket -b 127.0.0.1:PORT";
    await chat.open((await project.serve(command)) + path);
    await page.evaluate(() => {
      const element = document.querySelector("pilot-chat") as HTMLElement & {
        action(it: object): void;
      };
      let rung = 0;
      element.action({
        name: "ring",
        description: "Ring the bell.",
        handler: () => `Rang ${++rung}.`,
      });
    });

    model.will([call("ring")], [call("ring")]);
    await chat.send("Ring twice");
    await chat.done();
    expect(model.prompts.at(-1)).toMatch(/Rang 1\..*Rang 2\./);

    model.will(["One", WAIT, " two", WAIT, " never"]);
    const followed = path === "/" ? chat.response("follow") : undefined;
    await chat.send("Count");
    await expect(chat.log).toContainText("One");
    await followed;
    model.release();
    await expect(chat.log).toContainText("One two");
    await chat.button("Stop").click();
    await expect.poll(() => model.abandoned).toBe(1);

    await chat.send("Again");
    await chat.done(2);
    await expect(chat.log).toContainText(/Assistant:One two(Stopped)?You:Again/);
  });
}

test("the guide leads from startproject to a chat", { tag: "@wheels" }, async ({
  page,
  chat,
  model,
  project,
}) => {
  // It starts Python on fresh wheels, beside the tutorial's test.
  test.slow();
  const guide = readFileSync(join(root, "docs/guides/django.md"), "utf8");
  const blocks = [...guide.matchAll(/^```(?:py|python|django)\n(.*?)^```/gms)].map(
    ([, code]) => code,
  );
  const [settings = "", assistant = "", urls = "", template = "", admin = ""] = blocks;
  await project.run("-m", "django", "startproject", "mysite", ".");
  appendFileSync(join(project.folder, "mysite/settings.py"), settings);
  writeFileSync(join(project.folder, "mysite/assistant.py"), assistant);
  writeFileSync(join(project.folder, "mysite/urls.py"), urls);
  mkdirSync(join(project.folder, "templates/admin"), { recursive: true });
  writeFileSync(join(project.folder, "templates/admin/base_site.html"), admin);
  writeFileSync(join(project.folder, "templates/home.html"), template);
  project.env.DJANGO_SUPERUSER_PASSWORD = "demo";
  await project.run("manage.py", "migrate");
  await project.run("manage.py", "createsuperuser", "--noinput", "--username=ada", "--email=");
  await signIn(page, await project.serve("manage.py runserver PORT"));

  model.will([call("change_name", { first_name: "Augusta" })]);
  await chat.send("Call me Augusta");
  await chat.answerable();
  await chat.button("Confirm").click();
  await chat.done();
  await page.reload();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hello, Augusta");
  await chat.done();

  await page.goto(new URL("/admin/", page.url()).href);
  model.will([press("Groups > Add")], [fill({ Name: "Editors" })], [press("Save")]);
  await chat.send("Add a group named Editors");
  await chat.answerable();
  await chat.button("Confirm").click();
  await chat.done(2);
  await expect(page.getByRole("main")).toContainText("“Editors” was added");
});
