import { act, render, waitFor } from "@testing-library/react";
import type { ReactNode } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToStaticMarkup, renderToString } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import temml from "temml";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { ComponentsContext } from "../src/chat/components.js";
import { blocks } from "../src/markdown/blocks.js";
import { Markdown } from "../src/markdown/markdown.js";

beforeEach(() => {
  vi.stubGlobal(
    "ResizeObserver",
    class {
      observe() {}
    },
  );
});

function draw(text: string, growing = false) {
  return render(<Markdown text={text} growing={growing} />).container;
}

function texts(page: Element, selector: string) {
  return [...page.querySelectorAll(selector)].map((it) => it.textContent);
}

/** The formulas of a text, as their source. That is what a server draws. */
function formulas(text: string, growing = false) {
  return texts(drawOnServer(text, growing), ".pilot-math");
}

function drawOnServer(text: string, growing = false) {
  const page = document.createElement("div");
  page.innerHTML = renderToStaticMarkup(<Markdown text={text} growing={growing} />);
  return page;
}

test("HTML stays text", () => {
  const html = '<img src="x" onerror="alert(1)"><script>alert(1)</script>';
  const page = draw(html);
  expect(page.querySelector("img, script")).toBeNull();
  expect(page.textContent).toBe(html);
});

test.each([
  "[go](javascript:alert(1))",
  "[go](JaVaScRiPt:alert(1))",
  "[go](java&#9;script:alert(1))",
  "[go](data:text/html,hello)",
  "[go][a]\n\n[a]: javascript:alert(1)",
  "![go](javascript:alert(1))",
])("%s is no link", (text) => {
  const page = draw(text);
  expect(page.querySelector("a")).toBeNull();
  expect(page.textContent).toBe("go");
});

test("an image is a link that the user may follow", () => {
  const page = draw("![chart](https://example.com/a.png)");
  expect(page.querySelector("img")).toBeNull();
  expect(page.querySelector("a")).toMatchObject({
    href: "https://example.com/a.png",
    rel: "noopener noreferrer",
    textContent: "chart",
  });
});

test("half-written markup does not show while a reply grows", () => {
  expect(draw("It is **very", true).querySelector("strong")?.textContent).toBe("very");
  expect(draw("See [the docs](https://exa", true).textContent).toBe("See the docs");
  expect(draw("It is **very").textContent).toBe("It is **very");
});

test("nesting that overflows the parser leaves the text", () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  expect(draw(`${">".repeat(3000)} deep`).textContent).toContain(">>> deep");
});

test("cutting a text into blocks changes nothing that is drawn", () => {
  const pieces = [
    "Words",
    "# Title",
    "- one\n\n- two\n\n  more",
    "1. one\n\n2. two",
    "```py\na\n\nb\n```",
    "````\n```\n\na\n````",
    "~~~\n```\n\na\n~~~",
    "```md\n- a\n    ```\n\nb\n> ```\n\nc\n```",
    "- ```\n  a\n  ```",
    "> ```\n> a\n> ```",
    "```inline``` code",
    "> quote",
    "| a |\n| - |\n| 1 |",
    "    code\n\n    more",
    "[a] and[^1]",
    "[a]: /x\n\n[^1]: note",
    "```\nopen",
  ];
  const html = (text: string) =>
    renderToStaticMarkup(<ReactMarkdown remarkPlugins={[remarkGfm]}>{text}</ReactMarkdown>);
  for (const text of pieces.flatMap((a) => pieces.map((b) => `${a}\n\n${b}\n\nEnd`))) {
    const apart = blocks(text).map(html).join("");
    expect(apart.replaceAll(">\n<", "><"), text).toBe(html(text).replaceAll(">\n<", "><"));
  }
  expect(blocks("One\n\n```\na\n\nb\n```\n\nTwo")).toHaveLength(3);
});

test("headings keep their size, and nest under the chat's title with no level skipped", () => {
  const page = draw("### a\n\n# b\n\n#### c\n\nd\n---\n\n> ### e\n\n# f");
  const levels = (name: string) =>
    [...page.querySelectorAll("[role=heading]")].map((it) => it.getAttribute(name)).join("");
  expect(levels("data-level")).toBe("314231");
  expect(levels("aria-level")).toBe("334453");
});

