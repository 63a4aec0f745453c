//! Solves a game's rules on ever larger boards, for as long as that is quick. That picks the order of cells, and tells
//! how the work grows beside `enumerate`'s. It counts nodes and positions and never time, so all machines agree.

use hindsolve_games::Game;
use hindsolve_games::file::FileGame;
use hindsolve_games::file::layout::{Layout, MOST_CONTENTS};
use hindsolve_tablebase::saturate::Leaves;
use rustc_hash::FxHashSet;

use super::moves::Moves;
use super::nodes::Id;
use super::order::{self, Sweep};
use super::settings::settings;
use super::solver::Solver;

/// What all the orders may make on one board: at first, and before a long solve.
const FIRST_NODES: usize = 250_000;
const MOST_NODES: usize = 5_000_000;
const MOST_POSITIONS: usize = 150_000;
/// Boards that take no more nodes than this hardly tell orders apart. After larger ones only the best few go on.
const FEW_NODES: usize = 2000;
const ORDERS_KEPT: usize = 3;
/// Nodes grow faster on large boards than on small. These are the least rates for each cell that large solves have
/// shown: where stones are only placed, and where pieces move or distances are kept.
const LEAST_RATES: [f64; 2] = [0.46, 0.62];
/// Past so many nodes they grow faster still, as this power of what those rates give.
const STEEPER: (f64, f64) = (5e7, 1.3);

/// A count on boards of more and more cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Growth(Vec<(usize, usize)>);

