//! Who gains and who loses from one game to another.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::number::Number;
use crate::prose::{listed, quoted};
use crate::solution::Solution;

pub struct Comparison<'a> {
    pub other: &'a Solution<'a>,
    pub changes: Vec<Change>,
    /// Actions, by player and label, that only the other game has, and that only this one has.
    pub added: Vec<(Player, &'a str)>,
    pub removed: Vec<(Player, &'a str)>,
}

pub struct Change {
    pub player: Player,
    /// The same player in the other game.
    pub counterpart: Player,
    /// The other game's result against this one's; `None` if no ranking holds both outcomes.
    pub order: Option<Ordering>,
    pub gain: Option<Number>,
}

impl<'a> Comparison<'a> {
    pub fn new(this: &'a Solution<'a>, other: &'a Solution<'a>) -> Result<Self> {
        let (here, there) = (this.fold.game, other.fold.game);
        if here.rankings.is_some() != there.rankings.is_some() {
            return Err(Error::input("one game has payoffs and the other has rankings, so they cannot be compared"));
        }
        let change = |(player, counterpart): (Player, Player)| {
            let gain = other
                .payoffs()
                .zip(this.payoffs())
                .map(|(after, before)| &after[counterpart.index()] - &before[player.index()]);
            let by_ranking = |game: &Game, player| {
                let rankings = game.rankings.as_ref()?;
                game.compare(player, &rankings.value(other.outcome()?)?, &rankings.value(this.outcome()?)?)
            };
            let order = gain.as_ref().map(|gain| gain.cmp(&Number::ZERO));
            Change {
                player,
                counterpart,
                order: order.or(by_ranking(here, player)).or(by_ranking(there, counterpart)),
                gain,
            }
        };
        let changes: Vec<Change> = pair_players(here, there)?.into_iter().map(change).collect();
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        let (before, after) = (labels(here), labels(there));
        for change in &changes {
            let (before, after) = (&before[change.player.index()], &after[change.counterpart.index()]);
            added.extend(after.difference(before).map(|&label| (change.player, label)));
            removed.extend(before.difference(after).map(|&label| (change.player, label)));
        }
        Ok(Self { other, changes, added, removed })
    }
}

/// By name, or by position if no name is in both games or some name is repeated.
fn pair_players(here: &Game, there: &Game) -> Result<Vec<(Player, Player)>> {
    let namesake =
        |player: Player| there.each_player().find(|other| there.players[other.index()] == here.players[player.index()]);
    let by_name: Vec<_> = here.each_player().filter_map(|player| Some((player, namesake(player)?))).collect();
    let distinct: BTreeSet<usize> = by_name.iter().map(|(_, other)| other.index()).collect();
    if !by_name.is_empty() && distinct.len() == by_name.len() {
        Ok(by_name)
    } else if here.players.len() == there.players.len() {
        Ok(here.each_player().zip(there.each_player()).collect())
    } else {
        let [here, there] = [here, there].map(|game| listed(game.players.iter().map(|name| quoted(name))));
        Err(Error::input(format!("the games have no player in common: {here} against {there}")))
    }
}

fn labels(game: &Game) -> Vec<BTreeSet<&str>> {
    let mut labels = vec![BTreeSet::new(); game.players.len()];
    for (node, seat) in game.decisions() {
        labels[seat.player.index()].extend((0..seat.actions).map(|action| game.action(node, seat, action)));
    }
    labels
}
