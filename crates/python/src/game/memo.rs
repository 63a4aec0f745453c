//! What the rules have said. The check, the solve's two passes and the check of its table all ask about the same
//! positions, and a call of Python costs many times a look-up.

use rustc_hash::FxHashMap;

use super::methods::{Ending, Position, Step};

/// Together about 45 MB at most, and half that with few moves. Positions that are kept anyway come on top, each with room for so many moves.
const MOST_POSITIONS: usize = 110_000;
const MOST_MOVES: usize = 2_000_000;
const MOVES_FOR_A_KEPT_POSITION: usize = 12;

#[derive(Default)]
pub struct Memo {
    numbers: FxHashMap<u128, u32>,
    nodes: Vec<Node>,
    moves: usize,
}

struct Node {
    position: Position,
    /// Each is `None` until it has been asked.
    ending: Option<Option<Ending>>,
    moves: Option<Box<[Edge]>>,
}

#[derive(Clone, Copy)]
struct Edge {
    after: u32,
    keeps_turn: bool,
    points: i32,
}

impl Memo {
    fn node(&self, key: u128) -> Option<&Node> {
        self.numbers.get(&key).map(|&number| &self.nodes[number as usize])
    }

    /// Forgets all but the first positions.
    pub fn truncate(&mut self, positions: usize) {
        self.nodes.truncate(positions);
        self.nodes.shrink_to_fit();
        self.numbers.retain(|_, number| (*number as usize) < positions);
        self.numbers.shrink_to_fit();
        for node in &mut self.nodes {
            node.moves.take_if(|moves| moves.iter().any(|edge| edge.after as usize >= positions));
        }
    }

    /// The keys of the positions that were met first.
    pub fn first_keys(&self) -> Vec<u128> {
        self.nodes.iter().take(MOST_POSITIONS).map(|node| node.position.key).collect()
    }

    pub fn position(&self, key: u128) -> Option<Position> {
        self.node(key).map(|node| node.position)
    }

    pub fn ending(&self, key: u128) -> Option<Option<Ending>> {
        self.node(key)?.ending
    }

    pub fn moves(&self, key: u128) -> Option<impl Iterator<Item = (Position, Step)>> {
        Some(self.node(key)?.moves.as_ref()?.iter().map(|&Edge { after, keeps_turn, points }| {
            let after = self.nodes[after as usize].position;
            (after, Step { after: after.key, keeps_turn, points })
        }))
    }

    /// Whether there was room, while `kept` positions are kept.
    pub fn add_position(&mut self, position: Position, kept: usize) -> bool {
        let has_room = self.nodes.len() < (MOST_POSITIONS + kept).min(u32::MAX as usize);
        if has_room {
            self.numbers.entry(position.key).or_insert_with(|| {
                self.nodes.push(Node { position, ending: None, moves: None });
                self.nodes.len() as u32 - 1
            });
        }
        has_room
    }

    pub fn add_ending(&mut self, key: u128, ending: Option<Ending>) {
        if let Some(&number) = self.numbers.get(&key) {
            self.nodes[number as usize].ending = Some(ending);
        }
    }

    /// Moves are remembered only between positions that are.
    pub fn add_moves(&mut self, key: u128, steps: impl Iterator<Item = Step>, kept: usize) {
        let has_room = self.moves < MOST_MOVES + MOVES_FOR_A_KEPT_POSITION * kept;
        let Some(&number) = self.numbers.get(&key).filter(|_| has_room) else { return };
        let edge =
            |Step { after, keeps_turn, points }| Some(Edge { after: *self.numbers.get(&after)?, keeps_turn, points });
        let moves: Option<Box<[Edge]>> = steps.map(edge).collect();
        self.moves += moves.as_ref().map_or(0, |moves| moves.len());
        self.nodes[number as usize].moves = moves;
    }
}