impl Growth {
    /// The count on a larger board, if its logarithm goes on growing as it has, and by at least `least_rate` a cell.
    fn at(&self, cells: usize, least_rate: f64) -> f64 {
        let (last_cells, last) = self.0.last().copied().unwrap_or((0, 1));
        // Two steps back, a board has lost both a row and a column.
        let (earlier_cells, earlier) = self.0.iter().rev().skip(1).take(2).next_back().copied().unwrap_or((0, 1));
        let rate = (last as f64 / earlier as f64).ln() / (last_cells - earlier_cells).max(1) as f64;
        last as f64 * (rate.max(least_rate) * (cells - last_cells) as f64).exp()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trial {
    /// The orders that are still in the running, the best first.
    sweeps: Vec<Sweep>,
    leaves: Leaves,
    least_rate: f64,
    /// The cells of a board that outgrew its budget, and that budget.
    bound: Option<(usize, usize)>,
    cells: usize,
    made: Growth,
    /// The share of the nodes made that were in the finished diagrams, on the last board.
    pub kept_share: f64,
}

fn cells(game: &FileGame) -> usize {
    game.layout().free.count_ones() as usize
}

/// The game on each board, from the smallest to its own.
fn boards(game: &FileGame) -> Vec<FileGame> {
    let mut boards: Vec<FileGame> =
        [game.clone()].into_iter().chain(game.smaller().take_while(|it| cells(it) >= 6)).collect();
    boards.dedup_by_key(|board| cells(board));
    boards.reverse();
    boards
}

impl Trial {
    /// The error says why the game cannot be saturated.
    pub fn of(game: &FileGame, leaves: Leaves) -> Result<Self, String> {
        let (mut sweeps, mut seen, motions) = (Vec::new(), FxHashSet::default(), game.motions());
        for sweep in order::sweeps(game.layout())? {
            // An order that the rules cannot tell from an earlier one has diagrams of the same size.
            let order = sweep.order(game.layout());
            let images =
                motions.iter().map(|motion| order.iter().map(|&cell| motion[usize::from(cell)]).collect::<Vec<_>>());
            sweeps.extend(seen.insert(images.min()).then_some(sweep));
        }
        let least_rate = LEAST_RATES[usize::from(leaves.has_distances() || !game.only_places())];
        Ok(Self {
            sweeps,
            leaves,
            least_rate,
            bound: None,
            cells: cells(game),
            made: Growth::default(),
            kept_share: 1.0,
        }
        .further(game, FIRST_NODES))
    }

    /// Goes on to larger boards, while all the orders that are left are expected to take at most so many nodes on one.
    pub fn further(mut self, game: &FileGame, budget: usize) -> Self {
        let done = self.made.0.last().map_or(0, |last| last.0);
        for board in boards(game).iter().filter(|board| cells(board) > done) {
            if self.made.at(cells(board), 0.0) * self.sweeps.len() as f64 > budget as f64 && self.made.0.len() > 2 {
                break;
            }
            let (mut results, mut most) = (Vec::new(), budget / self.sweeps.len().min(2));
            for &sweep in &self.sweeps {
                match attempt(board.layout(), sweep, self.leaves, most) {
                    Some((made, kept)) => results.push((sweep, made, kept)),
                    None if results.is_empty() && self.made.0.len() > 2 => break,
                    None => {}
                }
                most = results.iter().fold(most, |most, result| most.min(FEW_NODES.max(3 * result.1 / 2)));
            }
            results.retain(|result| result.1 <= most);
            results.sort_by_key(|&(sweep, made, _)| made * sweep.handicap());
            self.bound = results.is_empty().then_some((cells(board), most));
            let Some(&(_, made, kept)) = results.first() else { break };
            results.truncate(if made > FEW_NODES { ORDERS_KEPT } else { usize::MAX });
            self.sweeps = results.into_iter().map(|result| result.0).collect();
            self.kept_share = kept.max(1) as f64 / made.max(1) as f64;
            self.made.0.push((cells(board), made.max(1)));
        }
        self
    }

    /// The same, with only the best order left.
    pub fn decided(mut self) -> Self {
        self.sweeps.truncate(1);
        self
    }

    /// The best order, after as much more trial as is little beside the solve.
    pub fn sweep(self, game: &FileGame) -> Sweep {
        let budget = MOST_NODES.min(self.nodes() as usize / 20);
        if self.sweeps.len() > 1 && budget > FIRST_NODES { self.further(game, budget) } else { self }.sweeps[0]
    }

    /// The nodes that the game's own board is expected to take.
    pub fn nodes(&self) -> f64 {
        let bounded = Growth(self.made.0.iter().copied().chain(self.bound).collect());
        let nodes = self.made.at(self.cells, self.least_rate).max(bounded.at(self.cells, self.least_rate));
        if self.is_exact() { nodes } else { nodes.max(STEEPER.0 * (nodes / STEEPER.0).powf(STEEPER.1)) }
    }

    /// Whether the game's own board was solved.
    pub fn is_exact(&self) -> bool {
        self.made.0.last().is_some_and(|last| last.0 == self.cells)
    }
}

/// The nodes made and kept, unless more than `most` are needed.
fn attempt(layout: &Layout, sweep: Sweep, leaves: Leaves, most: usize) -> Option<(usize, usize)> {
    fn solve<const K: usize>(layout: &Layout, moves: &Moves, leaves: Leaves, most: usize) -> Option<(usize, usize)> {
        let mut solver = Solver::<K>::for_trial(layout, moves, leaves, most).ok()?;
        solver.solve(&settings(moves, layout.contents, 0), &[0], &|| true).ok()?;
        let (mut waiting, mut seen): (Vec<Id>, _) = (solver.values(0).into(), FxHashSet::default());
        while let Some(id) = waiting.pop() {
            if !solver.nodes.is_leaf(id) && seen.insert(id) {
                waiting.extend((0..layout.contents).map(|content| solver.nodes.child(id, content)));
            }
        }
        Some((solver.nodes.made(), seen.len()))
    }
    let moves = Moves::new(layout, &sweep.order(layout)).ok()?;
    if layout.contents == 3 {
        solve::<3>(layout, &moves, leaves, most)
    } else {
        solve::<MOST_CONTENTS>(layout, &moves, leaves, most)
    }
}

/// About how many positions play reaches, up to symmetry.
pub(super) fn positions(game: &FileGame) -> f64 {
    let count = |game: &FileGame| {
        let start = game.start().filter(|_| game.key_bits() <= u128::BITS)?;
        let (mut seen, mut waiting, mut moves) = (FxHashSet::default(), vec![start], Vec::new());
        while let Some(position) = waiting.pop() {
            (seen.len() < MOST_POSITIONS).then_some(())?;
            if game.outcome(&position).is_none() {
                game.moves(&position, &mut moves);
                let children = moves.drain(..).map(|chosen| game.play(&position, chosen));
                waiting.extend(children.filter(|child| seen.insert(game.canonical_key(child))));
            }
        }
        Some(seen.len() + 1)
    };
    let mut growth = Growth::default();
    for board in boards(game) {
        let Some(count) = count(&board) else {
            // Small boards can be cramped, and then this bound says more than they do.
            let bound = (cells(&board), MOST_POSITIONS);
            growth.0.extend((growth.at(bound.0, 0.0) < MOST_POSITIONS as f64).then_some(bound));
            break;
        };
        growth.0.push((cells(&board), count));
    }
    growth.at(cells(game), 0.0)
}
