// Bad input, damaged files and limits, in Node.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { CONNECT, folder, hindsolve, inProject, LONG_SEARCH, open, refuses, SHALLOW, write } from "./project.js";

const SOUND = readFileSync(CONNECT);

test("a bad position is refused in the command line's words", async () => {
  const table = await open(CONNECT);
  for (const position of ["11111", "9", "12121212", "ö\u{1F600}"]) {
    const { error, kind } = hindsolve("query", CONNECT, position);
    await assert.rejects(table.query(position), { message: error, kind });
  }
  await refuses(table.play("1111", "1"), "bad_position");
  await refuses(table.query(33), "bad_position", /a string, not number/);
});

test("bad arguments are named", async () => {
  const table = await open(CONNECT);
  const bad = [{ skill: 70 }, { skill: NaN }, { skill: "1" }, { seed: -1 }, { seed: 0.5 }, { seed: 2n ** 64n }];
  for (const options of [...bad, { timeLimit: -1 }, { signal: {} }, { skil: 0 }]) {
    await refuses(table.move("", options), "bad_request", RegExp(Object.keys(options)[0]));
  }
  await refuses(table.move("", 0.7), "bad_request", /options/);
  await refuses(open("connect:6x5"), "unfinished", /no book of connect:6x5.*hindsolve pack/);
  await refuses(open(folder), "bad_request", /hindsolve pack/);
  for (const nothing of [undefined, "", 7, "http://"]) await refuses(open(nothing), "bad_request");
});

test("a file that is missing, cut or no table does not open", async () => {
  await refuses(open(inProject("none.hspack")), "bad_request", /none.hspack does not exist/);
  for (const bytes of [new Uint8Array(), Buffer.from("<!doctype html>")]) {
    await refuses(open(bytes), "bad_request", /packed table/);
  }
  for (const length of [8, 40, 300, SOUND.length >> 1, SOUND.length - 1]) {
    await refuses(open(SOUND.subarray(0, length)), "damaged");
  }
});

test("a changed byte gives the right answer or an error", async () => {
  const game = ["", "3", "33", "332", "3324", "33241", "332415", "3324151", "33241515", "332415152"];
  const answers = (table) => Promise.all(game.map((position) => table.query(position)));
  const right = await answers(await open(SOUND));
  let refusals = 0;
  for (let at = 8; at < SOUND.length; at = Math.ceil(at * 1.2)) {
    const opened = open(SOUND.with(at, SOUND[at] ^ 16));
    const given = await opened.then(answers).catch(({ kind }) => kind);
    if (given === "damaged") refusals += 1;
    else assert.deepEqual(given, right, `byte ${at}`);
  }
  assert.ok(refusals > 20, `${refusals} refusals`);
});

test("bytes may be reused or transferred once they are given", async () => {
  const [reused, transferred] = [new Uint8Array(SOUND), new Uint8Array(SOUND).buffer];
  const tables = [open(reused), open(transferred)];
  reused.fill(0);
  structuredClone(transferred, { transfer: [transferred] });
  for (const table of await Promise.all(tables)) {
    assert.deepEqual(await table.query("3324"), hindsolve("query", CONNECT, "3324"));
  }
});

test("a file that is cut or deleted while it is open gives an error, until it is back", async () => {
  for (const limits of [{}, { timeLimit: 1e6 }]) {
    write("going.hspack", SOUND);
    const table = await open(inProject("going.hspack"));
    write("going.hspack", SOUND.subarray(0, 5000));
    await refuses(table.query("3324", limits), "damaged", /has changed/);
    rmSync(inProject("going.hspack"));
    await refuses(table.query("3324", limits), "damaged", /going.hspack/);
    write("going.hspack", SOUND);
    assert.deepEqual(await table.query("3324", limits), hindsolve("query", CONNECT, "3324"));
    table.close();
  }
});

test("a time limit, a signal and close end a search, and spare the calls behind it", async () => {
  const table = await open(SHALLOW);
  const start = await table.query();
  const stopping = new AbortController();
  await refuses(table.query(LONG_SEARCH, { timeLimit: 300 }), "time_limit");
  await refuses(table.move(LONG_SEARCH, { signal: AbortSignal.timeout(100) }), "time_limit");
  const [stopped, behind] = [
    table.query(LONG_SEARCH, { signal: stopping.signal }),
    table.query("", { timeLimit: 1e6 }),
  ];
  setTimeout(() => stopping.abort(), 300);
  await refuses(stopped, "interrupted");
  assert.deepEqual(await behind, start);
  await refuses(table.query("", { signal: stopping.signal }), "interrupted");
  await refuses(open(SHALLOW, { signal: stopping.signal }), "interrupted");

  setTimeout(() => table.close(), 100);
  await refuses(table.query(LONG_SEARCH, { timeLimit: Infinity }), "interrupted", /closed/);
  await refuses(table.query(), "bad_request", /closed/);
});
