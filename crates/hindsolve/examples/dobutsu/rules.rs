//! Dobutsu shogi: lion, giraffe, elephant and chick on a board three wide and four tall.
//!
//! Captured pieces change sides and may be dropped on any empty square. As in Tetsuro Tanaka's analysis of 2009, a
//! game is over when the mover can take the lion, or else when the enemy lion stands on the mover's back rank.

use hindsolve::games::{Board, Game, GameError, Key, Layer, Route, Spec, Value};

use crate::notation;

pub const SQUARES: u8 = 12;

// A square is four bits: 0, or one of these pieces, with `ENEMY` added unless it is the mover's.
pub const CHICK: u8 = 1;
pub const ELEPHANT: u8 = 2;
pub const GIRAFFE: u8 = 3;
pub const HEN: u8 = 4;
pub const LION: u8 = 5;
pub const ENEMY: u8 = 8;

const BACK_RANK: u32 = 0b111;
const FAR_RANK_STARTS: u8 = 9;

/// For each content of each square: the squares that the mover attacks from there, or in the high half the square
/// itself if it holds the enemy lion.
const SIGHT: [[u32; 16]; SQUARES as usize] = {
    // Each piece's steps as a picture: ahead, beside and behind.
    const STEPS: [u32; 6] = [0, 0b010_000_000, 0b101_000_101, 0b010_101_010, 0b111_101_010, 0b111_101_111];
    let mut sight = [[0; 16]; SQUARES as usize];
    let mut case = 0;
    while case < SQUARES as usize * STEPS.len() * 9 {
        let (square, piece, step) = (case / 9 / STEPS.len(), case / 9 % STEPS.len(), case % 9);
        let (rank, file) = ((square / 3 + step / 3).wrapping_sub(1), (square % 3 + step % 3).wrapping_sub(1));
        if STEPS[piece] >> step & 1 == 1 && rank < 4 && file < 3 {
            sight[square][piece] |= 1 << (3 * rank + file);
        }
        sight[square][(ENEMY + LION) as usize] = 1 << (16 + square);
        case += 1;
    }
    sight
};

pub struct Dobutsu;

/// The board as the side to move sees it, so that the rules are written once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Four bits a square, from the mover's near left corner.
    pub squares: u64,
    /// The mover's hand and the enemy's: two bits each for chicks, elephants and giraffes.
    pub hands: [u8; 2],
    /// Only notation needs this, so keys leave it out.
    pub second_to_move: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Step { from: u8, to: u8 },
    Drop { piece: u8, to: u8 },
}

/// What one such piece adds to a hand. A captured hen is a chick again.
pub fn in_hand(piece: u8) -> u8 {
    [0, 1, 1 << 2, 1 << 4, 1, 0, 0, 0][usize::from(piece % ENEMY)]
}

/// How many of this piece a hand holds.
pub fn held(hand: u8, piece: u8) -> u8 {
    hand >> (2 * (piece - CHICK)) & 3
}

impl Position {
    pub fn at(&self, square: u8) -> u8 {
        (self.squares >> (4 * square) & 15) as u8
    }

    pub fn put(&mut self, square: u8, content: u8) {
        self.squares = self.squares & !(15 << (4 * square)) | u64::from(content) << (4 * square);
    }

    /// The same board, seen by the other player.
    pub fn turned(&self) -> Self {
        const LOW: u64 = 0x0f0f_0f0f_0f0f;
        let reversed = ((self.squares & LOW) << 4 | self.squares >> 4 & LOW).swap_bytes() >> 16;
        let occupied = (reversed | reversed >> 1 | reversed >> 2) & 0x1111_1111_1111;
        let (squares, [mover, enemy]) = (reversed ^ (occupied * u64::from(ENEMY)), self.hands);
        Self { squares, hands: [enemy, mover], second_to_move: !self.second_to_move }
    }

    fn mirrored(&self) -> Self {
        const LEFT: u64 = 0x00f0_0f00_f00f;
        Self { squares: (self.squares & LEFT) << 8 | self.squares & LEFT << 4 | self.squares >> 8 & LEFT, ..*self }
    }

    fn sight(&self, square: u8) -> u32 {
        SIGHT[usize::from(square)][usize::from(self.at(square))]
    }

    fn squares_where(&self, wanted: impl Fn(u8) -> bool) -> u32 {
        (0..SQUARES).fold(0, |set, square| set | u32::from(wanted(self.at(square))) << square)
    }
}

fn each(set: u32) -> impl Iterator<Item = u8> {
    let sets = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    sets.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8)
}

impl Game for Dobutsu {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "dobutsu";
    const SUMMARY: &'static str = "Dobutsu shogi: take the lion, or walk your own safely to the far rank";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[])?;
        spec.size().map_or(Ok(Self), |_| Err(GameError::new("dobutsu takes no size")))
    }

    fn start(&self) -> Option<Position> {
        notation::parse("gle/.c./.C./ELG b -").ok()
    }

    fn outcome(&self, position: &Position) -> Option<Value> {
        let sight = (0..SQUARES).fold(0, |sight, square| sight | position.sight(square));
        let enemy_lion = sight >> 16;
        if sight & enemy_lion != 0 { Some(Value::Win) } else { (enemy_lion & BACK_RANK != 0).then_some(Value::Loss) }
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let own = position.squares_where(|content| (CHICK..ENEMY).contains(&content));
        for from in each(own) {
            moves.extend(each(position.sight(from) & !own).map(|to| Move::Step { from, to }));
        }
        let empty = position.squares_where(|content| content == 0);
        for piece in (CHICK..=GIRAFFE).filter(|&piece| held(position.hands[0], piece) > 0) {
            moves.extend(each(empty).map(|to| Move::Drop { piece, to }));
        }
    }

    fn play(&self, position: &Position, chosen: Move) -> Position {
        let mut next = *position;
        match chosen {
            Move::Step { from, to } => {
                let piece = position.at(from);
                next.hands[0] += in_hand(position.at(to));
                next.put(from, 0);
                next.put(to, if piece == CHICK && to >= FAR_RANK_STARTS { HEN } else { piece });
            }
            Move::Drop { piece, to } => {
                next.hands[0] -= in_hand(piece);
                next.put(to, piece);
            }
        }
        next.turned()
    }

    /// Captured pieces come back, so only the end of the game cannot be undone. Giving finished positions a layer
    /// of their own keeps more than half of all positions out of the search for cycles.
    fn layer(&self, position: &Position) -> Layer {
        Layer(self.outcome(position).is_some().into())
    }

    fn key_bits(&self) -> u32 {
        60
    }

    fn key(&self, position: &Position) -> Key {
        Key((u64::from(position.hands[0]) << 54 | u64::from(position.hands[1]) << 48 | position.squares).into())
    }

    fn position(&self, Key(key): Key) -> Position {
        let hands = [(key >> 54) as u8, (key >> 48) as u8 & 63];
        Position { squares: key as u64 & ((1 << 48) - 1), hands, second_to_move: false }
    }

    fn canonical_key(&self, position: &Position) -> Key {
        self.key(position).min(self.key(&position.mirrored()))
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.push(position.mirrored());
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse(text)
    }

    fn format_position(&self, position: &Position) -> String {
        notation::format(position)
    }

    fn format_move(&self, position: &Position, chosen: Move) -> String {
        notation::format_move(position, chosen)
    }

    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(if position.second_to_move { "white" } else { "black" })
    }

    fn board(&self, position: &Position) -> Option<Board> {
        Some(notation::board(position))
    }

    fn route(&self, position: &Position, chosen: Move) -> Option<Route> {
        Some(notation::route(position, chosen))
    }
}
