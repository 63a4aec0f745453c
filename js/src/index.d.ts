/** For the side to move in the position asked about. */
export type Value = "win" | "draw" | "loss";

/** What a position or a move is worth. */
export interface Verdict {
  value: Value;
  /** Single moves to the end. Null for a draw, and without distances. */
  plies_to_end: number | null;
  /** Under chess's fifty-move rule: plies up to and with the next capture, pawn move or mate. */
  plies_to_zeroing?: number | null;
  /** In a game with points: the final total of the side to move, less its opponent's. */
  margin?: number;
  /** In Connect: Pascal Pons' score. Null without distances. */
  score?: number | null;
}

/** A legal move, with what it is worth to its player. */
export interface RankedMove extends Verdict {
  move: string;
  ends_game?: true;
  /** Its player moves again. */
  keeps_turn?: true;
}

/** The JSON of `hindsolve query`. */
export interface Answer extends Verdict {
  game: string;
  position: string;
  /** In games that name their sides. */
  to_move?: string;
  finished: boolean;
  /** Best first. */
  moves: RankedMove[];
  /** The table's choice among the best moves, or null once the game is over. */
  best_move: string | null;
  /** What the position's text said and the table ignores. */
  notes?: string[];
  /** In a game with a theorem: the reason for the value. */
  explanation?: string;
}

/** The JSON of `hindsolve info`. */
export interface Info {
  game: string;
  method: string;
  distance: boolean;
  from: string | null;
  keep_every: number;
  /** For a book, the ply past which it searches. */
  keep_to: number | null;
  complete: boolean;
  segments_done: number;
  segments_total: number;
  table_bytes: number;
  format_version: number;
  digest: string;
  points: boolean;
}

/** When a call gives up. The table can still be used afterwards. */
export interface Limits {
  /** In milliseconds from the call; then it fails with the kind `time_limit`. */
  timeLimit?: number;
  /** Makes it fail with the kind `interrupted`. */
  signal?: AbortSignal;
}

export interface MoveOptions extends Limits {
  /** The chance of a best move, from 0 to 1, which is the default. Otherwise it is any legal move. */
  skill?: number;
  /** A whole number. The same position, skill and seed give the same move everywhere. The default is random. */
  seed?: number | bigint;
}

/** A solved game. Positions and moves are in the game's notation, and an empty position is the start. */
export interface Table {
  /** The game's whole name, such as `connect:7x6`. */
  readonly game: string;
  readonly info: Info;
  /** The value of a position and of each of its moves. */
  query(position?: string, limits?: Limits): Promise<Answer>;
  /** The move of a player of some skill, or null once the game is over. */
  move(position?: string, options?: MoveOptions): Promise<string | null>;
  /** The position after a move. */
  play(position: string, move: string, limits?: Limits): Promise<string>;
  /** Frees the worker and its memory. Calls that are under way fail with the kind `interrupted`. */
  close(): void;
}

export type Kind =
  | "bad_game"
  | "bad_position"
  | "bad_request"
  | "outside_table"
  | "unfinished"
  | "damaged"
  | "incompatible"
  | "io"
  | "time_limit"
  | "interrupted"
  | "too_large"
  | "internal";

/** Every failure. */
export class HindsolveError extends Error {
  /** The cause, for programs, as the command line names it. */
  readonly kind: Kind;
}

export type Book = "connect:7x6" | "connect:7x7" | "connect:8x6" | "hex:6x6";

/** Opens a book of this package, or a `.hspack` file by its URL, its path in Node, or its bytes. */
export function open(table: Book | (string & {}) | URL | Uint8Array | ArrayBuffer, limits?: Limits): Promise<Table>;
