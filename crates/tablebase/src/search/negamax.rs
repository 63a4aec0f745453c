//! Alpha-beta with null windows: each pass asks only whether the score is above one number.

use hindsolve_games::connect::{Connect, Position};
use hindsolve_storage::Result;

use super::known::{Bounds, Memory, Score, Tables, UNBOUNDED};
use crate::Limit;
use crate::glance::bits::Bits;
use crate::glance::board::Board;
use crate::instructions::Instructions;

const MOST_MOVES: usize = 13;
/// The limit is looked at once in this many positions: a few times a millisecond.
const POSITIONS_BETWEEN_CHECKS: u64 = 1 << 11;
/// On the machine that the estimates were fitted on.
const POSITIONS_IN_A_SECOND: f64 = 1e7;
/// With fewer empty cells than this, a look in the table for each move costs more than it saves.
const FEW_CELLS: Score = 8;
/// Wins this many moves away are looked for first, which costs little and spares a large board a deep search.
const QUICK_WIN: Score = 3;

/// [`Negamax`], whatever its width and its kind of lines.
pub(super) trait Scorer: Send + Sync {
    /// The score of a position that cannot be judged at a glance; only its sign, unless it is to be `exact`.
    fn score(&self, position: &Position, exact: bool, limit: &Limit) -> Result<Score>;

    /// Whether the score of such a position is above `alpha`, which takes one pass.
    fn is_above(&self, position: &Position, alpha: Score, limit: &Limit) -> Result<bool>;
}

pub(super) struct Negamax<B, const USUAL: bool> {
    board: Board<B, USUAL>,
    cells: Score,
    is_misere: bool,
    /// For each parity of the ply, the cells that the mover would get if every other column filled first.
    own_rows: [B; 2],
    /// How promising a stone on each cell is, other things being equal.
    promise: [i16; 128],
    instructions: Instructions,
    memory: Memory<B>,
}

/// A position, with the cells that would make a line for each side.
#[derive(Clone, Copy)]
struct Node<B> {
    mover: B,
    filled: B,
    ply: Score,
    ours: B,
    theirs: B,
}

impl<B: Bits> Node<B> {
    /// `threats` are the mover's, with the new stone.
    #[inline(always)]
    fn after(self, stone: B, threats: B) -> Self {
        let Self { mover, filled, ply, theirs, .. } = self;
        Self { mover: mover ^ filled, filled: filled | stone, ply: ply + 1, ours: theirs, theirs: threats }
    }
}

/// One search under way.
struct Run<'a, B: Bits> {
    tables: Tables<'a, B>,
    limit: &'a Limit,
    positions: u64,
}

impl<B: Bits, const USUAL: bool> Scorer for Negamax<B, USUAL> {
    fn score(&self, position: &Position, exact: bool, limit: &Limit) -> Result<Score> {
        limit.check(0.0)?;
        let node = self.node(position.mover(), position.filled(), position.ply());
        let mut run = Run { tables: self.memory.tables(), limit, positions: 0 };
        let (mut lower, mut upper) = (-UNBOUNDED, UNBOUNDED);
        let quick = self.win(node.ply + 2 * QUICK_WIN + 1);
        // Then from a draw outward: a pass near the true score finds most of its work in the table.
        for guess in [quick, -quick - 1].into_iter().chain(std::iter::repeat(0)) {
            if lower == upper || !exact && (lower > 0 || upper < 0) {
                break;
            }
            let alpha = guess.clamp(lower, upper - 1);
            let bound = self.bound(node, alpha, &mut run)?;
            if bound > alpha { lower = bound } else { upper = bound }
        }
        Ok(0.clamp(lower, upper))
    }

    fn is_above(&self, position: &Position, alpha: Score, limit: &Limit) -> Result<bool> {
        limit.check(0.0)?;
        let node = self.node(position.mover(), position.filled(), position.ply());
        Ok(self.bound(node, alpha, &mut Run { tables: self.memory.tables(), limit, positions: 0 })? > alpha)
    }
}

