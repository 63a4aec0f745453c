//! Nim: take any number of counters from one heap. Taking the last wins, or in misère play loses.

mod guide;

use crate::spec::whole_number;
use crate::{Board, Cell, Game, GameError, Guide, Key, Layer, Route, Spec, Style, Value};

const MAX_HEAPS: usize = 16;
/// A position has a move for each counter, so past this many the moves are not all listed.
const MAX_LISTED: u128 = 100_000;
/// The longest heap that is drawn.
pub(crate) const MAX_DRAWN: u64 = 60;
/// Wider than any game's keys, so no table holds it.
const OUTSIDE: Key = Key(u128::MAX);

/// Nim with up to 16 heaps, such as `nim:3+4+5` or `nim:3+4+5,misere`.
///
/// Bouton's theorem gives the value of heaps of any size. Past 100,000 counters no table is made, and
/// [`Game::moves`] lists only the winning moves and, for each heap, taking one counter or all.
///
/// ```
/// use hindsolve_games::{Game, Value, nim::Nim};
///
/// let game = Nim::new(&[3, 4, 5], false)?;
/// assert_eq!(game.known_value(&game.parse_position("1,4,5")?), Some(Value::Loss));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Nim {
    start: Position,
    misere: bool,
    /// The heaps' numbers, smallest starting heap first.
    by_size: Vec<usize>,
}

/// The counters in each heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position([u64; MAX_HEAPS]);

/// Counters taken from a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    heap: usize,
    taken: u64,
}

impl Position {
    fn new(heaps: &[u64]) -> Self {
        Self(std::array::from_fn(|heap| heaps.get(heap).copied().unwrap_or(0)))
    }

    fn nim_sum(&self) -> u64 {
        self.0.iter().fold(0, |sum, heap| sum ^ heap)
    }

    fn only_single_counters(&self) -> bool {
        self.0.iter().all(|&heap| heap <= 1)
    }
}

impl Nim {
    /// The game that starts from these heaps. In misère play, whoever takes the last counter loses.
    pub fn new(heaps: &[u64], misere: bool) -> Result<Self, GameError> {
        if !(1..=MAX_HEAPS).contains(&heaps.len()) {
            return Err(GameError::new(format!("nim takes 1 to {MAX_HEAPS} heaps, not {}", heaps.len())));
        }
        let mut by_size: Vec<usize> = (0..heaps.len()).collect();
        by_size.sort_by_key(|&heap| heaps[heap]);
        Ok(Self { start: Position::new(heaps), misere, by_size })
    }

    fn heaps<'a>(&self, position: &'a Position) -> &'a [u64] {
        &position.0[..self.by_size.len()]
    }

    fn counters(&self, position: &Position) -> u128 {
        self.heaps(position).iter().map(|&heap| u128::from(heap)).sum()
    }

    fn join(&self, position: &Position, separator: &str) -> String {
        self.heaps(position).iter().map(u64::to_string).collect::<Vec<_>>().join(separator)
    }

    fn is_lost(&self, position: &Position) -> bool {
        position.nim_sum() == u64::from(self.misere && position.only_single_counters())
    }

    /// The moves that leave a lost position. Each heap has at most one.
    fn winning_moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        self.heaps(position).iter().enumerate().filter_map(move |(heap, &size)| {
            let sizes_left = [size ^ position.nim_sum(), 0, 1].into_iter().filter(|&left| left < size);
            let mut moves = sizes_left.map(|left| Move { heap, taken: size - left });
            moves.find(|&chosen| self.is_lost(&self.play(position, chosen)))
        })
    }

    /// A key with a digit for each heap, given in the order of `by_size`.
    fn pack(&self, sizes: impl Iterator<Item = u64>) -> Key {
        let push = |key: u128, (size, &heap): (u64, &usize)| {
            let most = self.start.0[heap];
            key.checked_mul(u128::from(most) + 1)?.checked_add(size.into()).filter(|_| size <= most)
        };
        sizes.zip(&self.by_size).try_fold(0, push).map_or(OUTSIDE, Key)
    }

    /// Appends each distinct order of the heaps from `first` on that fits inside the starting heaps.
    fn reorder(&self, position: Position, first: usize, orders: &mut Vec<Position>) {
        let Some(&heap) = self.by_size.get(first) else { return orders.push(position) };
        let rest = &self.by_size[first..];
        for (index, &other) in rest.iter().enumerate() {
            let size = position.0[other];
            if size <= self.start.0[heap] && rest[..index].iter().all(|&tried| position.0[tried] != size) {
                let mut swapped = position;
                swapped.0.swap(heap, other);
                self.reorder(swapped, first + 1, orders);
            }
        }
    }
}