describe("tags", () => {
  test("<br> breaks a line, in a table's cell too, but not in code or when escaped", () => {
    const page = draw("| a |\n| - |\n| 1<br>2<BR/>3<br />4 `<br>` &lt;br> |");
    expect(page.querySelectorAll("td br")).toHaveLength(3);
    expect(texts(page, "td")).toEqual(["1\n2\n3\n4 <br> <br>"]);
  });

  test("a new line is one break, with or without a tag or two spaces before it", () => {
    expect(draw("- a\n  b<br>\n  c  \n  d").querySelectorAll("li br")).toHaveLength(3);
  });

  test("<sub>, <sup> and <kbd> count only in pairs and without attributes", () => {
    const page = draw('H<sub>2</sub>O m<sup>**2**</sup> <kbd>K</kbd> <sup id="a">b</sup> <sub>c');
    expect(texts(page, "sub, sup, kbd")).toEqual(["2", "2", "K"]);
    expect(page.textContent).toBe('H2O m2 K <sup id="a">b</sup> <sub>c');
  });

  test("Markdown goes on under a line that starts with a tag", () => {
    expect(texts(draw("<details>\n**Note**\n</details>"), "strong")).toEqual(["Note"]);
  });
});

test("a pipe in code or in a formula does not end a table's cell", () => {
  const page = drawOnServer(
    "| a | b |\n| - | -: |\n| `x | y` `z \\| w` | $|x|$ and \\(P(A|B)\\) |",
  );
  expect(texts(page, "td")).toEqual(["x | y z | w", "$|x|$ and \\(P(A|B)\\)"]);
  expect(page.querySelector("[style]")).toBeNull();
});

test("footnotes bring no English and no ids", () => {
  const page = draw("Ja[^1]\n\n[^1]: Quelle");
  expect(page.textContent.replace(/\s+/g, " ").trim()).toBe("Ja1 Quelle");
  expect(page.querySelector("[id], [aria-label]")).toBeNull();
});

describe("maths", () => {
  test.each([
    ["So ", "$x$", "."],
    ["The ", "$n$", "th"],
    ["", "$a*b*c_1 + d_2$", " holds"],
    ["**", "$2x + 3y$", "**"],
    ["So ", "$ x^2 $", " is"],
    ["It costs $5, so ", "$p = 5$", " and not $10."],
    ["其中", "$x_1$", "是"],
    ["So ", "$\\$5 \\times 2$", ""],
    ["So ", "\\( [0, 1) \\)", "."],
    ["So ", "$$a_1$$", " is"],
    ["So ", "\\[ a = b \\]", " is"],
    ["So:\n", "\\[\na\n=\nb\n- c \\\\[2pt]\n\\]", "\nEnd"],
    ["", "$$\na = b\n\nc = d\n$$", "\n\nEnd"],
    ["1. So\n\n   ", "$$\n   x dx\n   $$", "\n2. Next"],
    ["So ", "$$\\begin{aligned}\na &= b\n\\end{aligned}$$", ""],
    ["", "\\begin{align*}\na &= b \\\\\nc &= d\n\\end{align*}", ""],
  ])("%j, then the formula %j", (before, formula, after) => {
    expect(formulas(before + formula + after)).toEqual([formula.replace(/\n +/g, "\n")]);
  });

  test("a formula has its own line if it stands alone, or has a number", () => {
    const page = drawOnServer("$$a$$\n\nSo $$b$$ and $c$, or $$d \\tag{1}$$ and \\[e = f\\].");
    expect(texts(page, "[data-display=true]")).toEqual(["$$a$$", "$$d \\tag{1}$$", "\\[e = f\\]"]);
  });

  test("a formula may be quoted, or fenced as `math`", () => {
    expect(formulas("> $$\n> a > b\n> $$\n\n```math\nc\n```")).toEqual(["$$\na > b\n$$", "c"]);
  });

  test.each([
    "$5 and $10",
    "$5-$10, or $5/$10",
    "From $1,200.50 to $3k (US$5, A$7)",
    "5$ or 10$, and 5 $ or 10 $",
    "$ 5 + $ 10 = $ 15",
    "Total = $5 + $10 = $15",
    "It is $5 each, in dollars ($)",
    "价格是$5，折扣后是4$。",
    "Cafe ($$) and Bistro ($$), from $ to $$$, $$ or $$",
    "Cafe: $$\nBistro: $$",
    "Set $HOME/$USER, $A$1 and $a,$b",
    '$("a") and $("b")',
    "$$ left open",
  ])("%j is left alone", (text) => {
    const page = drawOnServer(text);
    expect(texts(page, ".pilot-math")).toEqual([]);
    expect(page.textContent).toBe(text);
  });

  test.each([
    "See \\[1\\] and \\[the rest\\]",
    "\\$x\\$",
    "| a | b | c |\n| - | - | - |\n| $$ | A | $$ |\n| ($5) | 6$ | $ |",
    "**$5** or **$**",
    "https://example.com/?$top=a$",
    "$$\nx^2\n\nThis was never closed.\n\n$$",
  ])("%j has no formula", (text) => {
    expect(formulas(text)).toEqual([]);
  });

  test("code and URLs are kept as they were written", () => {
    const page = draw("`$x$`\n\n```\n\\(y\\)\n```\n\n    $z$ http://a.b。\n\n[a](/$w$)");
    expect(texts(page, "code")).toEqual(["$x$", "\\(y\\)", "$z$ http://a.b。"]);
    expect(page.querySelector("a")?.getAttribute("href")).toBe("/$w$");
  });

  test("it becomes MathML, and stays its source if it is wrong or has a link", async () => {
    const page = draw("\\(x\\) \\(\\nothing\\) \\(\\href{/a}{b}\\)");
    await waitFor(() => expect(texts(page, "math mi")).toEqual(["x"]));
    expect(page.textContent).toBe("x \\(\\nothing\\) \\(\\href{/a}{b}\\)");
  });
});

