// What the server's answer, or the want of one, does to the state. A game changes only here.

/** @import { Fault, View } from "../api.js" */
/** @import { Game, Line } from "./game.js" */
/** @import { State, Wait } from "./state.js" */
import { contains, isOver, lineOf, NO_MOVES, OTHER, promoted, withLine, withLineChecked } from "./game.js";
import { needsTurning, standIn } from "./opening.js";
import { reply, step } from "./playing.js";

const MOST_KEPT = 100;

/**
 * @param {State} state
 * @param {Wait} wait
 * @param {View} view
 * @returns {State}
 */
export function answered(state, wait, view) {
  const { purpose, spot } = wait;
  const base = "game" in purpose ? purpose.game : state.game;
  const known = (base ? lineOf(base) : NO_MOVES).history.slice(0, wait.question.known ?? 0);
  /** @type {Line} */
  const line = { moves: view.moves, history: [...known, ...view.history] };
  const notice = view.refused ?? (purpose.kind === "link" ? purpose.notice : null);
  const failure = notice === null ? null : { text: notice, spot, retry: null };
  const isAtEnd = view.ply === view.moves.length;
  const next = { ...state, view, failure, path: [], choices: [], better: [], isMoveFresh: false, holdsAddress: false };

  switch (purpose.kind) {
    case "move":
    case "reply": {
      if (!state.game) return state;
      // The move itself was refused.
      if (view.ply <= state.game.ply) return { ...state, failure, ahead: [], isLive: purpose.kind === "move" };
      const isSame = (/** @type {Line} */ old) => old.moves === wait.question.moves;
      const at = state.game.lines.findIndex(isSame);
      const played = at < 0 ? withLine(state.game, line) : withLineChecked({ ...state.game, line: at }, line);
      // Against the table, the game is the one that is being played, until one has been played to its end.
      const main = played.lines[0] ?? NO_MOVES;
      const isAbandoned = played.opponent && purpose.kind === "move" && main.history.length > 0 && !isOver(main);
      const game = isAbandoned ? promoted(played) : played;
      // The table's move is no reason to take away the complaint about a pasted position.
      const wasRefused = state.failure?.spot === "position";
      const box = !wasRefused ? {} : purpose.kind === "reply" ? { failure: state.failure } : { draft: null };
      return whole({ ...next, ...box, game: { ...game, ply: view.ply }, isLive: true, isMoveFresh: true });
    }
    case "step": {
      if (!state.game) return state;
      const { opponent, turned } = state.game;
      const game = { ...withLineChecked(purpose.game, line), ply: view.ply, opponent, turned };
      const isMoveFresh = game.line === state.game.line && game.ply > state.game.ply;
      return whole({ ...next, game, better: purpose.better, isLive: isAtEnd, isMoveFresh });
    }
    case "link":
    case "return": {
      const game = { ...withLineChecked(purpose.game, line), from: view.from, ply: view.ply };
      const page = state.page + Number(purpose.kind === "return");
      const isTroubled = failure !== null;
      const values = state.values || (purpose.kind === "link" && purpose.showsValues === true);
      const opened = { ...next, page, values, holdsAddress: isTroubled, isLive: isAtEnd && !isTroubled };
      return whole(replace(opened, game, purpose.kind === "return" ? purpose.game : null));
    }
    case "begin": {
      if (failure) return { ...state, failure };
      const old = state.game?.table === wait.table ? state.game : null;
      const isOtherFirst = view.sides[0] !== state.view?.sides[0];
      const sameSide = old ? (isOtherFirst ? OTHER[old.opponent] : old.opponent) : "";
      const opponent = purpose.opponent === "same side" ? sameSide : purpose.opponent;
      const turned = purpose.isTurning && opponent ? needsTurning(view, opponent) : (old?.turned ?? false);
      const game = { table: wait.table, from: view.from, lines: [line], line: 0, ply: view.ply, opponent, turned };
      const draft = state.draft?.trim() === wait.question.from ? null : state.draft;
      return replace({ ...next, draft, page: state.page + 1, isLive: true }, game, null);
    }
  }
}

/**
 * An answer may lead into a line that came from a link, and that has yet to be looked up.
 * @param {State} state
 */
function whole(state) {
  const { game } = state;
  return game && lineOf(game).history.length <= lineOf(game).moves.length ? step(state, game) : state;
}

/**
 * Puts another game on the board, and keeps the old one. Going back again and again comes round to it.
 * @param {State} state
 * @param {Game} game
 * @param {Game | null} returned The kept game that this is.
 * @returns {State}
 */
function replace(state, game, returned) {
  const old = state.game;
  let kept = state.kept.filter((each) => each !== returned);
  if (old) {
    kept = kept.filter((each) => !contains(old, each));
    kept = returned?.table === old.table ? [old, ...kept] : [...kept, old].slice(-MOST_KEPT);
  }
  const draft = old?.table === game.table || !old ? state.draft : null;
  return { ...state, game, kept, draft, deleted: [], setup: null, toReview: null };
}

/**
 * @param {State} state
 * @param {Wait} wait
 * @param {Fault} fault
 * @returns {State}
 */
export function failed(state, wait, { text, isPassing, kind }) {
  const { purpose } = wait;
  if (wait.delay > 0) {
    const told = { ...state, failure: { text, spot: wait.spot, retry: null } };
    return isPassing ? reply(told, true) : { ...told, isLive: false };
  }
  const wouldFailAgain = !isPassing || (kind === "time_limit" && !state.game);
  if (purpose.kind === "link" && purpose.notice === null && wouldFailAgain) return standIn(state, purpose.game, text);
  // A move is not offered again: the board is there to make it on.
  const retry = isPassing && (!state.game || purpose.kind === "link") ? wait : null;
  return { ...state, failure: { text, spot: wait.spot, retry }, path: [], choices: [] };
}
