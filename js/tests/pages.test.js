// The installed package in Chromium: as a plain module, from another origin, and through Vite.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { build, createServer } from "vite";
import { startHost } from "./host.js";
import { bookOf, folder, hindsolve, host, inProject, LONG_SEARCH, visit, write } from "./project.js";

const QUESTIONS = [
  ["connect:7x6", "4453"],
  ["connect:7x6", "4444443333355"],
  ["hex:6x6", "c4"],
];
const RIGHT = QUESTIONS.map(([game, position]) => hindsolve("query", bookOf(game), position));
const MODULE = "node_modules/hindsolve/dist/index.js";

function writeApp(name, from) {
  mkdirSync(inProject(name));
  const script = `import { open } from "${from}";
    globalThis.ask = async (game, position, limits) => (await open(game)).query(position, limits);
    globalThis.openTable = open;`;
  write(`${name}/main.js`, script);
  write(`${name}/index.html`, '<!doctype html><title>app</title><script type="module" src="./main.js"></script>');
}

async function answersRightly(page) {
  await page.waitForFunction(() => globalThis.ask);
  for (const [at, question] of QUESTIONS.entries()) {
    assert.deepEqual(await page.evaluate((question) => globalThis.ask(...question), question), RIGHT[at]);
  }
}

writeApp("plain", `../${MODULE}`);
writeApp("bundled", "hindsolve");

test("a plain module answers", () => visit("plain/", answersRightly));

test("a module from another origin answers", async (t) => {
  const other = await startHost(folder);
  t.after(other.close);
  writeApp("foreign", other.url + MODULE);
  await visit("foreign/", answersRightly);
});

test("Vite's build answers under a sub-path", async () => {
  const warnings = [];
  const customLogger = { ...console, info() {}, warn: (text) => warnings.push(text) };
  await build({ root: inProject("bundled"), base: "./", configFile: false, customLogger });
  // That one tells only of a busy machine.
  assert.deepEqual(
    warnings.filter((text) => !text.includes("PLUGIN_TIMINGS")),
    [],
  );
  await visit("bundled/dist/", answersRightly);
});

test("Vite's development server answers", async (t) => {
  const server = { host: "127.0.0.1", port: 0, watch: null };
  const optimizeDeps = { entries: "bundled/index.html" };
  const vite = await createServer({ root: folder, configFile: false, logLevel: "warn", server, optimizeDeps });
  t.after(() => vite.close());
  await vite.listen();
  await visit(`${vite.resolvedUrls.local[0]}bundled/`, answersRightly);
});

test("a bundler that leaves the .wasm behind is told what to do", () =>
  visit("plain/", async (page) => {
    await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
    await assert.rejects(
      page.evaluate(() => globalThis.ask("connect:7x6")),
      /hindsolve.wasm is a web page.*optimizeDeps/,
    );
    await page.unrouteAll();
    assert.equal(await page.evaluate(async () => (await globalThis.ask("connect:7x6")).value), "win");
  }));

test("a page fetches a small part of the one book that it asks for", () =>
  visit("plain/", async (page) => {
    for (const [game, position] of [QUESTIONS[2], QUESTIONS[0]]) {
      await page.evaluate((question) => globalThis.ask(...question), [game, position]);
      const { names, bytes } = host.takeTableLog();
      assert.deepEqual(names, [`${game.replace(":", "-")}.hspack`]);
      assert.ok(bytes < 2e6, `${bytes} bytes of ${game}`);
    }
  }));

test("a page goes on during a search, and can end it", () =>
  visit("plain/", async (page) => {
    const outcomes = await page.evaluate(async (position) => {
      const [table, stopping] = [await globalThis.openTable("/shallow.hspack"), new AbortController()];
      const kindOf = (limits) => table.query(position, limits).catch(({ kind }) => kind);
      setTimeout(() => stopping.abort(), 300);
      return [await kindOf({ signal: stopping.signal }), await kindOf({ timeLimit: 200 }), (await table.query()).value];
    }, LONG_SEARCH);
    assert.deepEqual(outcomes, ["interrupted", "time_limit", "loss"]);
  }));
