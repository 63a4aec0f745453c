// A server with small tables, headless Chromium, and the command line to compare the page with.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @typedef {{ move: string, value: string, plies_to_end: number | null }} Ranked */
/** @typedef {{ position: string, finished: boolean, value: string, moves: Ranked[] }} Answer */

const PROGRAM = process.env.HINDSOLVE_BINARY ? path.resolve(process.env.HINDSOLVE_BINARY) : "hindsolve";
const folder = mkdtempSync(path.join(tmpdir(), "hindsolve-browser-"));

/** @param {string[]} words */
function hindsolve(...words) {
  return execFileSync(PROGRAM, [...words, "--quiet", "--format=json"], { cwd: folder, encoding: "utf8" });
}

/**
 * @param {string} table
 * @param {string} position
 * @returns {Answer}
 */
export function query(table, position) {
  return JSON.parse(hindsolve("query", table, position));
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((each) => path.join(each, name))).find(existsSync);
  return found ?? assert.fail(`none of ${names.join(", ")} is on PATH`);
}

/**
 * @param {Record<string, string>} tables Each table's name, with the arguments that solve it.
 * @param {string[]} games Served with no table.
 */
export async function start(tables, games) {
  for (const [name, order] of Object.entries(tables)) hindsolve("solve", ...order.split(" "), "-o", name);
  const words = ["serve", ...Object.keys(tables), ...games, "--port=0", "--format=json", "--quiet"];
  const server = spawn(PROGRAM, words, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const announcement = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  /** @type {string} */
  const url = JSON.parse(announcement.value).url;
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });

  return {
    url,
    browser,
    async stop() {
      await browser.close();
      server.kill();
      await once(server, "exit");
    },
  };
}

/**
 * Waits until the page has done all that it was told to.
 * @param {Page} page
 */
export async function settled(page) {
  await page.waitForSelector('main[aria-busy="false"]', { state: "attached" });
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

/**
 * Presses the keys without waiting between them, and gives the position that they lead to.
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
  return page.inputValue("#position");
}

/**
 * Checks the text and the colour of every move's mark, on the board and in the list, against `hindsolve query`.
 * @param {Page} page
 * @param {Answer} answer
 */
export async function checkMarks(page, answer) {
  assert.equal(await page.inputValue("#position"), answer.position);
  /** @param {string} selector */
  const read = (selector) =>
    page.$$eval(selector, (marks) =>
      marks.map((mark) => {
        const colour = ["win", "draw", "loss"].filter((value) => mark.classList.contains(value));
        return `${mark.closest("button")?.dataset.move} | ${mark.textContent} | ${colour}`;
      }),
    );
  const marks = answer.moves.map(({ move, value, plies_to_end: plies }) => ({
    board: `${move} | ${value.charAt(0).toUpperCase()}${plies ?? ""} | ${value}`,
    list: `${move} | ${move} ${value}${plies === null ? "" : ` in ${plies}`} | ${value}`,
  }));
  const [onBoard, inList] = [marks.map(({ board }) => board), marks.map(({ list }) => list)];
  assert.deepEqual((await read("#board .mark")).sort(), onBoard.sort());
  assert.deepEqual(await read("#moves .chip"), inList);
}