/// Whether the option `misere` was given, with or without its accent.
pub(crate) fn is_misere(spec: &Spec) -> Result<bool, GameError> {
    Ok(spec.flag("misere")? | spec.flag("misère")?)
}

/// A row of counters for each heap, unless one is too long to draw.
pub(crate) fn draw_heaps(heaps: &[u64]) -> Option<Board> {
    let longest = heaps.iter().copied().max().filter(|&longest| longest <= MAX_DRAWN)?.max(1);
    let row = |&heap: &u64| (0..longest).map(|column| if column < heap { 'o' } else { ' ' }).collect();
    Some(Board::new(Style::Heaps, heaps.iter().map(row).collect()))
}

impl Game for Nim {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "nim";
    const EXAMPLE: &'static str = "nim:3+4+5";
    const SUMMARY: &'static str = "Take any number from one heap; the last counter wins, or with ,misere loses";

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        let size = spec.size().ok_or_else(|| GameError::new("nim needs its heaps, as in nim:3+4+5"))?;
        spec.allow_options(&["misere", "misère"])
            .map_err(|error| GameError::new(format!("{error}. Heaps are joined by +, as in nim:3+4+5")))?;
        let heaps = size.split('+').map(|heap| whole_number(heap, &format!("the list of heaps {size:?}")));
        Self::new(&heaps.collect::<Result<Vec<_>, _>>()?, is_misere(spec)?)
    }

    fn spec(&self) -> String {
        format!("nim:{}{}", self.join(&self.start, "+"), if self.misere { ",misere" } else { "" })
    }

    fn start(&self) -> Option<Position> {
        Some(self.start)
    }

    fn outcome(&self, position: &Position) -> Option<Value> {
        (self.counters(position) == 0).then_some(if self.misere { Value::Win } else { Value::Loss })
    }

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let heaps = self.heaps(position).iter().copied().enumerate().filter(|&(_, size)| size > 0);
        if self.counters(position) <= MAX_LISTED {
            return moves.extend(heaps.flat_map(|(heap, size)| (1..=size).map(move |taken| Move { heap, taken })));
        }
        let extremes = heaps.flat_map(|(heap, size)| [1, size].map(|taken| Move { heap, taken }));
        let mut few: Vec<Move> = extremes.chain(self.winning_moves(position)).collect();
        few.sort_by_key(|chosen| (chosen.heap, chosen.taken));
        few.dedup();
        moves.append(&mut few);
    }

    fn play(&self, position: &Position, chosen: Move) -> Position {
        let mut next = *position;
        next.0[chosen.heap] -= chosen.taken;
        next
    }

    /// The counters taken so far.
    fn layer(&self, position: &Position) -> Layer {
        Layer(self.counters(&self.start).saturating_sub(self.counters(position)).try_into().unwrap_or(u64::MAX))
    }

    fn key_bits(&self) -> u32 {
        match self.key(&self.start) {
            // A table must never be built on a shortened list of moves.
            Key(largest) if self.counters(&self.start) > MAX_LISTED || largest >> 127 != 0 => u128::BITS + 1,
            Key(largest) => (largest | 1).ilog2() + 1,
        }
    }

    fn key(&self, position: &Position) -> Key {
        self.pack(self.by_size.iter().map(|&heap| position.0[heap]))
    }

    fn position(&self, Key(mut key): Key) -> Position {
        let mut position = Position::new(&[]);
        for &heap in self.by_size.iter().rev() {
            let base = u128::from(self.start.0[heap]) + 1;
            (position.0[heap], key) = ((key % base) as u64, key / base);
        }
        position
    }

    /// The order of the heaps does not matter.
    fn canonical_key(&self, position: &Position) -> Key {
        let mut sorted = position.0;
        sorted[..self.by_size.len()].sort_unstable();
        self.pack(sorted.into_iter())
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        self.reorder(*position, 0, images);
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        let what = format!("the position {text:?}");
        // Spaces divide heaps only where nothing else does: after `1,2` a space may begin another column of a file.
        let spaced =
            Some(Vec::from_iter(text.split_whitespace())).filter(|words| words.len() > 1 && !text.contains([',', '+']));
        let heaps = spaced.unwrap_or_else(|| text.split([',', '+']).collect());
        let heaps = heaps.into_iter().map(|heap| whole_number(heap, &what)).collect::<Result<Vec<_>, _>>()?;
        if heaps.len() != self.by_size.len() {
            let (given, wanted, game) = (heaps.len(), self.by_size.len(), self.spec());
            return Err(GameError::new(format!(
                "{what} gives {given} of the {wanted} heaps of {game}; an empty one is 0"
            )));
        }
        Ok(Position::new(&heaps))
    }

    fn format_position(&self, position: &Position) -> String {
        self.join(position, ",")
    }

    fn format_move(&self, _position: &Position, chosen: Move) -> String {
        format!("{}:{}", chosen.heap + 1, chosen.taken)
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }

    fn board(&self, position: &Position) -> Option<Board> {
        Some(draw_heaps(self.heaps(position))?.with_row_labels(1..=self.by_size.len()))
    }

    fn route(&self, position: &Position, chosen: Move) -> Option<Route> {
        let to = Cell { row: chosen.heap, column: (position.0[chosen.heap] - chosen.taken) as usize };
        self.heaps(position).iter().all(|&heap| heap <= MAX_DRAWN).then_some(Route { from: None, to })
    }

    /// The ascending lists of heaps that fit under the root's, sorted.
    fn reachable(&self, root: &Position) -> Option<f64> {
        let mut limits = self.heaps(root).to_vec();
        limits.sort_unstable();
        if self.counters(root) > MAX_LISTED {
            return None;
        }
        // How many lists so far end in each size.
        let mut lists = vec![1.0];
        for limit in limits {
            lists.resize(limit as usize + 1, 0.0);
            (1..lists.len()).for_each(|size| lists[size] += lists[size - 1]);
        }
        Some(lists.iter().sum())
    }

    fn known_value(&self, position: &Position) -> Option<Value> {
        Some(if self.is_lost(position) { Value::Loss } else { Value::Win })
    }

    fn explain(&self, position: &Position) -> Option<String> {
        let rule = match (self.misere, position.only_single_counters()) {
            (false, _) => "The side to move loses exactly when it is 0.",
            (true, false) => "While a heap has two or more, the side to move loses exactly when it is 0.",
            (true, true) => "In misère play with no heap above one, the side to move loses exactly when it is 1.",
        };
        let mut text = format!("The nim-sum is {} = {}. {rule}", self.join(position, " xor "), position.nim_sum());
        if self.counters(position) > MAX_LISTED {
            text += " There are too many moves to list: every move that is left out loses.";
        }
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance;

    fn nim(spec: &str) -> Result<Nim, GameError> {
        Nim::from_spec(&spec.parse()?)
    }

    /// The check also holds each known value against those of its moves, which proves the theorem by induction.
    #[test]
    fn games_conform() {
        for spec in ["nim:0", "nim:3+4+5", "nim:5+0+2+2,misere", "nim:1+1+1,misère", "nim:1000000000000000000+7,misere"]
        {
            conformance::check(&nim(spec).unwrap()).unwrap();
        }
    }

    #[test]
    fn huge_heaps_list_their_winning_moves() {
        let game = nim("nim:3+4").unwrap();
        let position = game.parse_position("1000000000000000000,7").unwrap();
        let mut moves = Vec::new();
        game.moves(&position, &mut moves);
        moves.retain(|&chosen| game.known_value(&game.play(&position, chosen)) == Some(Value::Loss));
        assert_eq!(moves, [Move { heap: 0, taken: 999_999_999_999_999_993 }]);
        assert_eq!(game.canonical_key(&position), OUTSIDE);
    }

    #[test]
    fn mistakes_are_named() {
        let game = nim("nim:3+4+5").unwrap();
        for (error, cause) in [
            (nim("nim").unwrap_err(), "needs its heaps"),
            (nim("nim:3,4,5").unwrap_err(), "joined by +"),
            (nim("nim:3++5").unwrap_err(), "whole number"),
            (Nim::new(&[1; 17], false).unwrap_err(), "1 to 16 heaps"),
            (game.parse_position("3,4").unwrap_err(), "2 of the 3 heaps"),
            (game.parse_position("3,-4,5").unwrap_err(), "whole number"),
        ] {
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
