// Using the page as a person would. Each of these waits for a condition, and none for a time.
// They use only what the pages of Playwright and of Puppeteer have in common.

import assert from "node:assert/strict";

/** Waits until the page has done all that it was told to, the table's reply included. Gives the position. */
export async function settled(page) {
  await page.waitForSelector('main[aria-busy="false"]', { state: "attached" });
  return page.$eval("#board > *", (board) => board.ariaLabel);
}

export async function click(page, selector) {
  await page.click(selector);
  return settled(page);
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
  return settled(page);
}

export async function choose(page, menu, label) {
  const value = await page.$eval(
    menu,
    ({ options }, label) => [...options].find(({ text, value }) => [text, value].includes(label)).value,
    label,
  );
  await (page.selectOption ?? page.select).call(page, menu, value);
  return settled(page);
}

/** Pastes on whatever has the focus. */
export async function paste(page, pasted) {
  await page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", pasted);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, pasted);
  return settled(page);
}

/** Changes the address after the #, as an edit in the address bar does. */
export async function follow(page, address) {
  await page.evaluate(async (address) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    location.hash = address;
    await changed;
  }, address);
  return settled(page);
}

export const square = (row, column) => `#board .cell[data-row="${row}"][data-column="${column}"]`;
export const target = (row, column) => `#board .target[data-row="${row}"][data-column="${column}"]`;

export async function drag(page, from, to) {
  for (const [selector, act] of [
    [from, "down"],
    [to, "up"],
  ]) {
    const { x, y, width, height } = await box(page, selector);
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
    await page.mouse[act]();
  }
  return settled(page);
}

/** A field of the page's address. */
export async function field(page, name) {
  return new URLSearchParams(await page.evaluate(() => location.hash.slice(1))).get(name);
}

export async function moves(page) {
  return (await field(page, "moves"))?.split(",") ?? [];
}

export const count = (page, selector) => page.$$eval(selector, (all) => all.length);
export const text = (page, selector) => page.$eval(selector, (element) => element.innerText);
export const style = (page, selector, property, part) =>
  page.$eval(selector, (element, [property, part]) => getComputedStyle(element, part)[property], [property, part]);
export const box = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

/** Checks the text and the colour of every move's mark, on the board and in the list, against `hindsolve query`. */
export async function checkMarks(page, answer) {
  assert.equal(await page.$eval("#position", (input) => input.value), answer.position);
  const read = (selector) =>
    page.$$eval(selector, (marks) =>
      marks.map((mark) => {
        const colour = ["win", "draw", "loss"].filter((value) => mark.classList.contains(value));
        return `${mark.closest("button")?.dataset.move} | ${mark.textContent} | ${colour}`;
      }),
    );
  const marks = answer.moves.map(({ move, value, plies_to_end: plies, margin }) => {
    const [short, long] =
      margin === undefined
        ? [`${value.charAt(0).toUpperCase()}${plies ?? ""}`, plies === null ? "" : ` in ${plies}`]
        : [margin > 0 ? `+${margin}` : String(margin).replace("-", "−"), margin ? ` by ${Math.abs(margin)}` : ""];
    return { board: `${move} | ${short} | ${value}`, list: `${move} | ${move} ${value}${long} | ${value}` };
  });
  assert.deepEqual((await read("#board .mark")).sort(), marks.map(({ board }) => board).sort());
  assert.deepEqual(
    await read("#moves .chip"),
    marks.map(({ list }) => list),
  );
}
