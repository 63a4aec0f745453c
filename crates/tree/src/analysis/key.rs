//! The one or two decisions that settle a game.
//!
//! One is the decision on the path of play with most at stake. The other is the reply, off the
//! path, that keeps its mover from something better; failing that, the decision with the next most at stake.

use super::Move;
use crate::game::{Account, Kind, NodeId, Seat, Value};
use crate::number::Number;
use crate::solution::Solution;
use crate::solve::fold::Fold;

/// How far to follow a road not taken, looking for the reply that closes it.
const LOOKAHEAD: usize = 16;
const ROADS: usize = 256;

pub struct KeyDecision {
    pub chosen: Move,
    pub value: Value,
    /// The action that it is set against, and what that is worth.
    pub rival: usize,
    pub rival_value: Value,
    pub is_next_best: bool,
    pub rival_cell: usize,
    /// The earlier move that this decision deters.
    pub deters: Option<Move>,
}

impl KeyDecision {
    fn new(fold: &Fold, node: NodeId, seat: Seat, options: &[Value], rival_cell: usize) -> Self {
        Self {
            chosen: Move { node, seat, action: seat.action(fold.pick(node)) },
            value: fold.value(node).into(),
            rival: seat.action(rival_cell),
            rival_value: options[rival_cell].clone(),
            is_next_best: true,
            rival_cell,
            deters: None,
        }
    }
}

/// The cells that a seat's choice is weighed against. A voter weighs the options, as if the vote were pivotal.
fn roads(fold: &Fold, node: NodeId, seat: Seat) -> impl Iterator<Item = usize> {
    let (game, pick) = (fold.game, fold.pick(node));
    let (is_vote, own) = (game.is_vote(node), seat.action(pick));
    let reversal = (is_vote && game.winner(node, pick) == own).then(|| (1 - own) * (game.branches(node).len() - 1));
    seat.line(pick).filter(move |&cell| cell != pick && !is_vote).chain(reversal)
}

/// In the order of play.
pub fn key_decisions(solution: &Solution) -> Vec<KeyDecision> {
    let (fold, game) = (&solution.fold, solution.fold.game);
    let mut leaders: Vec<(Number, KeyDecision)> = Vec::new();
    for node in solution.play.nodes().filter(|_| solution.is_equilibrium()) {
        let (pick, options) = (fold.pick(node), fold.options(node));
        for seat in game.seats(node) {
            let score = |cell: usize| game.score(seat.player, &options[cell]);
            let Some(rival) = roads(fold, node, seat).min_by_key(|&cell| -&score(cell)) else {
                continue;
            };
            let margin = match fold.mixture(node) {
                Some(_) => Number::ZERO,
                None if game.is_pairwise() => {
                    i64::from(game.prefers(seat.player, &options[pick], &options[rival])).into()
                }
                None => &score(pick) - &score(rival),
            };
            let stake = solution.play.reach(node) * &margin;
            let place = leaders.partition_point(|(leader, _)| *leader >= stake);
            if place < 2 {
                leaders.insert(place, (stake, KeyDecision::new(fold, node, seat, &options, rival)));
                leaders.truncate(2);
            }
        }
    }
    let mut leaders = leaders.into_iter();
    let Some((_, mut first)) = leaders.next() else { return Vec::new() };
    // Both sentences speak of the same road: the next best if a reply closes it, or else the one that a reply does close.
    let Move { node, seat, .. } = first.chosen;
    let reply = deterrent(fold, &first, [first.rival_cell].into_iter())
        .or_else(|| deterrent(fold, &first, roads(fold, node, seat).take(ROADS)));
    if let Some(&(road, _)) = reply.as_ref().filter(|(road, _)| *road != first.rival_cell) {
        first = KeyDecision { is_next_best: false, ..KeyDecision::new(fold, node, seat, &fold.options(node), road) };
    }
    let second = reply.map(|(_, reply)| reply).or(leaders.find(|(stake, _)| !stake.is_zero()).map(|(_, key)| key));
    let mut keys: Vec<KeyDecision> = [first].into_iter().chain(second).collect();
    keys.sort_by_cached_key(|key| game.order.iter().position(|&node| node == key.chosen.node));
    keys
}

/// Of the other players' decisions on some roads not taken, the one whose reversal would offer the mover most, and its road.
fn deterrent(fold: &Fold, key: &KeyDecision, untaken: impl Iterator<Item = usize>) -> Option<(usize, KeyDecision)> {
    let (game, Move { node: start, seat: mover, .. }) = (fold.game, key.chosen);
    let (mut best, mut to_beat) = (None, key.value.clone());
    for road in untaken {
        let (mut branch, mut account) = (game.branches(start)[road], Account::new(game));
        for _ in 0..LOOKAHEAD {
            let node = branch.to;
            if matches!(game.kind(node), Kind::Leaf | Kind::Chance(_))
                || fold.mixture(node).or(fold.mixture(start)).is_some()
            {
                break;
            }
            account = account.after(game, &branch);
            let options = fold.options(node);
            for seat in game.seats(node).into_iter().filter(|seat| seat.player != mover.player) {
                for cell in roads(fold, node, seat) {
                    let hope = account.total(&options[cell]);
                    if game.prefers(mover.player, &hope, &to_beat) {
                        let deters = Some(Move { action: mover.action(road), ..key.chosen });
                        (best, to_beat) = (
                            Some((road, KeyDecision { deters, ..KeyDecision::new(fold, node, seat, &options, cell) })),
                            hope,
                        );
                    }
                }
            }
            branch = game.branches(node)[fold.pick(node)];
        }
    }
    best
}
