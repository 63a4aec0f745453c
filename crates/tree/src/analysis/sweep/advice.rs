//! The advice at one value of the parameter.

use rustc_hash::FxHashSet;

use crate::analysis::doubt::Reply;
use crate::error::Result;
use crate::game::{Kind, NodeId, Seat, Value};
use crate::number::Number;
use crate::prose::{joined, listed_up_to, quoted};
use crate::solution::Solution;
use crate::solve::fold::Fold;
use crate::solve::play::Play;

#[derive(Debug)]
pub struct Advice {
    pub moves: Moves,
    pub opening: Option<String>,
    pub play: String,
    /// The parameter's value that the rest is for.
    pub at: Number,
    pub payoffs: Option<Value>,
    /// The outcome's name, if the result is certain and has one.
    pub outcome: Option<String>,
    pub result: String,
}

/// What has to differ for the advice to have changed.
#[derive(Clone, Debug, PartialEq)]
pub enum Moves {
    /// By node, seat and action.
    Numbered(Vec<(u32, usize, usize)>),
    /// By player and label, where the parameter may change the game's shape.
    Named(Vec<(u32, String)>),
    /// Why there is no advice.
    None(&'static str),
}

impl Advice {
    /// The players' moves on the path of play.
    pub fn new(fold: &Fold, at: &Number) -> Result<Self> {
        let (game, play, value) = (fold.game, Play::new(fold)?, fold.result());
        let steps: Vec<_> = play.steps(fold).filter_map(|step| Some((step.node, step.seat?, step.action))).collect();
        let leaf = game.order.iter().find(|&&node| game.kind(node) == Kind::Leaf && *play.reach(node) == Number::ONE);
        let name = leaf
            .map(|&leaf| game.name(leaf))
            .filter(|name| !name.is_empty() && fold.tremble.is_none() && !play.is_endless);
        let moves = steps.iter().copied();
        Ok(Self {
            moves: match game.is_piecewise {
                true => Moves::Named(
                    moves.map(|(node, seat, it)| (seat.player.0, game.action(node, seat, it).into())).collect(),
                ),
                false => Moves::Numbered(moves.map(|(node, seat, action)| (node.0, seat.position, action)).collect()),
            },
            opening: fold.opening().map(str::to_owned),
            play: say_play(fold, &play),
            at: at.clone(),
            payoffs: game.payoffs(&value).map(Value::from),
            outcome: game.outcome(&value).or(name).map(str::to_owned),
            result: game.say_value(&value),
        })
    }

    pub fn none(reason: &'static str, at: &Number) -> Self {
        let (moves, play) = (Moves::None(reason), reason.to_owned());
        Self { moves, opening: None, play, at: at.clone(), payoffs: None, outcome: None, result: String::new() }
    }

    /// The replies that a doubt of `at` changes.
    pub fn in_doubt(solution: &Solution, replies: &[Reply], at: &Number) -> Self {
        let game = solution.fold.game;
        let mut changed: Vec<(NodeId, Seat, usize)> = replies
            .iter()
            .filter(|reply| reply.action(at) != reply.usual.action)
            .map(|reply| (reply.usual.node, reply.usual.seat, reply.action(at)))
            .collect();
        let mut seen = FxHashSet::default();
        changed.retain(|&(node, seat, action)| seen.insert((node, seat.position, action)));
        let say = |&(node, seat, action): &(NodeId, Seat, usize)| {
            let (mover, place) = (game.say_player(seat.player), solution.play.routes.place(game, node));
            format!("{mover} replies {} {place}", quoted(&game.say_action(node, seat, action)))
        };
        Self {
            moves: Moves::Numbered(
                changed.iter().map(|(node, seat, action)| (node.0, seat.position, *action)).collect(),
            ),
            opening: solution.opening().map(str::to_owned),
            play: if changed.is_empty() {
                "no reply changes".to_owned()
            } else {
                listed_up_to(8, changed.iter().map(say))
            },
            ..Self::none("", at)
        }
    }
}

/// The path of play in a clause. A player who does the same throughout is named once.
fn say_play(fold: &Fold, play: &Play) -> String {
    let game = fold.game;
    let is_branching = play.steps(fold).any(|step| step.probability != Number::ONE);
    let mut decisions: Vec<(NodeId, Seat)> =
        play.nodes().flat_map(|node| game.seats(node).into_iter().map(move |seat| (node, seat))).collect();
    let labels = |(node, seat): (NodeId, Seat)| {
        fold.actions(node, seat).into_iter().map(move |(action, _)| game.action(node, seat, action))
    };
    // For each player: their first decision, and whether there are others and all of them are alike.
    let mut habits: Vec<Option<(_, Option<bool>)>> = vec![None; game.players.len()];
    for &(node, seat) in &decisions {
        match &mut habits[seat.player.index()] {
            Some((first, is_alike)) => {
                *is_alike = Some(*is_alike != Some(false) && labels(*first).eq(labels((node, seat))))
            }
            none => *none = Some(((node, seat), None)),
        }
    }
    let habit = |seat: Seat| habits[seat.player.index()].filter(|(_, is_alike)| *is_alike == Some(true));
    decisions.retain(|&(node, seat)| habit(seat).is_none_or(|((first, _), _)| first == node));
    let is_out_of_turn = decisions.iter().any(|&(_, seat)| habit(seat).is_some());
    let say = |&(node, seat): &(NodeId, Seat)| {
        let actions =
            fold.actions(node, seat).into_iter().map(|(action, _)| quoted(&game.say_action(node, seat, action)));
        let (mover, actions) = (game.say_player(seat.player), joined(actions, " or "));
        match habit(seat) {
            Some(_) => format!("{mover} always plays {actions}"),
            None if node == game.root() || !(is_branching || is_out_of_turn) => format!("{mover} plays {actions}"),
            None => format!("{mover} plays {actions} {}", play.routes.place(game, node)),
        }
    };
    if decisions.is_empty() { "nobody has a move".to_owned() } else { listed_up_to(8, decisions.iter().map(say)) }
}
