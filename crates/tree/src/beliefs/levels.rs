//! Players of bounded depth: level 0 plays evenly at random, and each higher level best replies to the one below.

use crate::error::{Error, Result};
use crate::game::{Game, NodeId, Seat, Value};
use crate::number::Number;
use crate::prose::thousands;
use crate::solve::Options;
use crate::solve::choose::Choice;
use crate::solve::fold::Fold;
use crate::solve::reply::best_reply;
use crate::solve::stage::Mixture;

/// Levels times players times branches.
const STEPS: usize = 5_000_000;
const LEVELS: usize = 1000;

/// What comes of all playing one level.
pub struct Level {
    /// The branch taken at the start, unless it is drawn at random.
    pub opening: Option<usize>,
    pub value: Value,
}

/// The play of level `top`, and the result at each level up to it.
pub fn solve<'g>(game: &'g Game, options: &Options, top: usize) -> Result<(Fold<'g>, Vec<Level>)> {
    game.require_finite_payoffs("a level of reasoning")?;
    let most = LEVELS.min(STEPS / (game.players.len() * game.branches.len()).max(1));
    if top > most {
        return Err(Error::limit(format!("levels go up to {} in a game of this size", thousands(most))));
    }
    let summary = |fold: &Fold| {
        let is_chosen = !game.seats(game.root()).is_empty() && fold.mixture(game.root()).is_none();
        Level { opening: is_chosen.then(|| fold.pick(game.root())), value: fold.result() }
    };
    let mut fold = at_random(game, options)?;
    let mut levels = vec![summary(&fold)];
    for _ in 0..top {
        fold = one_up(&fold, options)?;
        levels.push(summary(&fold));
    }
    Ok((fold, levels))
}

fn at_random<'g>(game: &'g Game, options: &Options) -> Result<Fold<'g>> {
    let mut fold = Fold::blank(game, options)?;
    for &node in game.order.iter().filter(|&&node| game.seats(node).iter().any(|seat| seat.actions > 1)) {
        let even = |seat: &Seat| vec![Number::fraction(1, seat.actions as i64); seat.actions];
        fold.adopt(node, Choice::mixed(&game.seats(node), Mixture(game.seats(node).iter().map(even).collect())));
    }
    fold.revalue().map(|()| fold)
}

fn one_up<'g>(below: &Fold<'g>, options: &Options) -> Result<Fold<'g>> {
    let (game, mut fold) = (below.game, Fold::blank(below.game, options)?);
    for player in game.each_player() {
        let join = |node: NodeId, own: Choice| {
            let pick = fold.pick(node) + own.pick * game.seat(node, player).stride;
            fold.adopt(node, Choice::pure(pick, own.is_tied || fold.is_tied(node)));
        };
        best_reply(game, player, options.ties, |node, seat| below.lottery(node, seat), join)?;
    }
    fold.revalue().map(|()| fold)
}
