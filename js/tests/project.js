// A user's project outside the checkout: the packed tarball installed, some tables, a web host and a browser.
// HINDSOLVE_BINARY names the program to compare with, if it is not on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launch } from "./browser.js";
import { MANNERS, startHost } from "./host.js";

export const PROGRAM = process.env.HINDSOLVE_BINARY ? path.resolve(process.env.HINDSOLVE_BINARY) : "hindsolve";
/** Only a hang takes this long. */
const PATIENCE_MS = 120_000;
/** A position that shallow.hspack has to search for hours. */
export const LONG_SEARCH = "4545";

export const inCheckout = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
export const folder = mkdtempSync(path.join(tmpdir(), "hindsolve-js-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
export const inProject = (name) => path.join(folder, name);
export const write = (name, content) => writeFileSync(inProject(name), content);
export const run = (program, ...words) =>
  spawnSync(program, words, { cwd: folder, encoding: "utf8", timeout: PATIENCE_MS, maxBuffer: Infinity });

/** The command line's JSON, which may be an error. */
export function hindsolve(...words) {
  return JSON.parse(run(PROGRAM, ...words, "--quiet", "--format=json").stdout);
}

/** Solves a game, and gives the path of its packed table. */
export function pack(name, ...order) {
  assert.equal(hindsolve("solve", ...order, "-o", `${name}.hs`).error, undefined);
  return hindsolve("pack", `${name}.hs`, "-o", inProject(`${name}.hspack`)).table;
}

export const bookOf = (game) => inProject(`node_modules/hindsolve/dist/books/${game.replace(":", "-")}.hspack`);

write("package.json", '{ "type": "module" }');
const packing = ["pack", "--silent", `--pack-destination=${folder}`];
const tarball = execFileSync("npm", packing, { cwd: inCheckout("js"), encoding: "utf8" }).trim();
assert.equal(run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`).status, 0);
write("installed.js", 'export * from "hindsolve";');
export const { open, HindsolveError } = await import(pathToFileURL(inProject("installed.js")));

export const CONNECT = pack("connect", "connect:5x4", "--distance");
export const SHALLOW = hindsolve("pack", "connect:8x6", "--keep-to=2", "-o", inProject("shallow.hspack")).table;
export const host = await startHost(folder);
const browser = await launch();
afterEach(() => void Object.assign(host, { manner: MANNERS["serves ranges"], log: [] }));
after(() => (host.close(), browser.close()));

/** Gives `steps` a page at this address, and fails if a script does. */
export async function visit(address, steps, options = {}) {
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  try {
    await page.goto(new URL(address, host.url).href);
    await steps(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(errors, []);
}

export function refuses(promise, kind, message = /./) {
  return assert.rejects(promise, (error) => {
    assert.ok(error instanceof HindsolveError, error);
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, message);
    return true;
  });
}
