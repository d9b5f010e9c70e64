// Each state is checked with axe, and leaves a screenshot in test-results/ to look at.
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import prompts from "../src/suggestions.json" with { type: "json" };
import { test } from "./fixtures.js";

const wide = { viewport: { width: 1280, height: 800 } };
const phone = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

test.use({ contextOptions: { reducedMotion: "reduce" } });

for (const colorScheme of ["light", "dark"] as const) {
  for (const screen of [wide, phone]) {
    test.describe(`${colorScheme}, ${screen === phone ? "phone" : "wide"}`, () => {
      test.use({ ...screen, colorScheme });

      test("fits its screen and passes axe", async ({ page, demo }, info) => {
        async function look(name: string) {
          await page.screenshot({ path: info.outputPath(`${name}.png`) });
          expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
          const width = await page.evaluate(() => document.documentElement.scrollWidth);
          expect(width).toBeLessThanOrEqual(screen.viewport.width);
        }

        if (screen === phone) await demo.button("Open assistant").click();
        await demo.ask(prompts.add_todo);
        await demo.ask(prompts.pick_accent, async () => {
          await look("picker");
          await demo.chat.getByRole("button", { name: "amber" }).click();
        });
        await demo.button("Close assistant").click();
        await demo.button("Submit").click();
        await look("page");
      });
    });
  }
}
