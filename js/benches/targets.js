// The package's targets, after `npm run build`:
//
//     npm run bench -- --program RELEASE_BUILD --positions FILE [--positions FILE]...   # times
//     npm run bench -- [--table LARGE.hspack]                                           # bytes fetched
//
// A file has a 7x6 position first on each line, as Pascal Pons' sets do. The table is a whole connect:6x6, packed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { open } from "../dist/node.js";
import { launch } from "../tests/browser.js";
import { startHost } from "../tests/host.js";

const DIST = fileURLToPath(new URL("../dist", import.meta.url));
const PAIRS = 5;
const [text, many] = [{ type: "string" }, { type: "string", multiple: true, default: [] }];
const { program, positions, table } = parseArgs({ options: { program: text, positions: many, table: text } }).values;

function report(what, measured, most, unit) {
  console.log(`${what}: ${measured.toFixed(unit === "kB" ? 0 : 2)} ${unit} (at most ${most})`);
  if (measured > most) process.exitCode = 1;
}

/** Each side opens the book afresh and scores every move, in one thread. */
async function compareTimes(file) {
  const asked = readFileSync(file, "utf8").match(/^\d+/gm);
  const words = ["query", `${DIST}/books/connect-7x6.hspack`, "--batch=-", "--format=json", "--quiet"];
  const pairs = [];
  while (pairs.length < PAIRS) {
    const begun = performance.now();
    const rows = execFileSync(program, words, {
      input: asked.join("\n"),
      encoding: "utf8",
      maxBuffer: Infinity,
      env: { RAYON_NUM_THREADS: "1" },
    });
    const between = performance.now();
    const [book, answers] = [await open("connect:7x6"), []];
    for (const position of asked) answers.push((await book.query(position)).moves);
    pairs.push([between - begun, performance.now() - between]);
    book.close();
    assert.deepEqual(
      answers,
      rows.match(/.+/g).map((row) => JSON.parse(row).moves),
    );
  }
  const [native, node] = pairs.sort((a, b) => a[1] / a[0] - b[1] / b[0])[PAIRS >> 1];
  const times = `${node.toFixed(0)} ms in Node, ${native.toFixed(0)} ms native`;
  report(`${asked.length} positions of ${path.basename(file)}, ${times}`, node / native, 2, "times");
}

/** The most that a fresh table fetches for one answer, over the positions of some random games. */
async function measureFetches(page, host, name, plies, most) {
  const local = await open(name === "large.hspack" ? table : name);
  const fetched = [];
  for (let seed = 0; seed < 3; seed++) {
    for (let [ply, position] = [0, ""]; ply <= plies; ply++) {
      const ask = async ([name, position]) => {
        const remote = await (await import("/dist/index.js")).open(name);
        return remote.query(position).finally(() => remote.close());
      };
      assert.deepEqual(await page.evaluate(ask, [name, position]), await local.query(position));
      fetched.push({ ply, ...host.takeTableLog() });
      const move = await local.move(position, { skill: 0.8, seed });
      if (move === null) break;
      position = await local.play(position, move);
    }
  }
  fetched.sort((a, b) => a.bytes - b.bytes);
  const [median, worst] = [fetched[fetched.length >> 1], fetched.at(-1)];
  const size = `${local.game}, ${(local.info.table_bytes / 1e6).toFixed(0)} MB`;
  const over = fetched.filter(({ bytes }) => bytes > most * 1e3).length;
  const usual = `median ${(median.bytes / 1e3).toFixed(0)} kB in ${median.requests} requests; ${over} over the target`;
  report(
    `First answer from ${size}; ${usual}; most of ${fetched.length}, at ply ${worst.ply}`,
    worst.bytes / 1e3,
    most,
    "kB",
  );
}

report("hindsolve.wasm, gzipped", gzipSync(readFileSync(`${DIST}/hindsolve.wasm`)).length / 1e3, 600, "kB");
for (const file of positions) await compareTimes(file);
if (positions.length > 0) process.exit();

const folder = mkdtempSync(path.join(tmpdir(), "hindsolve-bench-"));
symlinkSync(DIST, path.join(folder, "dist"));
if (table) symlinkSync(path.resolve(table), path.join(folder, "large.hspack"));
writeFileSync(path.join(folder, "index.html"), "<!doctype html><title>bench</title>");
const [host, browser] = [await startHost(folder), await launch()];
try {
  const page = await browser.newPage();
  await page.goto(host.url);
  await measureFetches(page, host, "connect:7x6", 12, 300);
  if (table) await measureFetches(page, host, "large.hspack", 36, 200);
} finally {
  await browser.close();
  host.close();
  rmSync(folder, { recursive: true });
}
