import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "@playwright/test";

const specs = join(import.meta.dirname, "../e2e");

// Parts of titles. Over BiDi, Playwright cannot double-click, tap, or read a request's body.
const IN_FIREFOX = [
  "a reply streams as Markdown",
  "a long reply is followed",
  "opens, sends and closes by keyboard alone",
  "each call of a step runs once",
  "a question is answered by keyboard",
  "Escape cancels one modal question at a time",
  "questions work over a",
  "the model fills in nested fields and rows",
  "take the model's own words",
  "ends the model's request",
  "in mid-reply loses no word",
  "both show the reply",
  "both ask, and an answer in one",
  "an approval survives a reload",
  "does not cover a phone's page",
  "neither side's styles leak",
  "keys stay in the chat",
];

const source = readdirSync(specs)
  .filter((file) => file.endsWith(".spec.ts"))
  .map((file) => readFileSync(join(specs, file), "utf8"))
  .join();
for (const title of IN_FIREFOX) {
  if (!source.includes(title)) throw new Error(`No test has "${title}" now. Update IN_FIREFOX.`);
}

// The browsers have no need of the desktop's services.
process.env.DBUS_SYSTEM_BUS_ADDRESS = process.env.DBUS_SESSION_BUS_ADDRESS = "disabled:";
process.env.NO_AT_BRIDGE = "1";

export default defineConfig({
  tsconfig: "tsconfig.json",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  projects: [
    { name: "webkit", testDir: "." },
    {
      name: "firefox",
      testDir: specs,
      workers: 1,
      grep: IN_FIREFOX.map((title) => new RegExp(title)),
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        screenshot: "on",
        launchOptions: {
          executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
          // With no names and no proxy, its own services reach nothing. The pages are at 127.0.0.1.
          firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
        },
      },
    },
  ],
});
