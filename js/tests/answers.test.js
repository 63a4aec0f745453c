// In Node, the package says what the command line does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { bookOf, CONNECT, hindsolve, host, inCheckout, inProject, open, pack, PROGRAM, run, write } from "./project.js";

const MOST_PLIES = 12;

/** Plays at random from a position, and holds each answer on the way to the command line's for `file`. */
async function agrees(table, file, position) {
  assert.deepEqual(table.info, hindsolve("info", file));
  const positions = [];
  for (let move; positions.push(position) < MOST_PLIES; position = await table.play(position, move)) {
    move = await table.move(position, { skill: 0.5, seed: 1 });
    if (move === null) break;
  }
  assert.ok(positions.length > 1, file);
  write("positions.jsonl", positions.map((position) => JSON.stringify({ position })).join("\n"));
  const rows = run(PROGRAM, "query", file, "--batch=positions.jsonl", "--format=json").stdout.trim().split("\n");
  const answers = await Promise.all(positions.map((position) => table.query(position)));
  assert.deepEqual(answers.at(-1), hindsolve("query", file, position), file);
  // A batch numbers its rows, keeps the position as typed, and names no side.
  const common = (answer) => ({ ...answer, line: 0, position: "", to_move: "", explanation: "" });
  assert.deepEqual(answers.map(common), rows.map(JSON.parse).map(common), file);
  table.close();
}

/** Gives the address of a server that lasts as long as the test. */
async function serve(t, ...files) {
  const server = spawn(PROGRAM, ["serve", ...files, "--port=0", "--format=json", "--quiet"]);
  t.after(() => server.kill());
  return JSON.parse((await createInterface(server.stdout)[Symbol.asyncIterator]().next()).value).url;
}

test("each book answers by its name, from its stored plies and by its search", async () => {
  for (const [game, position] of [
    ["connect:7x6", "44536"],
    ["hex:6x6", "start"],
  ]) {
    await agrees(await open(game), bookOf(game), position);
  }
  for (const game of ["connect:7x7", "connect:8x6"]) {
    const table = await open(game);
    for (const position of ["4453", "4444443333355555222226661"]) {
      assert.deepEqual(await table.query(position), hindsolve("query", bookOf(game), position));
    }
    table.close();
  }
});

test("a path, a URL and bytes give the same answers, also in a worker", async () => {
  const bytes = readFileSync(CONNECT);
  const inside = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const places = [pathToFileURL(CONNECT), `${host.url}connect.hspack`, new URL("connect.hspack", host.url)];
  for (const place of [CONNECT, ...places, inside, new Uint8Array(bytes).buffer]) {
    const table = await open(place);
    assert.deepEqual(await table.query("33", { timeLimit: 1e6 }), hindsolve("query", CONNECT, "33"));
    await agrees(table, CONNECT, "start");
  }
});

test("packs of every game, of a game file and of earlier releases answer, with the server's views", async (t) => {
  write("flips.yaml", "{start: xo.o., moves: [{do: xo. -> xxx}], stuck: pass, points: pieces}");
  const games = ["flips.yaml", "tictactoe", "mnk:4x3,k=3", "takeaway:21,take=1-3", "othello:4x3", "connect:13x1,k=3"];
  // WebAssembly's addresses have 32 bits, and this has more positions than that.
  games.push("chomp:3x3000");
  const [golden, released] = ["crates/engine/tests/golden/", "crates/hindsolve/tests/released/packs/"].map(inCheckout);
  const packGolden = (name) => hindsolve("pack", golden + name, "-o", inProject(`${name}pack`)).table;
  const files = [
    ...games.map((game, number) => pack(`game-${number}`, game)),
    ...readdirSync(golden).map((name) => (name.endsWith(".hs") ? packGolden(name) : golden + name)),
    ...readdirSync(released).flatMap((name) => (name.endsWith(".hspack") ? released + name : [])),
  ];
  const url = await serve(t, ...files);
  const { tables } = await (await fetch(`${url}tables`)).json();
  for (const [at, file] of files.entries()) {
    const table = await open(file);
    for (let view = { from: "", moves: [], seed: 3, skill: 0.5 }; view.moves.length < 3;) {
      const asked = { method: "POST", body: JSON.stringify(view) };
      const served = await (await fetch(`${url}tables/${tables[at].name}/view`, asked)).json();
      assert.deepEqual(await table.ask({ view }), served, file);
      view = { ...view, from: served.from, moves: [...view.moves, served.reply ?? "over"] };
    }
    const start = { chess: "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1", checkers: "B:WK32:B11" }[table.game.split(":")[0]];
    await agrees(table, file, start ?? "start");
  }
});

test("a skill and a seed give the server's move", async (t) => {
  const url = await serve(t, CONNECT);
  const [table, seen] = [await open(CONNECT), new Set()];
  for (const skill of [0, 0.7, 1]) {
    for (const seed of [0, 1, 2, 3, 4, 5, 6, 2 ** 53 - 1, 2n ** 64n - 1n]) {
      const { move } = await (await fetch(`${url}tables/connect/move?position=3&skill=${skill}&seed=${seed}`)).json();
      assert.equal(await table.move("3", { skill, seed }), move);
      seen.add(move);
    }
  }
  assert.ok(seen.size > 2);
  assert.equal(await table.move("1212121"), null);
});

test("the types take the real answers, and refuse a misuse", async () => {
  const tables = await Promise.all(
    [CONNECT, inCheckout("crates/hindsolve/tests/released/packs/kalah.hspack")].map((file) => open(file)),
  );
  const json = JSON.stringify;
  write(
    "typed.ts",
    `import { open, HindsolveError, type Answer, type Info } from "hindsolve";
    export const answers: Answer[] = ${json(await Promise.all(tables.map((table) => table.query())))};
    export const infos: Info[] = ${json(tables.map((table) => table.info))};
    const table = await open("connect:7x6").catch((error: HindsolveError) => Promise.reject(error.kind));
    export const move: string | null = await table.move("4453", { skill: 0.7, seed: 1 });
    // @ts-expect-error
    await table.query(4453);`,
  );
  const checked = run(
    inCheckout("js/node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "typed.ts",
  );
  assert.deepEqual([checked.stdout, checked.status], ["", 0]);
});

test("the manual's example runs, and a table that is left open does not keep Node running", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(inCheckout("docs/javascript.md"), "utf8"));
  const left = 'console.log((await (await open("connect:7x6")).query(next, { timeLimit: 1e6 })).game);';
  assert.equal(run("node", "--input-type=module", "-e", example + left).stdout, "connect:7x6\n");
});
