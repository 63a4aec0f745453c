//! Kalah: seeds are sown round two rows of holes, and whoever stores more of them wins.

mod guide;
mod notation;
#[cfg(test)]
mod tests;

use crate::{Board, Cell, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value};

/// These keep a count in a byte, and a key within 128 bits.
const MOST_HOLES: usize = 12;
const MOST_SEEDS: u64 = u8::MAX as u64;

/// Kalah, such as `kalah:6x4`: six holes a side, with four seeds in each.
///
/// Sowing skips only the opponent's store. A last seed in one's own store keeps the turn. A last seed in one's own
/// empty hole takes itself and the seeds opposite, if there are any, or always with `empty-capture`. The game ends
/// when either side is empty, and the seeds that are left go to their owner.
///
/// ```
/// use hindsolve_games::{Game, kalah::Kalah};
///
/// let game = Kalah::new(3, 2, false)?;
/// assert_eq!(game.lead(&game.parse_position("2,0,3,1/2,2,2,0")?), 1);
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kalah {
    holes: usize,
    seeds: u8,
    empty_capture: bool,
    /// `fewer[n][s]` is how many ways there are to put fewer than `s` seeds into `n + 1` holes.
    fewer: Vec<[u128; 257]>,
}

/// The seeds of the side to move and of its opponent: each has its holes in sowing order, and then its store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position([[u8; MOST_HOLES + 1]; 2]);

/// The hole to sow from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u8);

impl Kalah {
    /// The game with up to 12 holes a side and so many seeds in each, 255 at most in all.
    pub fn new(holes: u64, seeds: u64, empty_capture: bool) -> Result<Self, GameError> {
        let refuse = |why: &str| Err(GameError::new(format!("kalah:{holes}x{seeds} {why}")));
        if holes == 0 || seeds == 0 {
            return refuse("has nothing to sow; give holes and seeds, as in kalah:4x3");
        }
        if holes > MOST_HOLES as u64 || seeds.saturating_mul(2 * holes) > MOST_SEEDS {
            return refuse(&format!(
                "is too large: it takes up to {MOST_HOLES} holes a side and {MOST_SEEDS} seeds in all"
            ));
        }
        let mut fewer = vec![std::array::from_fn(|seeds| seeds as u128); 2 * holes as usize];
        for row in 1..fewer.len() {
            for seeds in 1..fewer[row].len() {
                fewer[row][seeds] = fewer[row][seeds - 1] + fewer[row - 1][seeds];
            }
        }
        Ok(Self { holes: holes as usize, seeds: seeds as u8, empty_capture, fewer })
    }

    fn all_seeds(&self) -> u8 {
        2 * self.holes as u8 * self.seeds
    }

    /// The seeds in each side's holes.
    #[inline]
    fn in_play(&self, position: &Position) -> [u8; 2] {
        position.0.each_ref().map(|side| side[..self.holes].iter().sum())
    }
}