describe("punctuation that is only text", () => {
  test.each([
    "2*3*4=24",
    "So 2*3 is 6, and 4*5 is 20",
    "price*qty*tax, or (a+b)*(c+d)*2",
    "2*π*r and 1.5*-2*.5 and 10%*3*$4",
    "x**2 + y**2 = 2**3**2, as a**b**c",
    "base**exp + other**exp",
    "2 * 3 * 4 and 2 ** 3",
    "A 5* hotel and a 4* one",
    "Use *.py,*.js or src/**/*.ts and **/node_modules/** too",
    "COUNT(*) and COUNT(*) of a.*, b.* here",
    "Card 4111********1111 or 5500****0004",
    "Match ^a.*b.*c$ there",
    "Run __init__.py if __name__ is __main__, or __FILE__",
    "Call a.__rmul__, __neg__() or __post_init__ there",
    "snake_case_name and MAX_A_B",
    "Open C:\\app\\.env, C:\\_old\\_new or \\\\host\\share\\.git now",
    "Call handlers[0](event) now",
  ])("%s reads as written, also while it grows", (text) => {
    const page = drawOnServer(text);
    expect(page.textContent).toBe(text);
    expect(page.querySelector("em, strong, a")).toBeNull();
    // Only a word that is still being written may be held back or change.
    for (const { index } of text.matchAll(/ |$/g)) {
      const start = text.slice(0, index);
      expect(drawOnServer(`${start} x`, true).textContent).toBe(`${start} x`);
    }
  });

  test.each(["2*3", "2*3*4", "x**2", "__ini"])("%s gets no closing mark while it grows", (text) => {
    expect(drawOnServer(text, true).textContent).toBe(text);
  });

  test.each([
    [
      "*a* **b** ***c*** _d_ __bold__",
      "<em>a</em> <strong>b</strong> <em><strong>c</strong></em> <em>d</em> <strong>bold</strong>",
    ],
    ["**2*3*4=24**, *so 2*3 or a*b*", "<strong>2*3*4=24</strong>, <em>so 2*3 or a*b</em>"],
    ["2*3 is *six*", "2*3 is <em>six</em>"],
    [
      "**A**pple, **5**kg, the *n*th",
      "<strong>A</strong>pple, <strong>5</strong>kg, the <em>n</em>th",
    ],
    ["un**believ**able, walk**ed**", "un<strong>believ</strong>able, walk<strong>ed</strong>"],
    ["Done**Next step** is", "Done<strong>Next step</strong> is"],
    [
      "**.env**, **/help** and *...so*",
      "<strong>.env</strong>, <strong>/help</strong> and <em>...so</em>",
    ],
    ["**a *b*** and ***c** d*", "<strong>a <em>b</em></strong> and <em><strong>c</strong> d</em>"],
    ["**Total (net)**: *one\ntwo*", "<strong>Total (net)</strong>: <em>one<br>\ntwo</em>"],
    ["**a | b** and *c. d.*", "<strong>a | b</strong> and <em>c. d.</em>"],
    ["**__init__** in **C:\\app\\**", "<strong>__init__</strong> in <strong>C:\\app\\</strong>"],
    ["这是*重要*的, ו**שלום**", "这是<em>重要</em>的, ו<strong>שלום</strong>"],
    ["2\\*3 in C:\\\\app, `a*b*c`", "2*3 in C:\\app, <code>a*b*c</code>"],
  ])("%j keeps its emphasis", (text, html) => {
    expect(drawOnServer(text).querySelector("p")?.innerHTML).toBe(html);
  });

  test("a link keeps its target, and emphasis goes on after a URL", () => {
    const page = draw("[2*3*4](/a*b*c/__init__.py) **https://a.com/b**（**c**）");
    expect(page.querySelector("a")?.getAttribute("href")).toBe("/a*b*c/__init__.py");
    expect(texts(page, "a, strong")).toEqual(["2*3*4", "https://a.com/b", "https://a.com/b", "c"]);
  });
});

