// The types of what backend.js is asked and answers. Every rule of every game is on that side.

/** @typedef {"win" | "draw" | "loss"} Value */
/** @typedef {{ plies_to_end: number | null, plies_to_zeroing?: number | null }} Distance */
/** @typedef {Distance & { value: Value, margin?: number | null }} Verdict */
/** @typedef {[row: number, column: number]} Cell */
/** @typedef {{ from: Cell | null, via?: Cell[], to: Cell }} Route */
/** @typedef {{ name: string, game?: string, error?: string }} Listing */

/**
 * A legal move, with its verdict for whoever makes it.
 * @typedef {object} OptionFields
 * @property {string} move
 * @property {Route | null} route
 * @property {number | null} [score]
 * @property {boolean} [keeps_turn]
 * @property {string} [piece] What it leaves on its last cell, where only that tells it from another move.
 * @property {boolean} [by_rank] Whether, of very many moves, it was sent only for being among the best.
 * @typedef {Verdict & OptionFields} Option
 */

/**
 * A move that gave something away: what its player had, what was left, and the moves that kept it.
 * @typedef {{ before: Verdict, after: Verdict, best: string[] }} Mistake
 */

/**
 * One position of a line, with its verdict for the side to move.
 * @typedef {object} MomentFields
 * @property {0 | 1} seat Who is to move: 0 is whoever moved first in this game.
 * @property {string | null} to_move That side's name.
 * @property {boolean} finished
 * @property {boolean} dead Whether moves are left, but none can lead to a win.
 * @property {Route | null} route Of the move that led here.
 * @property {number} occurrence How often the position has come up so far.
 * @property {Mistake | null} [mistake] In the move that led here.
 * @property {{ plies: number, best: string[] }} [slip] That move kept the value, but slowed a win or hastened a loss.
 * @typedef {Verdict & MomentFields} Moment
 */

/**
 * The part of a board that was sent: `rows` begins at `corner` of a board of `size`.
 * @typedef {object} Board
 * @property {"discs" | "marks" | "chocolate" | "heaps" | "chess" | "checkers" | "pits" | "dots" | "letters"
 *   | "squares" | "hexagons"} style
 * @property {string[]} rows
 * @property {string[] | null} previous The same part, before the last move.
 * @property {[Cell, number][]} numbers The cells that hold a number, such as the seeds in a hole.
 * @property {string[]} row_labels
 * @property {string[]} column_labels
 * @property {Cell} corner
 * @property {Cell} size
 * @property {string[]} sides A game file's sides, the first one first. A puzzle has one, and other games none.
 * @property {[string, string]} pieces Their letters.
 * @property {{ cells: Cell[], owner: number | null }[]} edges Those to be joined, by one side or else by either.
 * @property {Cell[]} marked The cells that the rules name.
 */

/**
 * One moment of a game: the position after `ply` of its `moves`.
 * @typedef {object} View
 * @property {string} game
 * @property {string | null} rules
 * @property {string} pieces The letters that a position can be set up from.
 * @property {boolean} has_start
 * @property {[string | null, string | null]} sides The seats' names, as far as the positions tell.
 * @property {string} from
 * @property {string[]} moves Those asked for, as the game writes them, up to any that is not legal.
 * @property {string | null} refused Why the moves stop short.
 * @property {number} ply
 * @property {Moment[]} history The first position and the one after each move, without those already known.
 * @property {string} position
 * @property {{ text: string, cells: Cell[] } | null} remark Such as a check, or the line that ended the game.
 * @property {string | null} strategy
 * @property {string | null} explanation
 * @property {Option[]} options The legal moves, best first. Of very many, only some.
 * @property {Record<Value, number>} counts
 * @property {string | null} best
 * @property {string | null} reply The move that the table would make, at the skill that was asked for.
 * @property {Route | null} last
 * @property {Board | null} board
 */

/**
 * @typedef {object} Question
 * @property {string} from
 * @property {string[]} moves
 * @property {number} [ply]
 * @property {number} [known] How many moments the page has, which need not be looked up again.
 * @property {{ rows: string[], to_move: string }} [arranged] A board that was set up, in place of `from`.
 * @property {string} [winner] The side that a random opening should be won for.
 * @property {boolean} [salvage] Whether a `from` with a bad move counts up to that move.
 * @property {boolean} [hidden] Whether the part of the board that is sent must not give the best move away.
 * @property {Cell} [corner]
 * @property {number} [skill] Without one, the table's reply is its best move.
 * @property {number} [seed]
 */

/**
 * A passing fault may be gone if the request is made again.
 * @typedef {{ text: string, isPassing: boolean, kind?: string }} Fault
 */

/**
 * @template Body
 * @typedef {{ body: Body } | { fault: Fault }} Answered
 */

export {};
