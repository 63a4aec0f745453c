#!/usr/bin/env node
// hindsolve-site: the explorer and some tables as static files.

/** @import { Info } from "./index.js" */
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { findBook } from "./books.js";
import { HindsolveError } from "./error.js";
import { NODE } from "./node-platform.js";
import { openOn } from "./table.js";

const USAGE = `Writes the explorer and some tables as static files, for any web host.

Usage: hindsolve-site TABLE... -o FOLDER

  TABLE                a .hspack file from \`hindsolve pack\`, or a book: connect:7x6, connect:7x7, connect:8x6, hex:6x6
  -o, --output FOLDER  a new or empty folder, or an earlier site`;

const PACKAGE = fileURLToPath(new URL(".", import.meta.url));
/** The folder of the package's code in a site, by which a site is known. */
const CODE = "hindsolve";
/** The package's files that a page has no use for. */
const NOT_FOR_A_PAGE = /^(node|index|site\.js|explorer$|books$)/;

/** @typedef {{ file: string, name: string, info: Info }} Checked */

/**
 * Every byte is checked, as a visitor can do nothing about damage.
 * @param {string[]} tables
 */
async function check(tables) {
  /** @type {Checked[]} */
  const checked = [];
  for (const given of tables) {
    const book = existsSync(given) ? undefined : findBook(given);
    const file = book ? fileURLToPath(book) : path.resolve(given);
    const table = await openOn(NODE, file);
    await table.ask("verify");
    const name = String(await table.ask({ name: [path.basename(file), checked.map(({ name }) => name)] }));
    checked.push({ file, name, info: table.info });
    table.close();
  }
  return checked;
}

/**
 * @param {string} site
 * @param {Checked[]} tables
 */
function write(site, tables) {
  /** @param {string} name */
  const placeOf = (name) => path.resolve(site, "tables", `${name}.hspack`);
  for (const { file, name } of tables) {
    if (file === placeOf(name) || !tables.some((other) => other.file === placeOf(name))) continue;
    throw new HindsolveError("bad_request", `${file} would replace ${placeOf(name)}; name that one first`);
  }
  for (const file of readdirSync(PACKAGE).filter((file) => !NOT_FOR_A_PAGE.test(file))) {
    cpSync(path.join(PACKAGE, file), path.join(site, CODE, file));
  }
  cpSync(path.join(PACKAGE, "explorer"), site, { recursive: true });
  writeFileSync(path.join(site, "backend.js"), `export * from "./${CODE}/site-backend.js";\n`);
  const page = path.join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(/ *<a href="openapi.json">.*\n/, ""));
  mkdirSync(path.join(site, "tables"), { recursive: true });
  for (const { file, name } of tables) if (file !== placeOf(name)) copyFileSync(file, placeOf(name));
  const listing = { tables: tables.map(({ name, info }) => ({ name, ...info })) };
  writeFileSync(path.join(site, "tables.json"), `${JSON.stringify(listing)}\n`);

  const unlisted = readdirSync(path.join(site, "tables")).filter((file) => {
    return !tables.some(({ name }) => file === `${name}.hspack`);
  });
  for (const file of unlisted) console.error(`warning: tables/${file} is still in ${site}, but is no longer listed`);
}

function readArguments() {
  const options = /** @type {const} */ ({
    output: { type: "string", short: "o" },
    help: { type: "boolean", short: "h" },
  });
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (cause) {
    throw new HindsolveError("bad_request", `${cause instanceof Error ? cause.message : cause}\n\n${USAGE}`);
  }
}

async function main() {
  const { values, positionals } = readArguments();
  if (values.help) return console.log(USAGE);
  const site = values.output;
  if (!site || positionals.length === 0) throw new HindsolveError("bad_request", `give tables and -o\n\n${USAGE}`);
  // Hidden files, such as .git, are in nobody's way.
  const isEmpty = !existsSync(site) || readdirSync(site).every((file) => file.startsWith("."));
  if (!isEmpty && !existsSync(path.join(site, CODE, "site-backend.js"))) {
    throw new HindsolveError("bad_request", `${site} holds other files; choose another folder with -o`);
  }
  const tables = await check(positionals);
  write(site, tables);
  const names = tables.map(({ name }) => name).join(", ");
  console.log(`Wrote ${names} to ${site}. Put it on a web host: browsers do not run it from a disk.`);
}

await main().catch((/** @type {Error} */ error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = error instanceof HindsolveError && ["bad_request", "unfinished"].includes(error.kind) ? 2 : 1;
});