impl Game for Kalah {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "kalah";
    const EXAMPLE: &'static str = "kalah:4x3";
    const SUMMARY: &'static str = "Kalah, by holes and seeds; with ,empty-capture a lone last seed is always taken";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&["empty-capture"])?;
        spec.size().ok_or_else(|| GameError::new("kalah needs its holes and seeds, as in kalah:4x3"))?;
        let (holes, seeds) = spec.dimensions()?;
        Self::new(holes, seeds, spec.flag("empty-capture")?)
    }

    fn spec(&self) -> String {
        format!("kalah:{}x{}{}", self.holes, self.seeds, if self.empty_capture { ",empty-capture" } else { "" })
    }

    fn start(&self) -> Option<Position> {
        Some(Position([std::array::from_fn(|hole| if hole < self.holes { self.seeds } else { 0 }); 2]))
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Value> {
        let is_over = self.in_play(position).contains(&0);
        is_over.then(|| Value::of_margin(self.lead(position) + self.points_left(position)))
    }

    #[inline]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend((0..self.holes).filter(|&hole| position.0[0][hole] > 0).map(|hole| Move(hole as u8)));
    }

    #[inline]
    fn play(&self, &Position(mut sides): &Position, Move(hole): Move) -> Position {
        let (store, mut side, mut at) = (self.holes, 0, usize::from(hole));
        for _ in 0..std::mem::take(&mut sides[0][at]) {
            // The mover's row is one longer, by its store.
            (side, at) = if at + side == store { (1 - side, 0) } else { (side, at + 1) };
            sides[side][at] += 1;
        }
        let [mut own, mut other] = sides;
        if side == 0 && at == store {
            return Position([own, other]);
        }
        let opposite = store - 1 - at;
        if side == 0 && own[at] == 1 && (self.empty_capture || other[opposite] > 0) {
            own[store] += std::mem::take(&mut own[at]) + std::mem::take(&mut other[opposite]);
        }
        Position([other, own])
    }

    #[inline]
    fn keeps_turn(&self, position: &Position, Move(hole): Move) -> bool {
        let holes = self.holes as u16;
        (u16::from(hole) + u16::from(position.0[0][usize::from(hole)])) % (2 * holes + 1) == holes
    }

    #[inline]
    fn has_points(&self) -> bool {
        true
    }

    #[inline]
    fn lead(&self, Position([own, other]): &Position) -> i32 {
        i32::from(own[self.holes]) - i32::from(other[self.holes])
    }

    #[inline]
    fn points_left(&self, position: &Position) -> i32 {
        let [own, other] = self.in_play(position);
        i32::from(own) - i32::from(other)
    }

    /// The seeds in the stores.
    #[inline]
    fn layer(&self, Position([own, other]): &Position) -> Layer {
        Layer((own[self.holes] + other[self.holes]).into())
    }

    fn key_bits(&self) -> u32 {
        (self.fewer[2 * self.holes - 1][usize::from(self.all_seeds()) + 1] - 1).ilog2() + 1
    }

    /// The number of this way to fill the holes, among all ways. Those with fewer seeds come first.
    #[inline]
    fn key(&self, Position([own, other]): &Position) -> Key {
        let (mut seeds, mut key) = (0, 0);
        for (side, fewer) in [own, other].into_iter().zip(self.fewer.chunks(self.holes)) {
            for (count, fewer) in side.iter().zip(fewer) {
                seeds += count;
                key += fewer[usize::from(seeds)];
            }
        }
        Key(key)
    }

    /// The key leaves the stores out, so they share their seeds evenly.
    #[inline]
    fn position(&self, Key(mut key): Key) -> Position {
        let (mut sides, mut seeds) = ([[0; MOST_HOLES + 1]; 2], self.all_seeds());
        let mut drop_to = |fewer: &[u128; 257]| {
            let before = seeds;
            while fewer[usize::from(seeds)] > key {
                seeds -= 1;
            }
            key -= fewer[usize::from(seeds)];
            (before - seeds, seeds)
        };
        let stored = drop_to(&self.fewer[2 * self.holes - 1]).0;
        (sides[0][self.holes], sides[1][self.holes]) = (stored / 2, stored.div_ceil(2));
        for hole in (1..2 * self.holes).rev() {
            let side = usize::from(hole >= self.holes);
            (sides[side][hole - side * self.holes], sides[0][0]) = drop_to(&self.fewer[hole - 1]);
        }
        Position(sides)
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse(self, text)
    }

    fn format_position(&self, position: &Position) -> String {
        position.0.map(|side| side[..=self.holes].iter().map(u8::to_string).collect::<Vec<_>>().join(",")).join("/")
    }

    fn format_move(&self, _: &Position, Move(hole): Move) -> String {
        (hole + 1).to_string()
    }

    /// The side to move sits at the bottom, and seeds go round anticlockwise.
    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, Position([own, other]): &Position) -> Option<Board> {
        let holes = "o".repeat(self.holes);
        let rows = [format!("S{holes} "), format!(" {holes}S")].map(|row| row.chars().collect());
        let pit = |at: usize| {
            [(0, self.holes - at, other[at]), (1, at + 1, own[at])]
                .map(|(row, column, seeds)| (Cell { row, column }, seeds.into()))
        };
        let label = |column| if (1..=self.holes).contains(&column) { column.to_string() } else { String::new() };
        let board = Board::new(Style::Pits, rows.into()).with_numbers((0..=self.holes).flat_map(pit));
        Some(board.with_row_labels(["opponent", "mover"]).with_column_labels((0..self.holes + 2).map(label)))
    }

    fn route(&self, _: &Position, Move(hole): Move) -> Option<Route> {
        Some(Route { from: None, to: Cell { row: 1, column: usize::from(hole) + 1 } })
    }
}
