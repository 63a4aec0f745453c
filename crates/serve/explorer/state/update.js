// From a state and an action to the next state.

/** @import { Action, State } from "./state.js" */
import { answered, failed } from "./answers.js";
import { lineOf, neighbour, whoMoves } from "./game.js";
import { chooseOpponent, newGame, openLink, openTable, paste, previousGame, restart } from "./opening.js";
import { deleteLine, play, promoteLine, reply, restoreLine, showMistake, step, touch } from "./playing.js";
import { edit, isWhole } from "./setup.js";
import { ask, isPaused } from "./state.js";

const MOVES = new Set(["move", "touch", "best", "resume"]);
const STEPS = new Set([
  "undo",
  "redo",
  "first",
  "last",
  "step",
  "mistake",
  "pan",
  "promote line",
  "delete line",
  "restore line",
]);

/**
 * @param {State} state
 * @param {Action} action
 * @returns {State}
 */
export function update(state, action) {
  let next = admit(state, action);
  while (!next.wait && next.ahead[0]) next = apply({ ...next, ahead: next.ahead.slice(1) }, next.ahead[0]);
  const isOwed = next.game && !next.wait && !next.setup && next.isLive && whoMoves(next.game) === "table";
  return isOwed ? reply(next) : next;
}

/**
 * A move is for the position that was seen, so during a wait it is dropped, unless it is typed ahead with nobody to
 * answer it. A step waits its turn. Once the server is late nothing is saved up, and a step takes the request's place.
 * @param {State} state
 * @param {Action} action
 * @returns {State}
 */
function admit(state, action) {
  const [isMove, isStep] = [MOVES.has(action.type), STEPS.has(action.type)];
  if (state.setup && (isMove || isStep)) return state;
  if (!state.wait || !(isMove || isStep)) return apply(state, action);
  if (state.wait.isLate) return isStep ? apply(state, action) : state;
  const isTyped = "by" in action && action.by === "key" && !state.game?.opponent;
  const isOfThisGame = state.wait.purpose.kind === "move" || state.wait.purpose.kind === "step";
  const waits = isStep ? isOfThisGame || state.wait.purpose.kind === "reply" : isTyped && isOfThisGame;
  return waits ? { ...state, ahead: [...state.ahead, action] } : state;
}

/**
 * @param {State} state
 * @param {Action} action
 * @returns {State}
 */
function apply(state, action) {
  const { game, view, wait } = state;
  switch (action.type) {
    case "answer":
      return wait?.id === action.id ? answered({ ...state, wait: null }, wait, action.view) : state;
    case "fault":
      return wait?.id === action.id ? failed({ ...state, wait: null, ahead: [] }, wait, action.fault) : state;
    case "late":
      return wait?.id === action.id ? { ...state, wait: { ...wait, isLate: true }, ahead: [] } : state;
    case "retry":
      return state.failure?.retry && !wait ? ask(state, state.failure.retry) : state;
    case "link":
      return openLink(state, action.address);
    case "table":
      return openTable(state, action.table);
    case "paste":
      return paste(state, action.text);
    case "draft":
      return { ...state, draft: action.text };
    case "winner":
      return { ...state, winner: action.winner };
    case "level":
      return askAgain({ ...state, level: action.level });
    case "values":
      return action.values ? { ...state, values: true, toReview: null } : hideValues(state);
  }
  if (!game || !view) return state;
  switch (action.type) {
    case "move": {
      const isOffered = action.by === "name" || view.options.some(({ move }) => move === action.move);
      return isOffered ? play(state, action.move, action.by === "name" ? "move" : "page") : state;
    }
    case "touch":
      return touch(state, action.cell);
    case "best":
      if (isPaused(state)) return { ...state, isLive: true };
      return view.best === null ? state : play(state, view.best);
    case "resume":
      return isPaused(state) ? { ...state, isLive: true } : state;
    case "let go":
      return state.setup ? edit(state, game, view, { type: "cancel" }) : { ...state, path: [], choices: [] };
    case "undo":
    case "redo": {
      const ply = neighbour(game, action.type === "undo" ? -1 : 1);
      return ply === undefined ? state : step(state, { ...game, ply });
    }
    case "first":
      return step(state, { ...game, ply: 0 });
    case "last":
      return step(state, { ...game, ply: lineOf(game).moves.length });
    case "step":
      return step(state, { ...game, line: action.line, ply: action.ply });
    case "mistake":
      return showMistake(state, game, action.line, action.ply);
    case "pan":
      return step(state, game, { corner: action.corner, better: state.better });
    case "promote line":
      return promoteLine(state, game);
    case "delete line":
      return deleteLine(state, game);
    case "restore line":
      return restoreLine(state, game);
    case "review":
      return { ...state, toReview: lineOf(game).moves };
    case "new game":
      return newGame(state, game);
    case "restart":
    case "swap sides":
      return restart(state, game, action.type === "swap sides");
    case "previous game":
      return previousGame(state);
    case "opponent":
      return chooseOpponent(state, game, view, action.opponent);
    case "turn":
      return { ...state, game: { ...game, turned: !game.turned } };
    default:
      return edit(state, game, view, action);
  }
}

/**
 * A board that is sent in part is centred on the best move, so the one on view or on its way is asked for again.
 * @param {State} state
 * @returns {State}
 */
function hideValues(state) {
  const { view, wait } = state;
  const next = { ...state, values: false, toReview: null, better: [] };
  const isCentred = wait ? !wait.question.hidden : view?.board && !isWhole(view.board);
  return isCentred ? askAgain(next) : next;
}

/**
 * Asks for the view that is on its way, or else the one on show, under settings that have changed.
 * @param {State} state
 */
function askAgain(state) {
  const { game, wait, better } = state;
  if (wait) return ask(state, wait, wait.delay);
  return game ? step(state, game, { better }) : state;
}
