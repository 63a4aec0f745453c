//! Plain minimax over a game's rules, which reads no table.

use std::collections::HashMap;

use hindsolve::{Game, Verdict};

pub struct Minimax<G> {
    pub game: G,
    known: HashMap<String, Verdict>,
}

impl<G: Game> Minimax<G> {
    pub fn new(name: &str) -> Self {
        Self::of(G::from_spec(&name.parse().unwrap()).unwrap())
    }

    pub fn of(game: G) -> Self {
        Self { game, known: HashMap::new() }
    }

    pub fn verdict(&mut self, position: &G::Position) -> Verdict {
        let text = self.game.format_position(position);
        if let Some(&known) = self.known.get(&text) {
            return known;
        }
        let verdict = match self.game.outcome(position) {
            Some(_) if self.game.has_points() => {
                Verdict::of_margin(self.game.lead(position) + self.game.points_left(position))
            }
            Some(value) => Verdict::finished(value),
            None => self.moves(position).into_iter().map(|(_, worth)| worth).max().unwrap(),
        };
        *self.known.entry(text).or_insert(verdict)
    }

    /// Each move of an unfinished position, with its worth to its player.
    pub fn moves(&mut self, position: &G::Position) -> Vec<(String, Verdict)> {
        let mut moves = Vec::new();
        self.game.moves(position, &mut moves);
        let judge = |chosen| {
            let next = self.verdict(&self.game.play(position, chosen));
            // Only games with points keep the turn here, and they have no distances.
            let worth = if self.game.keeps_turn(position, chosen) { next } else { next.before_move() };
            (self.game.format_move(position, chosen), worth)
        };
        moves.into_iter().map(judge).collect()
    }
}
