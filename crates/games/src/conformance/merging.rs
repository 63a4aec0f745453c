//! Positions that share a canonical key are stored once, so they must play alike. A single pair that does not can
//! change any value, and leaves no other sign.

use std::collections::HashMap;

use crate::{Game, Key, sequel};

/// A game is small, and tested everywhere, if it has no more positions and moves than these.
const SMALL_POSITIONS: usize = 200_000;
const SMALL_MOVES: usize = 2_000_000;
/// The sample of any other game ends at whichever of these comes first.
const SAMPLED_POSITIONS: usize = 20_000;
const SAMPLED_MOVES: usize = 300_000;
const LONGEST_GAME: usize = 1000;
/// Positions that differ in what their key leaves out, such as points won, are followed up to this many to a key.
const MOST_VARIANTS: usize = 16;

/// A position that can follow one of `roots`, and the one that is stored in its place but plays differently.
pub(super) fn find_false_twins<G: Game>(
    game: &G,
    roots: &[G::Position],
    go_on: &dyn Fn() -> bool,
) -> Option<(G::Position, G::Position)> {
    let mut search = Search { game, go_on, moves: Vec::new(), moves_made: 0 };
    search.walk(roots).and_then(|everywhere| if everywhere { Ok(()) } else { search.sample(roots) }).err()
}

/// The error is the pair.
type Searched<G, T> = Result<T, (<G as Game>::Position, <G as Game>::Position)>;

struct Search<'a, G: Game> {
    game: &'a G,
    go_on: &'a dyn Fn() -> bool,
    /// Those of the latest position.
    moves: Vec<G::Move>,
    moves_made: usize,
}

impl<G: Game> Search<'_, G> {
    fn visit(&mut self, position: &G::Position) -> Searched<G, ()> {
        let game = self.game;
        self.moves.clear();
        if game.outcome(position).is_none() {
            game.moves(position, &mut self.moves);
        }
        self.moves_made += self.moves.len();
        let stored = game.position(game.canonical_key(position));
        let play = |position| (game.layer(position), sequel(game, position));
        if stored == *position || play(&stored) == play(position) { Ok(()) } else { Err((position.clone(), stored)) }
    }

    /// Whether it went everywhere.
    fn walk(&mut self, roots: &[G::Position]) -> Searched<G, bool> {
        let (game, mut met) = (self.game, HashMap::<Key, Vec<G::Position>>::new());
        let (mut waiting, mut visited) = (roots.to_vec(), 0);
        while let Some(position) = waiting.pop() {
            if visited >= SMALL_POSITIONS || self.moves_made > SMALL_MOVES || !(self.go_on)() {
                return Ok(false);
            }
            visited += 1;
            self.visit(&position)?;
            for &chosen in &self.moves {
                let after = game.play(&position, chosen);
                let variants = met.entry(game.key(&after)).or_insert_with(|| Vec::with_capacity(1));
                if variants.len() < MOST_VARIANTS && !variants.contains(&after) {
                    variants.push(after.clone());
                    waiting.push(after);
                }
            }
            if met.len() > SMALL_POSITIONS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn sample(&mut self, roots: &[G::Position]) -> Searched<G, ()> {
        let (mut random, mut visited) = (fastrand::Rng::with_seed(1), 0);
        self.moves_made = 0;
        for root in roots.iter().cycle() {
            let mut position = root.clone();
            for _ in 0..LONGEST_GAME {
                if visited >= SAMPLED_POSITIONS || self.moves_made > SAMPLED_MOVES || !(self.go_on)() {
                    return Ok(());
                }
                visited += 1;
                self.visit(&position)?;
                let Some(&chosen) = random.choice(&self.moves) else { break };
                position = self.game.play(&position, chosen);
            }
        }
        Ok(())
    }
}
