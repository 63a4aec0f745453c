// What the person can do. Each action asks the server for a view of the game, and the page is drawn from that alone.

/** @import { Cell, View } from "./api.js" */
/** @import { Place } from "./address.js" */
import { readAddress, writeAddress } from "./address.js";
import { fetchTables, fetchView } from "./api.js";
import { drawBoard } from "./board.js";
import { find, steerByArrows } from "./dom.js";
import { drawMoves, drawSliders, drawVerdict } from "./panel.js";
import { drawStrip } from "./strip.js";
import { sides } from "./words.js";

/** The server's limit. A longer game goes on from its present position, without its past. */
const MOVES_IN_A_GAME = 1000;
/** Long enough to see one's own move land before the table answers it. */
const REPLY_DELAY_MS = 350;

const main = find("main", "game");
const tables = find("select", "tables");
const opponent = find("select", "opponent");
const values = find("input", "values");
const position = find("input", "position");
const sliders = /** @type {const} */ ([find("input", "rows"), find("input", "columns")]);

/** @type {Place} */
let place = readAddress();
/** @type {View | undefined} */
let view;
let queue = Promise.resolve();
let waiting = 0;

/**
 * Runs actions one after another, so that each of several quick key presses sees the position left by the last.
 * @param {() => Promise<unknown> | undefined} action
 * @param {HTMLElement} [complaints] Where a failure is told.
 */
function act(action, complaints = find("p", "problem")) {
  waiting += 1;
  main.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      await action();
      for (const id of ["problem", "refusal"]) find("p", id).hidden = true;
    } catch (error) {
      complaints.textContent = error instanceof Error ? error.message : String(error);
      complaints.hidden = false;
      complaints.scrollIntoView({ block: "nearest" });
    }
    waiting -= 1;
    main.ariaBusy = String(waiting > 0);
  });
}

/**
 * Goes to another place. If the server refuses it, the page stays where it was.
 * @param {Partial<Place>} change
 * @param {{ animated?: boolean, isNewPage?: boolean, corner?: Cell }} [how]
 */
async function go(change, { animated = false, isNewPage = false, corner } = {}) {
  const next = { ...place, ...change };
  const seed = Math.floor(Math.random() * 2 ** 32);
  view = await fetchView(next.table, { from: next.from, moves: next.moves, ply: next.ply, seed, corner });
  place = { ...next, from: view.from, moves: view.moves, ply: view.ply };
  writeAddress(place, isNewPage);
  draw(view, animated);
}

/**
 * @param {View} view
 * @param {boolean} animated
 */
function draw(view, animated) {
  /** @param {string} move */
  const play = (move) => act(() => playIfOffered(move));
  main.hidden = false;
  drawVerdict(view, place.values);
  drawBoard({ view, values: place.values, animated, play });
  drawSliders(view.board);
  drawMoves(view, place.values, play);
  drawStrip(view, place.values, (ply) => act(() => go({ ply })));

  const [first, second] = sides(view);
  opponent.replaceChildren(new Option("neither side", ""), new Option(first, "first"), new Option(second, "second"));
  opponent.value = place.opponent;
  values.checked = place.values;
  position.value = view.position;
  document.title = `${view.game} · hindsolve`;
  find("button", "undo").ariaDisabled = String(undonePly() < 0);
  find("button", "redo").ariaDisabled = String(place.ply === place.moves.length);
  find("button", "best").ariaDisabled = String(view.finished);
}

/** @param {number} ply */
function isTablesTurn(ply) {
  return place.opponent === (ply % 2 === 0 ? "first" : "second");
}

/** @param {string} move */
function advance(move) {
  const { moves, ply } = place;
  // The move that was made here before keeps the rest of the game for redoing, unless the table is to answer it.
  if (moves[ply] === move && !place.opponent) return go({ ply: ply + 1 }, { animated: true });
  if (ply === MOVES_IN_A_GAME) return go({ from: view?.position ?? "", moves: [move], ply: 1 }, { animated: true });
  return go({ moves: [...moves.slice(0, ply), move], ply: ply + 1 }, { animated: true });
}

async function letTableReply() {
  if (!view?.best || !isTablesTurn(place.ply)) return;
  await new Promise((resolve) => setTimeout(resolve, REPLY_DELAY_MS));
  await advance(view.best);
}

/** @param {string} move */
async function play(move) {
  await advance(move);
  await letTableReply();
}

/**
 * A click can wait in the queue behind a move that makes it illegal.
 * @param {string | null | undefined} move
 */
function playIfOffered(move) {
  return move && view?.options.some((option) => option.move === move) ? play(move) : undefined;
}

