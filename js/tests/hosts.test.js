// Tables at a URL, in Node and in a page, from hosts of every manner.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { MANNERS, startHost } from "./host.js";
import { CONNECT, folder, hindsolve, host, inProject, open, pack, visit, write } from "./project.js";

const SOUND = readFileSync(CONNECT);
const POSITION = "332415";
const RIGHT = hindsolve("query", CONNECT, POSITION);
const HEEDS = MANNERS["serves ranges"];
write("blank.html", "<!doctype html><title>blank</title>");

/** A test in both places. `steps` gets a client whose calls give the answer, or the error as `kind: message`. */
function everywhere(name, steps) {
  const told = ({ kind, message }) => `${kind}: ${message}`;
  test(`${name}, in Node`, async () => {
    let table;
    await steps({
      open: (url) => open(url).then((opened) => (table?.close(), (table = opened).game), told),
      query: (limits) => table.query(POSITION, limits).catch(told),
    });
    table?.close();
  });
  test(`${name}, in a page`, () =>
    visit("blank.html", async (page) => {
      await page.evaluate(
        `globalThis.told = ${told}; import("/node_modules/hindsolve/dist/index.js").then((it) => void (globalThis.api = it))`,
      );
      const opening = (url) => globalThis.api.open(url).then((it) => (globalThis.table = it).game, globalThis.told);
      const asking = (given) => globalThis.table.query(...given).catch(globalThis.told);
      await steps({
        open: (url) => page.evaluate(opening, url),
        query: (limits = {}) => page.evaluate(asking, [POSITION, limits]),
      });
    }));
}

everywhere("hosts that ignore or compress ranges give right answers", async (client) => {
  for (const [name, manner] of Object.entries(MANNERS)) {
    host.manner = manner;
    assert.equal(await client.open(`${host.url}connect.hspack`), "connect:5x4", name);
    assert.deepEqual(await client.query(), RIGHT, name);
    const { bytes } = host.takeTableLog();
    // The host also counts the two compressed replies that Chromium drops at their headers.
    const most = { "serves ranges": 0.25, "compresses the whole file": 3 }[name] ?? 1.1;
    assert.ok(bytes < SOUND.length * most, `${name}: ${bytes} of ${SOUND.length} bytes`);
  }
  host.manner = HEEDS;
  await client.open(`${host.url}connect.hspack`);
  host.manner = MANNERS["ignores ranges"];
  assert.deepEqual(await client.query(), RIGHT);
});

everywhere("another origin's table is read by ranges, though it hides their headers", async (client) => {
  const other = await startHost(folder);
  await client.open(`${other.url}connect.hspack`);
  const answer = await client.query();
  other.close();
  assert.deepEqual(answer, RIGHT);
  assert.ok(other.takeTableLog().bytes < SOUND.length / 4);
  assert.match(await client.open(`${other.url}connect.hspack`), /^io: cannot fetch .*connect.hspack/);
});

everywhere("a file that is missing, cut or changed gives an error", async (client) => {
  const [url, another] = [
    `${host.url}moving.hspack`,
    readFileSync(pack("another", "connect:5x4,misere", "--distance")),
  ];
  assert.match(await client.open(`${host.url}none.hspack?token=secret`), /^bad_request: .*none.hspack does not exist/);
  const signedIn = await client.open(`${url.replace("//", "//me:secret@")}?token=secret`);
  assert.match(signedIn, /^bad_request: (?!.*secret).*password/);
  write("moving.hspack", "");
  assert.match(await client.open(url), /^bad_request: .*packed table/);
  for (const length of [1000, SOUND.length - 1]) {
    write("moving.hspack", SOUND.subarray(0, length));
    assert.match(await client.open(url), /^damaged/);
  }
  const sameSize = Buffer.concat([another, SOUND], SOUND.length);
  for (const later of [another, sameSize, SOUND.subarray(0, 5000), null]) {
    write("moving.hspack", SOUND);
    await client.open(url);
    if (later) write("moving.hspack", later);
    else rmSync(inProject("moving.hspack"));
    assert.match(await client.query(), /^damaged: .*moving.hspack/);
    write("moving.hspack", SOUND);
    assert.deepEqual(await client.query(), RIGHT);
  }
});

everywhere("a host that fails, hangs or sends the wrong bytes gives an error, until it recovers", async (client) => {
  for (const [manner, expected, limits] of [
    [() => [503, {}, ""], /^io: .*status 503/],
    [() => undefined, /^time_limit/, { timeLimit: 200 }],
    [(file, size, [start, end]) => HEEDS(file, size, [start, end - 1]), /^io: .*bytes/],
    [(file, size, [start, end]) => HEEDS(file, size, [start - 1, end - 1]), /^damaged/],
    [() => [200, {}, "<!doctype html>Sign in"], /^damaged: .*has changed/],
  ]) {
    await client.open(`${host.url}connect.hspack`);
    host.manner = manner;
    assert.match(await client.query(limits), expected);
    host.manner = HEEDS;
    assert.deepEqual(await client.query(), RIGHT);
  }
});
