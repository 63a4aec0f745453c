// A server with small tables, a headless browser, and the command line to compare the page with.
// HINDSOLVE_BINARY names the program, if it is not on PATH. BROWSER_UNDER_TEST is chromium, the default, or firefox.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { settled } from "./page.js";

const PROGRAM = process.env.HINDSOLVE_BINARY ? path.resolve(process.env.HINDSOLVE_BINARY) : "hindsolve";
/** Only a hang takes this long. */
const PATIENCE_MS = 120_000;
export const PHONE = { width: 360, height: 740 };
/** Each table's name, with the arguments that solve it. */
export const TABLES = {
  connect: "connect:5x4 --distance",
  tube: "connect:4x3,k=3,misere,cylinder",
  chomp: "chomp:4x6 --distance",
  wide: "chomp:2x3000",
  bar: "chomp:3x42",
  noughts: "tictactoe",
  nim: "nim:3+4+13",
  takeaway: "takeaway:21,take=1-3",
  chess: "chess:KPvK",
  checkers: "checkers:3",
  kalah: "kalah:4x2",
  dots: "dots:2x2",
  hex: "hex:3x3",
  dominoes: "domineering:3x3",
  flips: "flips.yaml",
  pegs: "pegs.yaml --distance",
};
/** A game that is served with no table. */
const PILE = "takeaway:1000000000000000000,take=1-3";

const folder = mkdtempSync(path.join(tmpdir(), "hindsolve-browser-"));

const FILES = {
  "pegs.yaml": "{players: 1, start: _._/xx./_x_/_._, moves: {do: xx. -> ..x, along: orthogonal}, ends: {win: x = 2}}",
  "flips.yaml":
    "{start: xo.o., pieces: [xK, ok], moves: [{do: xo. -> xxx}, {do: xo. -> xxK}], stuck: pass, points: pieces}",
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(folder, name), text);

function hindsolve(...words) {
  return execFileSync(PROGRAM, [...words, "--quiet", "--format=json"], { cwd: folder, encoding: "utf8" });
}

export function query(table, position) {
  return JSON.parse(hindsolve("query", table, position));
}

function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((each) => path.join(each, name))).find(existsSync);
  return found ?? assert.fail(`none of ${names.join(", ")} is on PATH`);
}

/** Gives the browser, and what opens its pages. Neither browser may reach past this machine. */
async function launch() {
  // Playwright needs a patched or a very new Firefox. Puppeteer drives Debian's, over WebDriver BiDi.
  if (process.env.BROWSER_UNDER_TEST === "firefox") {
    const { default: puppeteer } = await import("puppeteer-core");
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: findProgram("firefox-esr", "firefox"),
      defaultViewport: { width: 1280, height: 1000 },
      timeout: PATIENCE_MS,
      extraPrefsFirefox: {
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "services.settings.server": "data:,",
      },
    });
    return [browser, browser];
  }
  const { chromium } = await import("playwright-core");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  const browser = await chromium.launch({ executablePath, args });
  return [browser, await browser.newContext({ reducedMotion: "reduce", hasTouch: true })];
}

for (const [name, order] of Object.entries(TABLES)) hindsolve("solve", ...order.split(" "), "-o", name);
const words = ["serve", ...Object.keys(TABLES), PILE, "--port=0", "--format=json", "--quiet"];
const server = spawn(PROGRAM, words, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => {
  server.kill();
  rmSync(folder, { recursive: true });
});
const { url } = JSON.parse((await createInterface(server.stdout)[Symbol.asyncIterator]().next()).value);
const [browser, context] = await launch();
after(async () => {
  await browser.close();
  server.kill();
  await once(server, "exit");
});

/** A test on a page opened at this address. It also fails if a script does, or if anything is fetched from elsewhere. */
export function visit(name, address, steps) {
  test(name, async () => {
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    // Firefox draws its own controls with a font from a data address.
    const isHere = (address) => address.startsWith(url) || address.startsWith("data:");
    page.on("request", (request) => isHere(request.url()) || trouble.push(request.url()));
    try {
      await page.goto(`${url}#${address}`);
      await settled(page);
      await steps(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(trouble, []);
  });
}