/** Against the table, undo and redo pass over its replies. */
function undonePly() {
  return place.ply - (isTablesTurn(Math.abs(place.ply - 1)) ? 2 : 1);
}

function redonePly() {
  return Math.min(place.ply + (isTablesTurn(place.ply + 1) ? 2 : 1), place.moves.length);
}

/** @param {Partial<Place>} change */
async function begin(change) {
  await go({ from: "", moves: [], ply: 0, ...change }, { isNewPage: true });
  await letTableReply();
}

/** @param {Place} wanted */
async function open(wanted) {
  const table = wanted.table || tables.value;
  try {
    await go({ ...wanted, table });
  } catch (error) {
    // A bad link still gets a board to go on from, if its table has one.
    place = { ...wanted, table: [...tables.options].some(({ value }) => value === table) ? table : tables.value };
    await go({ from: "", moves: [], ply: 0 }).catch(leaveBoard);
    throw error;
  } finally {
    tables.value = place.table;
  }
  if (place.ply === place.moves.length) await letTableReply();
}

function leaveBoard() {
  view = undefined;
  main.hidden = true;
}

const actions = {
  best: () => (view?.best ? play(view.best) : undefined),
  undo: () => (undonePly() < 0 ? undefined : go({ ply: undonePly() })),
  redo: () => (redonePly() > place.ply ? go({ ply: redonePly() }, { animated: true }) : undefined),
  restart: () => begin({}),
};

/** @type {Record<string, (() => Promise<unknown> | undefined) | undefined>} */
const KEYS = {
  " ": actions.best,
  arrowleft: actions.undo,
  u: actions.undo,
  arrowright: actions.redo,
  r: actions.redo,
  home: () => go({ ply: 0 }),
  end: () => go({ ply: place.moves.length }),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !view) return;
  const action = /^\d$/.test(event.key) ? () => playIfOffered(event.key) : KEYS[event.key.toLowerCase()];
  if (!action) return;
  // On both edges of the key, or a space would also press whichever button has the focus.
  event.preventDefault();
  if (event.type === "keydown" && !(event.repeat && waiting > 0)) act(action);
}

/**
 * @param {string} id
 * @param {(text: string) => Promise<unknown>} action
 * @param {HTMLElement} [complaints]
 */
function onSubmit(id, action, complaints) {
  const input = find("input", id);
  find("form", `${id}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    act(() => action(text).then(() => input.blur()), complaints);
  });
}

/**
 * A setting chosen by mouse gives up the focus, so that the next space plays a move and does not reopen it.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {() => void} listener
 */
function onChange(control, listener) {
  let isByMouse = false;
  control.addEventListener("pointerdown", () => (isByMouse = true));
  control.addEventListener("keydown", () => (isByMouse = false));
  control.addEventListener("change", () => {
    listener();
    if (isByMouse || !control.matches(":focus-visible")) control.blur();
  });
}

for (const [id, action] of Object.entries(actions)) find("button", id).addEventListener("click", () => act(action));
for (const id of ["board", "moves", "strip"]) steerByArrows(find("div", id));
addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
addEventListener("hashchange", () => {
  const wanted = readAddress();
  act(() => open(wanted));
});
addEventListener("paste", (event) => {
  const from = event.clipboardData?.getData("text").trim();
  if (from && !(event.target instanceof HTMLInputElement)) act(() => begin({ from }), find("p", "refusal"));
});
position.addEventListener("focus", () => position.select());
onSubmit("position", (from) => begin({ from }), find("p", "refusal"));
onSubmit("move", (move) => play(move).then(() => find("form", "move-form").reset()));
onChange(tables, () => {
  const table = tables.value;
  act(async () => {
    leaveBoard();
    await begin({ table, opponent: "" });
  });
});
onChange(values, () => {
  const shown = values.checked;
  act(() => go({ values: shown }));
});
onChange(opponent, () => {
  const side = /** @type {Place["opponent"]} */ (opponent.value);
  act(() => go({ opponent: side }).then(letTableReply));
});
for (const slider of sliders) {
  onChange(slider, () => {
    /** @type {Cell} */
    const corner = [sliders[0].valueAsNumber, sliders[1].valueAsNumber];
    act(() => go({}, { corner }));
  });
}

act(async () => {
  const listed = await fetchTables();
  tables.append(...listed.map(({ name, error }) => new Option(error ? `${name} (damaged)` : name, name)));
  tables.selectedIndex = Math.max(
    0,
    listed.findIndex(({ error }) => !error),
  );
  await open(place);
});