impl<B: Bits, const USUAL: bool> Negamax<B, USUAL> {
    pub fn new(game: &Connect) -> Self {
        let (board, mut promise) = (Board::<B, USUAL>::new(game), [0; 128]);
        for (column, row) in (0..game.cells()).map(|cell| (cell / game.height(), cell % game.height())) {
            let nearness = column.min(game.width() - 1 - column);
            promise[game.bit(column, row)] = (3 * nearness + 2 * row) as i16;
        }
        game.lines().into_iter().flat_map(Bits::each).for_each(|cell| promise[cell.first() as usize] += 1);
        let last_rows = if game.cells() % 2 == 1 { board.upper_rows } else { !board.upper_rows };
        Self {
            board,
            cells: game.cells() as Score,
            is_misere: game.is_misere(),
            own_rows: [last_rows, !last_rows],
            promise,
            instructions: Instructions::best(),
            memory: Memory::new(game),
        }
    }

    #[inline(always)]
    fn node(&self, mover: u128, filled: u128, ply: usize) -> Node<B> {
        let (mover, filled) = (B::narrow(mover), B::narrow(filled));
        let (ours, theirs) = (self.board.threats(mover), self.board.threats(mover ^ filled));
        Node { mover, filled, ply: ply as Score, ours, theirs }
    }

    /// The winner's score if the game ends with this many stones; a draw's if the board cannot hold them.
    #[inline(always)]
    fn win(&self, stones: Score) -> Score {
        (self.cells + 2 - stones).max(0) / 2
    }

    /// For a mover who cannot win at once, the moves that do not lose at once, or the score if there are none.
    #[inline(always)]
    fn safe_moves(&self, node: Node<B>) -> Result<B, Score> {
        let playable = self.board.playable(node.filled);
        if self.is_misere {
            return Some(playable & !node.ours).filter(|moves| moves.any()).ok_or(-self.win(node.ply + 1));
        }
        let forced = playable & node.theirs;
        let moves = if forced.any() { forced } else { playable } & !(node.theirs >> 1);
        if moves.any() && !forced.several() { Ok(moves) } else { Err(-self.win(node.ply + 2)) }
    }

