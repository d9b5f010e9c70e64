// Four kinds of page, each of which repeats its part until it has as many elements as are wanted.

const ICON = '<svg width="16" height="16" aria-hidden="true"><path d="M2 2h12v12z"/></svg>';
const WORDS = "amber basket copper drawer engine fabric garden harbour island jacket".split(" ");

function words(seed: number, count: number): string {
  return Array.from({ length: count }, (_, at) => WORDS[(seed * 7 + at * at) % 10]).join(" ");
}

interface Kind {
  around: (parts: string) => string;
  part: (n: number) => string;
}

export const KINDS: Record<string, Kind> = {
  table: {
    around: (rows) => `<form method="post"><table>
      <tr><th></th><th>Order</th><th>Customer</th><th>Total</th><th>Actions</th></tr>${rows}</table></form>`,
    part: (
      n,
    ) => `<tr><td><input type="checkbox" name="chosen" value="${n}" aria-label="Select"></td>
      <td><a href="/orders/${n}">Order ${n}</a></td><td>${words(n, 2)}</td><td><span>${n}.50</span></td>
      <td><button name="refund" value="${n}">Refund</button></td></tr>`,
  },
  cards: {
    around: (cards) => `<div class="flex">${cards}</div>`,
    part: (
      n,
    ) => `<div class="card"><div><div><span class="badge">New</span><h3>${words(n, 2)} ${n}</h3></div>
      <div><p>${words(n, 8)}</p></div><div class="flex"><span>€${n}</span>
      <button type="button"><span>${ICON}</span><span>Add to basket</span></button>
      <button type="button" aria-label="Favourite">${ICON}</button></div></div></div>`,
  },
  form: {
    around: (groups) => `<form method="post">${groups}<button>Save</button></form>`,
    part: (n) => `<fieldset><legend>Guest ${n}</legend>
      <div><label for="name-${n}">Name</label><input id="name-${n}" name="name-${n}" value="${words(n, 2)}" required></div>
      <div><label for="meal-${n}">Meal</label><select id="meal-${n}" name="meal-${n}">
        <option>Fish</option><option>Meat</option><option>Vegan</option></select></div>
      <div><label><input type="checkbox" name="stays-${n}"> Stays the night</label></div></fieldset>`,
  },
  article: {
    around: (sections) => `<article>${sections}</article>`,
    part: (
      n,
    ) => `<section><h2>Section ${n}</h2><p>${words(n, 12)} <a href="/terms/${n}">${words(n, 2)}</a>
      <em>${words(n, 3)}</em> <code>x${n}</code> ${words(n + 1, 10)}</p>
      <ul><li>${words(n, 4)}</li><li><a href="/notes/${n}">Note ${n}</a></li></ul></section>`,
  },
};

export function htmlOf({ around, part }: Kind, elements: number): string {
  const each = part(0).match(/<\w/g)?.length as number;
  return around(Array.from({ length: Math.round(elements / each) }, (_, n) => part(n)).join(""));
}
