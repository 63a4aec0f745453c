#!/usr/bin/env node
// hindsolve-site: the explorer and some tables as static files.

/** @import { Info } from "./index.js" */
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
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
/** The folder of the package's code in a site. An app may have a copy of the package under that name too. */
const CODE = "hindsolve";
/** The file by which a site is known, and its text. */
const [BACKEND, BACKEND_TEXT] = ["backend.js", `export * from "./${CODE}/site-backend.js";`];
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

/** @param {string} site */
function requireRoom(site) {
  if (!existsSync(site)) return;
  if (!statSync(site).isDirectory()) throw new HindsolveError("bad_request", `${site} is no folder`);
  // Hidden files, such as .git, are in nobody's way.
  if (readdirSync(site).every((file) => file.startsWith("."))) return;
  const backend = path.join(site, BACKEND);
  if (existsSync(backend) && readFileSync(backend, "utf8").trim() === BACKEND_TEXT) return;
  throw new HindsolveError("bad_request", `${site} holds other files; choose another folder with -o`);
}

/**
 * All are copied before any is replaced, as one may be the source of another. A link is replaced, not written through.
 * @param {string} folder
 * @param {Checked[]} tables
 */
function copyTables(folder, tables) {
  /** @param {string} name */
  const placeOf = (name) => path.resolve(folder, `${name}.hspack`);
  const arriving = tables.filter(({ file, name }) => file !== placeOf(name));
  mkdirSync(folder, { recursive: true });
  const copies = mkdtempSync(path.join(folder, ".partial-"));
  try {
    for (const { file, name } of arriving) copyFileSync(file, path.join(copies, name));
    for (const { name } of arriving) renameSync(path.join(copies, name), placeOf(name));
  } finally {
    rmSync(copies, { recursive: true });
  }
}

/**
 * @param {string} site
 * @param {Checked[]} tables
 */
function write(site, tables) {
  // It comes first, so that a run that was stopped can be repeated.
  mkdirSync(site, { recursive: true });
  writeFileSync(path.join(site, BACKEND), `${BACKEND_TEXT}\n`);
  copyTables(path.join(site, "tables"), tables);
  for (const file of readdirSync(PACKAGE).filter((file) => !NOT_FOR_A_PAGE.test(file))) {
    cpSync(path.join(PACKAGE, file), path.join(site, CODE, file));
  }
  const explorer = path.join(PACKAGE, "explorer");
  cpSync(explorer, site, { recursive: true, filter: (file) => path.basename(file) !== BACKEND });
  const page = path.join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(/ *<a href="openapi.json">.*\n/, ""));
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
  requireRoom(site);
  const tables = await check(positionals);
  write(site, tables);
  const names = tables.map(({ name }) => name).join(", ");
  console.log(`Wrote ${names} to ${site}. Put it on a web host: browsers do not run it from a disk.`);
}

await main().catch((/** @type {Error} */ error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = error instanceof HindsolveError && ["bad_request", "unfinished"].includes(error.kind) ? 2 : 1;
});