describe("beside CJK text", () => {
  test.each([
    ["**注意：**这很重要", "strong", "注意："],
    ["これは**「重要」**です", "strong", "「重要」"],
    ["**스크립트(script)**는", "strong", "스크립트(script)"],
    ["是~~（旧的）~~价格", "del", "（旧的）"],
    ["见**[文档](https://a.com)**。", "strong a", "文档"],
    ["见https://a.com/b。**然后**呢", "strong", "然后"],
    ["见**https://a.com/b**，然后", "strong a", "https://a.com/b"],
  ])("%s has its marks", (text, selector, inside) => {
    expect(texts(draw(text), selector)).toEqual([inside]);
  });

  test.each([
    ["见", "https://a.com/b?c=1", "。然后"],
    ["（", "https://a.com", "）和"],
    ["「", "http://localhost:3000/a", "」"],
    ["网址：", "www.a.com", "，谢谢"],
    ["访问", "https://a.com", "获取"],
    ["", "https://a.com/docs", "를 보세요"],
    ["", "https://zh.wikipedia.org/wiki/北京", "、"],
  ])("%s%s%s links only the URL", (before, url, after) => {
    const page = draw(before + url + after);
    expect(texts(page, "a")).toEqual([url]);
    expect(page.textContent).toBe(before + url + after);
  });

  test("a URL may follow a link with no space between them", () => {
    const page = draw("[a](https://a.com/b)，https://c.com/d。好");
    expect(texts(page, "a")).toEqual(["a", "https://c.com/d"]);
  });

  test("a link's own URL may hold CJK punctuation", () => {
    const { href = "" } = draw("[a](https://a.com/东京（都）)").querySelector("a") ?? {};
    expect(decodeURI(href)).toBe("https://a.com/东京（都）");
  });
});

test("each block has the direction of most of its words, and code and maths run left to right", () => {
  const page = drawOnServer(
    "React هي مكتبة `a b c d`\n\nThe word שלום\n\n- אחת שתיים\n- three\n\n```\nשלום\n```\n\nשלום $x$",
  );
  const directions = [...page.querySelectorAll("p, li, pre, .pilot-math")].map((it) =>
    it.closest("[dir]")?.getAttribute("dir"),
  );
  expect(directions).toEqual(["rtl", "ltr", "rtl", "ltr", "ltr", "rtl", "ltr"]);
});

