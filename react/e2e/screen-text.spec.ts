// What the model reads of a page. These pages have no script of their own.
import { expect } from "@playwright/test";
import { type Pages, STORED, test } from "./element-site.js";
import { call, press } from "./fixtures.js";
import { told } from "./screen-controls.js";

function pageWith(pages: Pages, body: string): string {
  const policy = "default-src 'self' 'unsafe-inline'";
  return pages.page("Stock", `${body}<pilot-chat ${STORED} screen></pilot-chat>`, { policy });
}

const OFF_PAGE = "position:absolute;width:1px;height:1px;overflow:hidden";
const COLOURS = Array.from({ length: 15 }, (_, at) => `<option>c${at}`).join("");

/** Some markup, and the lines that it is read as, without their numbers. */
const CASES: [string, ...string[]][] = [
  ["<h1>Stock</h1><h3>Low <b>items</b></h3>", "# Stock", "### Low items"],
  ["<p>One <em>two</em>,\n three<br>four [7] five</p>", "One two, three", "four (7) five"],
  ['<ul><li>Tea<li><a href="/cups">Cups</a> (3)</ul>', "Tea", 'link "Cups" (3)'],
  [
    `<table><caption>Jobs</caption><tr><th>Job<th>Note<th>Urgent
      <tr><td><p>Kettle</p><p>Red</p><td><td><input type="checkbox" aria-label="Urgent" checked></table>`,
    "Jobs",
    "Job | Note | Urgent",
    'Kettle Red | | checkbox "Urgent": on',
  ],
  ['<img alt="A kettle"> <progress value="3" max="5"></progress>', "A kettle 3 of 5"],
  [
    '<button><svg width="9" height="9"><title>Print</title></svg></button><button aria-label="Close">×</button><button disabled>Pay</button>',
    'button "Print" button "Close" button "Pay" (disabled)',
  ],
  ['<a href="https://example.com">Partner</a>', 'link "Partner" (another site)'],
  [
    `<label for="q" style="${OFF_PAGE}">Query</label><input id="q" value="tea" readonly>`,
    'textbox "Query": "tea" (read-only)',
  ],
  [
    '<label>Name: * <input required aria-invalid="true"><span role="alert">Give a name.</span></label>',
    'textbox "Name": empty (required; invalid) Give a name.',
  ],
  [
    '<label><div>Gift</div><div>Wrapped</div><input type="checkbox" hidden></label>',
    'checkbox "Gift Wrapped": off',
  ],
  [
    '<input type="date" title="Due"><input type="month" title="Paid"><input type="range" title="Size" min="1" max="9" value="4">',
    'textbox "Due": empty (YYYY-MM-DD) textbox "Paid": empty (YYYY-MM) slider "Size": "4" (1 to 9)',
  ],
  ['<textarea placeholder="Notes">a\n"b"</textarea>', 'textbox "Notes": "a\\n\\"b\\""'],
  [
    '<select name="owner"><option>Lee, Ann<option>Bo<option selected>Bo<option disabled>Cy<option hidden>Di</select>',
    'combobox "owner": "Bo (2)" (options: "Lee, Ann", Bo, Bo (2))',
  ],
  [
    `<select name="colour">${COLOURS}</select>`,
    'combobox "colour": "c0" (options: c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, 3 more)',
  ],
  [
    "<details><summary>Shut</summary>Inside</details><details open><summary>Help</summary>Ring us.</details>",
    'button "Shut"',
    'button "Help" (open)',
    "Ring us.",
  ],
  [
    '<div style="cursor:pointer"><h4>Lamp</h4><p>Brass</p><button>Buy</button></div>',
    'button "Lamp"',
    "#### Lamp",
    "Brass",
    'button "Buy"',
  ],
  [
    '<div><template shadowrootmode="open">Dear <slot></slot>, <slot name="x">hello</slot></template>Ann</div>',
    "Dear Ann, hello",
  ],
  ['<iframe srcdoc="<p>Framed <button>Ok</button>"></iframe>', 'Framed button "Ok"'],
];

test("a page is read as its headings, text, tables and controls", async ({
  pages,
  chat,
  model,
}) => {
  await chat.open(pageWith(pages, CASES.map(([html]) => `<div>${html}</div>`).join("")));
  await chat.send();
  await chat.done();
  const [path, title, ...lines] = (await model.screen()).replace(/\[\d+\] /g, "").split("\n");
  expect([path, title]).toEqual([expect.stringMatching(/^Path: .*Stock.html$/), "Title: Stock"]);
  expect(lines).toEqual(CASES.flatMap(([, ...expected]) => expected));
});

test("a long page keeps its ends, and the rest can be found or read on to", async ({
  pages,
  chat,
  model,
}) => {
  const rows = Array.from(
    { length: 450 },
    (_, at) => `<tr><td>Part ${at}.<td>"Shelf" ${at % 7}<td><a href="#end">Show</a>`,
  );
  await model.will(
    [call("screen_read", { find: "part 333." })],
    [press("Part 333. > Show")],
    [call("screen_read", { find: "anvil" })],
    [call("screen_read")],
    [call("screen_read")],
  );
  await chat.open(
    pageWith(
      pages,
      `<table><caption>Parts</caption><thead><tr><th>Part<th>Place<th></thead>${rows.join("")}</table>
      <p id="end" role="status">450 parts</p><button>Order</button>`,
    ),
  );
  await chat.send();
  await chat.done();
  const screens = (await model.report()).prompts.map(({ screen }) => screen);
  const [first, found, , ...parts] = screens;
  for (const screen of screens) {
    expect(JSON.stringify(screen).length).toBeLessThanOrEqual(12_000);
    expect(screen).toContain("\nPart | Place |\n");
  }
  expect(first).toMatch(/Part 0\..*more lines.*Part 449\..*450 parts.*"Order".*screen_read/s);
  expect([first, found].map((it) => it?.includes("Part 333."))).toEqual([false, true]);
  expect(new Set(parts.join().match(/Part \d+\./g)).size).toBe(450);
  expect((await told(model)).slice(1, 3)).toEqual([
    expect.stringContaining('Pressed "Show".'),
    "The page has no such text.",
  ]);
  await expect(chat.log).toContainText(/Looked for part 333\..*Pressed Show.*Read on/s);
});
