// Each state is checked with axe, and leaves a screenshot in test-results/ to look at.
import { expect } from "@playwright/test";
import { violations } from "../../../react/e2e/axe.js";
import prompts from "../src/suggestions.json" with { type: "json" };
import { test } from "./fixtures.js";

const wide = { viewport: { width: 1366, height: 680 } };
const phone = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

test.use({ contextOptions: { reducedMotion: "reduce" } });

for (const screen of [wide, phone]) {
  test.describe(screen === phone ? "phone" : "wide", () => {
    test.use(screen);

    test("fits its screen and passes axe, light and dark", async ({ page, demo }, info) => {
      async function look(name: string) {
        for (const colorScheme of ["light", "dark"] as const) {
          await page.emulateMedia({ colorScheme });
          await page.screenshot({
            path: info.outputPath(`${name}-${colorScheme}.png`),
            fullPage: name === "page",
          });
          expect(await violations(page)).toEqual([]);
        }
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        expect(width).toBeLessThanOrEqual(screen.viewport.width);
      }

      await demo.pageButton("Submit").click();
      if (screen === phone) await page.getByRole("button", { name: "Open assistant" }).click();
      await demo.ask(prompts.ideas);
      await demo.ask(prompts.accent, async () => {
        await expect(demo.chat.getByRole("button", { name: "amber" })).toBeVisible();
        await look("chat");
        await demo.answer("amber")();
      });
      // The page is already in sight beside a wide screen's chat.
      if (screen === wide) return;
      await demo.button("Close assistant").click();
      await look("page");

      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      const log = await demo.card("Server log").boundingBox();
      const opener = await page.getByRole("button", { name: "Open assistant" }).boundingBox();
      expect(log && log.y + log.height).toBeLessThan(opener?.y ?? 0);
    });
  });
}