describe("the app's Link", () => {
  const components = {
    Link: ({ href, children }: { href: string; children: ReactNode }) => (
      <b title={href}>{children}</b>
    ),
  };
  const withLink = (text: string) => (
    <ComponentsContext.Provider value={components}>
      <Markdown text={text} growing={false} />
    </ComponentsContext.Provider>
  );

  test.each([
    ["[a](/orders/7?tab=1#top)", "/orders/7?tab=1#top"],
    ["[a](orders)", "/orders"],
    [`${location.origin}/orders`, "/orders"],
    ["[a](https://example.com/orders)", undefined],
    ["[a](//example.com/orders)", undefined],
    [`[a](${location.origin}//example.com)`, undefined],
    ["[a](/.//example.com)", undefined],
    ["[a](mailto:a@example.com)", undefined],
    ["[a](http://[)", undefined],
    ["![a](/chart.png)", undefined],
  ])("%s is given to it as %s", (text, path) => {
    const page = render(withLink(text)).container;
    expect(page.querySelector("b")?.title).toBe(path);
    expect(page.querySelector("a")?.target).toBe(path ? undefined : "_blank");
  });

  test("a server's page hydrates, also once the highlighter has loaded", async () => {
    const reply = withLink("[a](/orders)\n\n```js\nlet a\n```");
    const loaded = render(reply).container;
    await waitFor(() => expect(texts(loaded, "[data-token]")).toEqual(["let"]));
    const page = document.createElement("div");
    page.innerHTML = renderToString(reply);
    const onRecoverableError = vi.fn();
    const root = await act(async () => hydrateRoot(page, reply, { onRecoverableError }));
    expect(page.innerHTML).toBe(loaded.innerHTML);
    expect(onRecoverableError).not.toHaveBeenCalled();
    act(() => root.unmount());
  });
});

test("an image in a link is that link's text", () => {
  expect(texts(draw("[![Build](https://a.com/b.svg)](https://a.com)"), "a")).toEqual(["Build"]);
});

