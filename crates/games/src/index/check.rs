//! Checks an [`Index`] against the moves of its game.

use crate::{Effect, Game, GameError, Index, Layer, Place, Rank};

/// Checks the game's index, if it has one, at about `samples` places spread over its layers.
/// Returns the positions that it met there, for a game with no start to be checked further.
pub fn check_index<G: Game>(game: &G, samples: usize, seed: u64) -> Result<Vec<G::Position>, GameError> {
    let Some(index) = game.index() else { return Ok(Vec::new()) };
    let layers = index.layers();
    if layers.is_empty() || !layers.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(GameError::new("the index must list at least one layer, and its layers in rising order"));
    }
    let share = (samples / layers.len()).max(1) as u64;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut met = Vec::new();
    for &(layer, size) in &layers {
        for sample in 0..share.min(size) {
            let rank = Rank(if size <= share { sample } else { random.u64(..size) });
            met.extend(check_place(game, index, &layers, Place { layer, rank })?);
        }
    }
    Ok(met)
}

/// Checks one place, with the moves and unmoves of the position there, and returns that position.
pub fn check_place<G: Game>(
    game: &G,
    index: &dyn Index<G::Position>,
    layers: &[(Layer, u64)],
    place: Place,
) -> Result<Option<G::Position>, GameError> {
    let Some(position) = index.unrank(place) else { return Ok(None) };
    let name = |position: &G::Position| format!("{:?}", game.format_position(position));
    let broken = |message: String| Err(GameError::new(message));
    if place_of(game, index, layers, &position)? != Some(place) {
        return broken(format!("unrank gives {} for {}, but rank does not put it there", name(&position), at(place)));
    }
    for child in children(game, &position)? {
        let step = || format!("the move from {} to {}", name(&position), name(&child));
        let layer = game.layer(&child);
        if layer < place.layer {
            return broken(format!("{} goes to a shallower layer, from {} to {}", step(), place.layer.0, layer.0));
        }
        match place_of(game, index, layers, &child)? {
            Some(target) if layer == place.layer => {
                let stored = index.unrank(target).unwrap_or_else(|| child.clone());
                if !parents(index, &stored).iter().any(|parent| index.rank(parent) == Some(place)) {
                    return broken(format!("unmoves leaves out {}", step()));
                }
            }
            Some(_) => {}
            None if game.outcome(&child).is_some() => {}
            None if layer == place.layer => {
                return broken(format!("{} stays inside a layer, but rank declines where it leads", step()));
            }
            None => check_look_ahead(game, index, layers, &child)?,
        }
    }
    for parent in parents(index, &position) {
        let Some(source) = place_of(game, index, layers, &parent)? else { continue };
        let stored = index.unrank(source).unwrap_or_else(|| parent.clone());
        let leads_here = children(game, &stored)?.iter().any(|child| index.rank(child) == Some(place));
        if source.layer != place.layer || !leads_here {
            let (parent, position) = (name(&parent), name(&position));
            return broken(format!("unmoves of {position} gives {parent}, which has no move to it inside a layer"));
        }
    }
    Ok(Some(position))
}

/// [`Index::rank`], once it is sure that the place exists and belongs to this position.
pub fn place_of<G: Game>(
    game: &G,
    index: &dyn Index<G::Position>,
    layers: &[(Layer, u64)],
    position: &G::Position,
) -> Result<Option<Place>, GameError> {
    let Some(place) = index.rank(position) else { return Ok(None) };
    let size = layers.binary_search_by_key(&place.layer, |&(layer, _)| layer).map_or(0, |found| layers[found].1);
    let fault = if place.layer != game.layer(position) {
        format!("but its layer is {}", game.layer(position).0)
    } else if place.rank.0 >= size {
        format!("but the index gives that layer {size} ranks")
    } else {
        match index.unrank(place) {
            Some(stored) if stored == *position || game.canonical_key(&stored) == game.canonical_key(position) => {
                return Ok(Some(place));
            }
            Some(stored) => format!("where unrank gives another position, {:?}", game.format_position(&stored)),
            None => "which unrank declines".to_owned(),
        }
    };
    Err(GameError::new(format!("rank puts {:?} at {}, {fault}", game.format_position(position), at(place))))
}

fn check_look_ahead<G: Game>(
    game: &G,
    index: &dyn Index<G::Position>,
    layers: &[(Layer, u64)],
    declined: &G::Position,
) -> Result<(), GameError> {
    for child in children(game, declined)? {
        let fault = if game.layer(&child) < game.layer(declined) {
            "goes to a shallower layer"
        } else if place_of(game, index, layers, &child)?.is_none() && game.outcome(&child).is_none() {
            "joins two unfinished positions that rank declines"
        } else {
            continue;
        };
        let (from, to) = (game.format_position(declined), game.format_position(&child));
        return Err(GameError::new(format!("the move from {from:?} to {to:?} {fault}")));
    }
    Ok(())
}

fn children<G: Game>(game: &G, position: &G::Position) -> Result<Vec<G::Position>, GameError> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
        if moves.is_empty() {
            return Err(GameError::new(format!("{:?} has no outcome and no moves", game.format_position(position))));
        }
    }
    let follow = |chosen| {
        let after = game.play(position, chosen);
        let placed = |rule| GameError::new(format!("at {:?} {rule}", game.format_position(position)));
        Effect::checked(game, position, chosen, &after).map(|_| after).map_err(placed)
    };
    moves.into_iter().map(follow).collect()
}

fn parents<P>(index: &dyn Index<P>, position: &P) -> Vec<P> {
    let mut parents = Vec::new();
    index.unmoves(position, &mut parents);
    parents
}

fn at(place: Place) -> String {
    format!("rank {} of layer {}", place.rank.0, place.layer.0)
}