    /// A lower bound on the score that is above `alpha`, or else an upper bound that is not.
    fn bound<'a>(&'a self, node: Node<B>, alpha: Score, run: &mut Run<'a, B>) -> Result<Score> {
        self.instructions.run(
            #[inline(always)]
            || self.bound_inline(node, alpha, run),
        )
    }

    #[inline(always)]
    fn bound_inline<'a>(&'a self, node: Node<B>, alpha: Score, run: &mut Run<'a, B>) -> Result<Score> {
        run.positions += 1;
        if run.positions.is_multiple_of(POSITIONS_BETWEEN_CHECKS) {
            run.limit.check(run.positions as f64 / POSITIONS_IN_A_SECOND)?;
            run.tables.grow(run.positions);
        }
        let moves = match self.safe_moves(node) {
            Ok(moves) => moves,
            Err(score) => return Ok(score),
        };
        let soonest_win = node.ply + if self.is_misere { 2 } else { 3 };
        let (mut lower, mut upper) = (-self.win(soonest_win + 1), self.win(soonest_win));
        if lower > alpha || upper <= alpha {
            return Ok(if lower > alpha { lower } else { upper });
        }
        if !moves.several() {
            return Ok(-self.bound(node.after(moves, self.board.threats(node.mover | moves)), -alpha - 1, run)?);
        }
        let (key, start, empty) = (self.key(node), run.positions, self.cells - node.ply);
        if run.tables.is_far(empty) {
            run.tables.of(empty).prefetch(key);
            moves.each().for_each(|stone| run.tables.of(empty - 1).prefetch(self.key(node.after(stone, B::NONE))));
        }
        // Following up seldom wins soon, so it cannot settle a question about a quick loss.
        if !self.is_misere && alpha >= -3 {
            upper = upper.min(self.against_following_up(node));
            if upper <= alpha {
                return Ok(upper);
            }
        }
        let known = run.tables.of(empty).get(key);
        (lower, upper) = (lower.max(known.lower), upper.min(known.upper));
        if lower > alpha || upper <= alpha {
            return Ok(if lower > alpha { lower } else { upper });
        }
        let best = self.best_move(node, moves, alpha, run)?;
        let bounds = if best > alpha { Bounds { lower: best, upper } } else { Bounds { lower, upper: best } };
        run.tables.put(empty, key, bounds, run.positions - start);
        Ok(best)
    }

    /// Tries the moves, the most promising first, until one is above `alpha`. Any that the table settles goes before all.
    #[inline(always)]
    fn best_move<'a>(&'a self, node: Node<B>, moves: B, alpha: Score, run: &mut Run<'a, B>) -> Result<Score> {
        let (mut sorted, mut count, mut best) = ([(0, B::NONE, B::NONE); MOST_MOVES], 0, -UNBOUNDED);
        let (own_rows, empty) = (self.own_rows[node.ply as usize % 2], !node.filled);
        let undercut = self.board.above(node.theirs & empty & !own_rows) | node.theirs << 1;
        for stone in moves.each() {
            let child = node.after(stone, self.board.threats(node.mover | stone));
            let at_once = child.theirs & self.board.playable(child.filled);
            if !self.is_misere && (at_once.several() || (at_once << 1 & child.theirs).any()) {
                return Ok(self.win(node.ply + 3));
            }
            if self.cells - node.ply > FEW_CELLS {
                let known = run.tables.of(self.cells - child.ply).get(self.key(child));
                if -known.upper > alpha {
                    return Ok(-known.upper);
                } else if -known.lower <= alpha {
                    best = best.max(-known.lower);
                    continue;
                }
            }
            // The weights were tuned for the fewest positions searched on 7x6.
            let lasting = child.theirs & !(child.filled | undercut | at_once);
            let when = |cells: B, weight: i32| i32::from(cells.any()) * weight;
            let promise = 22 * lasting.count() + 8 * (lasting & own_rows).count() + when(lasting & lasting >> 1, 30)
                - when(stone << 1 & node.ours, 20)
                - when(stone & own_rows, 3)
                + when(at_once, 20)
                + i32::from(self.promise[stone.first() as usize % 128]);
            // In misère, keeping to one's own rows makes the opponent fill a row first: Steele and Larremore's take-even.
            let promise = if self.is_misere { when(stone & own_rows, 100) - promise } else { promise };
            let mut at = count;
            while at > 0 && sorted[at - 1].0 < promise {
                sorted[at] = sorted[at - 1];
                at -= 1;
            }
            sorted[at] = (promise, stone, child.theirs);
            count += 1;
        }
        for &(_, stone, threats) in &sorted[..count] {
            best = best.max(-self.bound(node.after(stone, threats), -alpha - 1, run)?);
            if best > alpha {
                break;
            }
        }
        Ok(best)
    }

    /// The most that the mover can score if the opponent only ever answers on top, or at the foot of another column.
    ///
    /// That pairs off the empty cells, so their number must be even. It is made so by closing a column at a threat of
    /// the opponent's, beneath which the mover cannot play. The idea is Victor Allis' claimeven and baseinverse.
    #[inline(always)]
    fn against_following_up(&self, node: Node<B>) -> Score {
        let board = &self.board;
        let (empty, playable) = (board.cells ^ node.filled, board.playable(node.filled));
        let against = |rows: B| {
            let answers = empty & rows & !playable;
            let never_reached = board.above(node.theirs & answers);
            if board.has_line(node.mover | empty & !(answers | never_reached)) {
                UNBOUNDED
            } else if never_reached.any() || board.has_line(node.mover ^ node.filled | answers) {
                -self.win(self.cells - never_reached.count())
            } else {
                0
            }
        };
        if (self.cells - node.ply) % 2 == 0 {
            return against(board.upper_rows);
        }
        let closing = node.theirs & empty & !(board.upper_rows | playable);
        let mut upper = UNBOUNDED;
        for threat in (closing & !board.above(closing)).each() {
            upper = upper.min(against(board.upper_rows ^ board.column(threat)));
        }
        upper
    }

    /// Only in the opening does a search meet mirror images.
    #[inline(always)]
    fn key(&self, node: Node<B>) -> B {
        let key = node.mover + node.filled;
        if 4 * node.ply < self.cells { key.min(self.board.mirrored(key)) } else { key }
    }
}