describe("while a reply grows", () => {
  test("no mark shows at any point", () => {
    const reply = [
      "## Title",
      "So \\(a_1 * b\\) and $x^2 + y$ hold, **注意：**好，这是**「重要」**的 ~~old~~",
      "$$\n\\frac{a}{b}\n\n= c\n$$",
      "\\[\nx\n\\]",
      "| a | b |\n| --- | --- |\n| 1<br />m<sup>2</sup> | `c` |",
      "```py\na\n\nb\n```",
      "```math\n\\pi\n```",
      "- [x] done",
    ].join("\n\n");
    const whole = formulas(reply);
    expect(whole).toHaveLength(5);
    for (let length = 1; length <= reply.length; length++) {
      const text = reply.slice(0, length);
      const page = drawOnServer(text, true);
      for (const formula of page.querySelectorAll(".pilot-math")) {
        expect(whole, text).toContain(formula.textContent);
        formula.remove();
      }
      expect(page.textContent, text).not.toMatch(/[#$\\*`|_^{[\ue000-\ufdff]|<|--/);
    }
  });

  test.each([
    "It is $5 and",
    "It is $5 and $10 or",
    "$5-$1",
    "Set $HOME and go",
    "Cafe ($$) is",
    "If x<y then",
  ])("%j is not held back", (text) => {
    expect(drawOnServer(text, true).textContent).toBe(text);
  });

  test("a formula that was never finished is shown when the reply ends", () => {
    expect(draw("So \\(a + b").textContent).toBe("So (a + b");
  });

  test("code is highlighted once a line, and not again when the reply goes on", async () => {
    const highlighter = await import("../src/markdown/highlight.js");
    const highlight = vi.spyOn(highlighter, "highlight");
    const reply = "```py\nimport os\nreturn 1\n```\n\nThe end";
    const { container, rerender } = render(<Markdown text={reply.slice(0, 17)} growing />);
    await waitFor(() => expect(texts(container, "[data-token]")).toEqual(["import"]));
    for (let length = 17; length <= reply.length; length++) {
      rerender(<Markdown text={reply.slice(0, length)} growing />);
    }
    expect(texts(container, "[data-token]")).toEqual(["import", "return", "1"]);
    expect(highlight.mock.calls.map(([code]) => code)).toEqual([
      "import os\n",
      "import os\nreturn 1",
    ]);
  });

  test("a long block is parsed again only now and then, and is whole at the end", () => {
    const list = "- an item of a long list, in a few words\n".repeat(110);
    const shown = [1, 2, 3].map((more) => drawOnServer(`${list}- ${"a".repeat(more)}`, true));
    expect(new Set(shown.map((page) => page.innerHTML)).size).toBe(1);
    expect(shown[0]?.querySelectorAll("li").length).toBeGreaterThan(105);
    expect(drawOnServer(`${list}- a`).querySelectorAll("li")).toHaveLength(111);
  });
});

describe("limits", () => {
  test.each([
    ["marks", "*a_ ".repeat(501)],
    ["brackets", "]".repeat(1001)],
    ["nested lists", `${"- ".repeat(6)}a`],
    ["indentation", `- a\n${" ".repeat(101)}b`],
    ["cells", `${"|a".repeat(101)}\n${"|-".repeat(101)}\n${"a\n".repeat(100)}`],
    ["a definition", `[a]: /${"b".repeat(2000)}\n`],
  ])("a block with too much (%s) is plain text", (_, block) => {
    expect(texts(drawOnServer(block), ".pilot-plain")).toEqual([block]);
  });

  test("a long list or table is not too much", () => {
    const items = Array.from({ length: 260 }, (_, at) => `${at + 1}. **a** *b*`).join("\n");
    const page = drawOnServer(`${items}\n\n| a |\n| - |\n${"| **a** *b* |\n".repeat(260)}`);
    expect(page.querySelectorAll("strong")).toHaveLength(520);
  });

  test("what follows 100,000 characters is plain text", () => {
    const page = drawOnServer(`**a** ${"b".repeat(99_994)}**c**`);
    expect(texts(page, "strong, .pilot-plain")).toEqual(["a", "**c**"]);
  });

  test("what follows 3,000 lines is plain text", () => {
    const page = drawOnServer(`${"\n".repeat(2999)}**a**\n**b**`);
    expect(texts(page, "strong, .pilot-plain")).toEqual(["a", "\n**b**"]);
  });

  test.each([
    "\\def\\a{x}\\a",
    "\\begin{alignedat}{100}a\\end{alignedat}",
    "\\begin{aligned\\@firstoftwo{at}{}}{100}a\\end{alignedat}",
    `\\begin{matrix}${"&".repeat(100)}${"\\\\".repeat(100)}\\end{matrix}`,
  ])("formula %# could fill the memory, and is not given to the typesetter", async (tex) => {
    const render = vi.spyOn(temml, "render");
    const page = draw(`\\(${tex}\\) \\(y\\)`);
    await waitFor(() => expect(texts(page, "math")).toEqual(["y"]));
    expect(render.mock.calls.map(([given]) => given)).toEqual(["y"]);
    render.mockRestore();
  });

  test("a formula of more than 5,000 characters is text", () => {
    expect(formulas(`$$${"x^2".repeat(1700)}$$`)).toEqual([]);
  });

  test("code that nests too deeply stays plain, and the rest of its block is drawn", async () => {
    const deep = "/*\n".repeat(60).trim();
    const page = draw(`~~~rust\n${deep}\n~~~\n~~~rust\nlet\n~~~`);
    await waitFor(() => expect(texts(page, "[data-token]")).toEqual(["let"]));
    expect(texts(page, "code")).toEqual([deep, "let"]);
  });

  test("highlighting ends at 20,000 characters, or at a line of 1,000", async () => {
    const long = `if 1\n${`${"a".repeat(998)};\n`.repeat(20)}else`;
    const wide = `for\n${"a".repeat(1001)}\nwhile`;
    const page = draw(`~~~py\n${long}\n~~~\n\n~~~py\n${wide}\n~~~\n\n~~~unknown\nif\n~~~`);
    await waitFor(() => expect(texts(page, "[data-token=keyword]")).toEqual(["if", "for"]));
    expect(texts(page, "code")).toEqual([long, wide, "if"]);
  });
});
