// Holds the state, and joins it to the browser: input becomes actions, a wait becomes a request, and the page is drawn.

/** @import { Action, State, Wait } from "./state/state.js" */
import { fetchTables, fetchView } from "./backend.js";
import { find } from "./dom.js";
import { listenToSight } from "./draw/overview.js";
import { drawPage } from "./draw/page.js";
import { listenToControls } from "./input/controls.js";
import { listenToDrags } from "./input/drag.js";
import { listenToKeys } from "./input/keys.js";
import { writeAddress } from "./state/address.js";
import { initial } from "./state/state.js";
import { update } from "./state/update.js";

/** @typedef {(action: Action) => void} Send */

/** After this long the page says that the server is slow, and forgets keys that were typed ahead. */
const LATE_MS = 2000;

let state = initial([]);
let request = new AbortController();
/** The `page` of the state that the address was last written for. */
let pageWritten = 0;

/** @type {Send} */
function send(action) {
  const before = state;
  state = update(before, action);
  if (state.wait?.id !== before.wait?.id) {
    request.abort();
    request = new AbortController();
    if (state.wait) void carryOut(state.wait, request.signal);
  }
  keepAddress(before);
  drawPage(state, before, send);
}

/**
 * @param {Wait} wait
 * @param {AbortSignal} signal
 */
async function carryOut({ id, table, question, delay }, signal) {
  if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
  const timer = setTimeout(() => send({ type: "late", id }), LATE_MS);
  const answer = await fetchView(table, { ...question, seed: Math.floor(Math.random() * 2 ** 32) }, signal);
  clearTimeout(timer);
  send("body" in answer ? { type: "answer", id, view: answer.body } : { type: "fault", id, fault: answer.fault });
}

/** @param {State} before */
function keepAddress(before) {
  if (!state.game || state.holdsAddress) return;
  const address = writeAddress(state.game, state.values, state.view?.has_start ? "" : state.winner, state.level);
  // The address of a link that went wrong is left for the Back button too.
  const isNewPage = state.page !== pageWritten || (before.holdsAddress && before.failure !== null);
  pageWritten = state.page;
  if (address === location.hash) return;
  try {
    history[isNewPage ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Safari refuses very frequent changes. The next move writes the whole address again.
  }
}

const listed = await fetchTables();
if ("body" in listed) {
  state = initial(listed.body.tables);
  listenToControls(send, () => state);
  listenToKeys(send, () => state.wait !== null);
  listenToDrags(send, () => state);
  listenToSight();
  addEventListener("hashchange", () => send({ type: "link", address: location.hash }));
  send({ type: "link", address: location.hash });
} else {
  Object.assign(find("p", "problem"), { textContent: listed.fault.text, hidden: false });
  find("div", "waiting").hidden = true;
}
