// Apps test their pages in jsdom, which lays nothing out.
import { screen } from "@testing-library/react";
import { useState } from "react";
import { expect, test } from "vitest";
import { call, serve } from "./endpoint.js";
import { click, open } from "./page.js";

function Job() {
  const [item, setItem] = useState("");
  const [saved, setSaved] = useState("");
  return (
    <form>
      <h1>New job</h1>
      <p hidden>Not drawn</p>
      <label>
        Item <input value={item} onChange={({ target }) => setItem(target.value)} />
      </label>
      <select aria-label="Size">
        <option>Small</option>
        <option>Large</option>
      </select>
      <input type="checkbox" aria-label="Urgent" />
      <button type="button" onClick={() => setSaved(`Saved ${item}.`)}>
        Save
      </button>
      <p role="status">{saved}</p>
    </form>
  );
}

test("the screen is read and used without a browser", async () => {
  const values = ["Lamp", "Large", true];
  const endpoint = serve(
    [call("screen_fill", { fields: values.map((value, at) => ({ ref: at + 1, value })) })],
    [call("screen_point", { ref: 4 }), call("screen_press", { ref: 4 })],
  );
  const turn = open(<Job />, { screen: true }).send();
  await click("Confirm");
  await turn;
  expect(endpoint.results()).toMatchObject([
    { message: 'Item holds "Lamp". Size holds "Large". Urgent holds true.' },
    { message: '"Save" is outlined.' },
    { ok: true, pageShows: ["Saved Lamp."] },
  ]);
  const text = endpoint.bodies.at(-1)?.context.screen?.value;
  expect(text).toContain('# New job\n[1] textbox "Item": "Lamp"');
  expect(text).not.toContain("Not drawn");
  expect(screen.getByText("Saved Lamp.")).toBeTruthy();
});
