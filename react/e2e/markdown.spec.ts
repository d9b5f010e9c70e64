// The `chat` fixture fails a test whose page asks another host, or breaks its Content Security Policy.
import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { test, WAIT } from "./fixtures.js";

const PAGE = "/markdown.html?surface=view";
const SUM = Array.from({ length: 30 }, (_, at) => `a_{${at}}`).join(" + ");

const REPLY = String.raw`# One
### Three
## Two

It is $5 and $10, where \(x_1 = \frac{a}{b}\) and $\vec{v} \in \mathbb{R}^n$. See [the docs](/docs).[^1]

\[
\begin{aligned}
\overline{x} &= \frac{-b \pm \sqrt{b^2 - 4ac}}{2a} \\
\pmb{A} + \cancel{y} &= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} + \boxed{\sum_{i=1}^n \hat{y}_i}
\end{aligned}
\]

\begin{equation} E = mc^2 \label{root} \tag{1} \end{equation}

$$${SUM}$$

Inline, \(${SUM}\) too.

| | Includes | Formula | Identifier | Price |
| --- | --- | :-: | --- | ---: |
| Basic | Mail<br>Chat | $|x| + y^2$ | ${"identifier_".repeat(9)} | $5 |

1. First
   - Nested, with H<sub>2</sub>O
2. Second

- [x] Done

> React هي مكتبة لبناء الواجهات، مثل $x + 1$.

- אחת ושתיים
- שלוש

~~~python
@cache
def total(prices: list[int]) -> str:  # ${"A long comment. ".repeat(9)}
    return f"{sum(prices) * 1.25} kr" if prices else None
~~~

~~~diff
- old
+ new
~~~

---

All done.

[^1]: A note.`;

for (const [colorScheme, width, layout] of [
  ["light", 1000, "flex"],
  ["dark", 375, "flex"],
  ["light", 375, "grid"],
] as const) {
  test.describe(`${colorScheme}, ${width} px, in a ${layout} item`, () => {
    test.use({ colorScheme, viewport: { width, height: 720 } });

    test("a reply is drawn, passes axe, and scrolls only where it is wide", async ({
      page,
      chat,
      model,
    }, info) => {
      await model.will([REPLY]);
      await chat.open(`${PAGE}&layout=${layout}`);
      await chat.send();
      await chat.done();
      await expect(chat.log.locator("math")).toHaveCount(8);
      await expect(chat.log.getByText("def", { exact: true })).toBeVisible();
      await page.screenshot({ path: info.outputPath("reply.png"), fullPage: true });

      const styles = (selector: string, name: string) =>
        chat.log
          .locator(selector)
          .evaluateAll(
            (all, name) => all.map((it) => getComputedStyle(it).getPropertyValue(name)),
            name,
          );
      const [one = 0, three = 0, two = 0] = (await styles("[role=heading]", "font-size")).map(
        Number.parseFloat,
      );
      expect(one > two && two > three).toBe(true);
      expect((await styles("li", "list-style-type")).slice(0, 2)).toEqual(["decimal", "disc"]);
      expect(new Set(await styles("[data-token]", "color")).size).toBeGreaterThan(5);
      expect(await styles("blockquote, blockquote math", "direction")).toEqual(["rtl", "ltr"]);
      await expect(chat.log.locator(".pilot-markdown [id]")).toHaveCount(0);

      const scrolling = () =>
        page.locator("*").evaluateAll((all) =>
          all
            .filter((it) => it.matches("html") || getComputedStyle(it).overflowX === "auto")
            .filter((it) => it.scrollWidth > it.clientWidth)
            .map((it) => `${it.className || it.localName} ${it.getAttribute("tabindex")}`),
        );
      expect(new Set(await scrolling())).toEqual(
        new Set(["pilot-math 0", "pilot-table 0", "pre 0"]),
      );
      await expect(chat.log.locator(".pilot-math").first()).not.toHaveAttribute("tabindex");
      expect(await violations(page)).toEqual([]);
    });
  });
}

test("the highlighter and the maths are each fetched when a reply first needs them", async ({
  page,
  chat,
  model,
}) => {
  await model.will([
    "It is $5 and $10.\n\n```\nplain\n```\n\nNext",
    WAIT,
    "\n\n```js\nlet a;\nlet",
    WAIT,
    " b;\n```\n\nSo \\(\\frac{a",
    WAIT,
    "}{b}\\). All done.",
  ]);
  await chat.open(PAGE);
  await chat.idle();
  const fetched: string[] = [];
  page.on("request", (request) => {
    if (request.method() === "GET")
      fetched.push(new URL(request.url()).pathname.replace(/-.*/, ""));
  });
  await chat.send();
  await expect(chat.log).toContainText("Next");
  await chat.pause();
  expect(fetched).toEqual([]);
  await model.release();
  await expect(chat.log.locator("[data-token]")).toHaveText(["let"]);
  expect(fetched).toEqual(["/assets/highlight"]);
  await model.release();
  await expect(chat.log.locator("p").last()).toHaveText("So");
  await model.release();
  await expect(chat.log.locator("mfrac")).toBeVisible();
  expect(fetched).toEqual(["/assets/highlight", "/assets/typeset"]);
});

test("if they cannot be fetched, code and formulas stay readable", async ({
  page,
  chat,
  model,
}) => {
  await page.route(/assets\/(highlight|typeset)-/, (route) => route.abort());
  await model.will(["```js\nlet a;\n```\n\nSo $a_1 * b_2 * c$.\n\nAll done."]);
  await chat.open(PAGE);
  await chat.send();
  await chat.done();
  await chat.idle();
  await expect(chat.log).toContainText("let a;So $a_1 * b_2 * c$.");
});

test("arithmetic and names read as written, beside real emphasis", async ({
  page,
  chat,
  model,
}) => {
  await model.will(["In __init__.py, 2*3", WAIT, "*4=24 is **right**. All done."]);
  await chat.open(PAGE);
  await chat.send();
  const reply = chat.log.locator(".pilot-markdown");
  await expect(reply).toHaveText("In __init__.py, 2*3");
  await model.release();
  await chat.done();
  await expect(reply).toHaveText("In __init__.py, 2*3*4=24 is right. All done.");
  await expect(reply.locator("em, strong")).toHaveText(["right"]);
  expect(await violations(page)).toEqual([]);
});
