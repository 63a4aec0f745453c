// hindsolve-site, and the explorer that it writes.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { checkMarks, choose, field, moves, settled, text } from "../../crates/serve/browser-tests/page.js";
import { LEVELS } from "../../crates/serve/explorer/state/levels.js";
import { MANNERS } from "./host.js";
import {
  bookOf,
  CONNECT,
  hindsolve,
  host,
  inProject,
  LONG_SEARCH,
  open,
  pack,
  run,
  SHALLOW,
  visit,
  write,
} from "./project.js";

const SITE = "my games/v1";
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const makeSite = (...words) => run("npx", "--offline", "hindsolve-site", ...words);

const made = makeSite("connect:7x6", SHALLOW, bookOf("hex:6x6"), CONNECT, "-o", SITE);
assert.equal(made.status, 0, made.stderr);

test("the site shows the command line's values, and asks for nothing that it lacks", () =>
  visit(`${SITE}/#table=connect:7x6&position=4453`, async (page) => {
    await settled(page);
    await checkMarks(page, hindsolve("query", bookOf("connect:7x6"), "4453"));
    assert.equal(await text(page, "#tables :checked"), "Connect Four 7x6");
    assert.equal(await page.locator("a[href]").count(), 0);
    const astray = host.log.filter(({ name }) => !name.startsWith(`/${SITE}/`) || !existsSync(inProject(name)));
    assert.deepEqual([astray, host.takeTableLog().names], [[], ["connect-7x6.hspack"]]);
  }));

for (const game of ["connect:7x6", "hex:6x6"]) {
  test(`on a phone, ${game} is played to its end at each level, with that level's moves`, async () => {
    const table = await open(game);
    const playAt = (level) =>
      visit(
        `${SITE}/#table=${game}`,
        async (page) => {
          // Each request's seed is then 2^31.
          await page.evaluate(() => (Math.random = () => 0.5));
          await settled(page);
          await choose(page, "#level", level);
          let position = await choose(page, "#opponent", "second");
          while (!(await table.query(position)).finished) {
            const before = (await moves(page)).length;
            const mine = (await table.query(position)).moves.at(-1).move;
            await page.tap(`#board [data-move="${mine}"]`);
            const theirs = await table.play(position, mine);
            position = await settled(page);
            const { best_move } = await table.query(theirs);
            const expected =
              level === "perfect" ? best_move : await table.move(theirs, { skill: LEVELS[level], seed: 2 ** 31 });
            assert.deepEqual((await moves(page)).slice(before), expected ? [mine, expected] : [mine]);
          }
          assert.match(await text(page, "#verdict"), /has won|drawn/);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
          await page.reload();
          assert.equal(await settled(page), position);
          assert.deepEqual(
            [await page.inputValue("#level"), await field(page, "level")],
            [level, level === "perfect" ? null : level],
          );
        },
        PHONE,
      );
    await Promise.all(Object.keys(LEVELS).map(playAt));
    table.close();
  });
}

test("the site works from a host with no ranges, and tells of a damaged or missing table", async () => {
  const [address, file] = [`${SITE}/#table=connect&position=33`, `${SITE}/tables/connect.hspack`];
  host.manner = MANNERS["ignores ranges"];
  await visit(address, (page) => settled(page).then(() => checkMarks(page, hindsolve("query", CONNECT, "33"))));
  const tells = (cause) =>
    visit(address, async (page) => {
      await page.waitForSelector('main[aria-busy="false"]', { state: "attached" });
      assert.match(await text(page, "#problem"), cause);
      assert.equal(await page.locator(".win, .draw, .loss").count(), 0);
      await page.selectOption("#tables", "hex-6x6");
      await page.waitForSelector("#board .mark");
    });
  write(file, readFileSync(CONNECT).subarray(0, -1));
  await tells(/connect.hspack is damaged/);
  rmSync(inProject(file));
  await tells(/connect.hspack does not exist/);
});

test("a link whose search takes too long leaves a board to play on", () =>
  visit(`${SITE}/#table=shallow`, async (page) => {
    await page.clock.install();
    await page.goto(`${page.url()}&position=${LONG_SEARCH}`);
    await page.reload();
    while (!(await page.isVisible("#problem"))) await page.clock.fastForward("01:00");
    assert.match(await text(page, "#problem"), /time limit/);
    await page.waitForSelector("#board .mark");
  }));

test("a site is made only of sound tables, and replaces only a site", () => {
  const sound = readFileSync(CONNECT);
  write("bad.hspack", sound.with(sound.length >> 1, ~sound[sound.length >> 1]));
  mkdirSync(inProject("mine"));
  write("mine/index.html", "mine");
  // An app with no bundler serves a copy of the package.
  cpSync(inProject("node_modules/hindsolve/dist"), inProject("mine/hindsolve"), { recursive: true });
  for (const [words, status, cause] of [
    [["bad.hspack", "-o", "new"], 1, /bad.hspack is damaged/],
    [["none.hspack", "-o", "new"], 2, /does not exist/],
    [["connect.hs", "-o", "new"], 2, /hindsolve pack/],
    [[CONNECT, "-o", "mine"], 2, /holds other files/],
    [[CONNECT, "-o", "mine/index.html"], 2, /is no folder/],
    [[CONNECT], 2, /Usage/],
  ]) {
    const refused = run(inProject("node_modules/.bin/hindsolve-site"), ...words);
    assert.deepEqual([refused.status, existsSync(inProject("new"))], [status, false]);
    assert.match(refused.stderr, cause);
  }
  assert.deepEqual(readdirSync(inProject("mine")), ["hindsolve", "index.html"]);

  const nim = pack("a nim#1", "nim:3+4");
  assert.equal(makeSite(nim, nim, CONNECT, "-o", "again").status, 0);
  assert.match(makeSite("again/tables/connect.hspack", nim, "-o", "again").stderr, /a-nim-1-2.hspack is still/);
  const { tables } = JSON.parse(readFileSync(inProject("again/tables.json")));
  assert.deepEqual(
    tables.map(({ name }) => name),
    ["connect", "a-nim-1"],
  );
  assert.deepEqual(readFileSync(inProject("again/tables/connect.hspack")), sound);
});

test("a site that is made again loses no table, whatever links lead to them", () => {
  const bytesOf = (name) => readFileSync(inProject(name));
  const [first, second] = [readFileSync(CONNECT), readFileSync(SHALLOW)];
  mkdirSync(inProject("second"));
  write("t.hspack", first);
  write("second/t.hspack", second);
  assert.equal(makeSite("t.hspack", "-o", "linked").status, 0);
  symlinkSync(inProject("linked"), inProject("alias"));
  assert.equal(makeSite("second/t.hspack", "alias/tables/t.hspack", "-o", "linked").status, 0);
  assert.deepEqual(readdirSync(inProject("linked/tables")), ["t-2.hspack", "t.hspack"]);
  assert.ok(bytesOf("linked/tables/t.hspack").equals(second) && bytesOf("linked/tables/t-2.hspack").equals(first));

  rmSync(inProject("linked/tables/t.hspack"));
  symlinkSync(inProject("t.hspack"), inProject("linked/tables/t.hspack"));
  assert.equal(makeSite("second/t.hspack", "-o", "linked").status, 0);
  assert.ok(bytesOf("linked/tables/t.hspack").equals(second) && bytesOf("t.hspack").equals(first));
});
