//! What the solver knows about one rank, in a word that threads can update at once.

use hindsolve_games::Value;
use hindsolve_tablebase::enumerate::Code;

const OPEN_BITS: u32 = 12;

/// The best verdict so far, above a count of the moves that are still open.
///
/// With no move open the verdict is final, except that a win which is not yet due may get faster.
/// With moves open it is the slowest loss among the moves that leave the layer, or a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State(pub u32);

impl State {
    /// One less than fits, since a move that draws is counted as open for good.
    pub const MOST_MOVES: usize = (1 << OPEN_BITS) - 2;
    pub const MOST_PLIES: u32 = (1 << (31 - OPEN_BITS)) - 4;
    /// A rank that no position has. It reads as a loss too slow ever to fall due.
    pub const HOLE: Self = Self(u32::MAX << OPEN_BITS);

    /// A position with this best move out of the layer, and so many distinct moves inside it.
    #[inline]
    pub fn new(exit: Option<Code>, inside: usize) -> Self {
        let exit = exit.unwrap_or(Code::new(Value::Loss, 0));
        let open = match exit.value() {
            Value::Win => 0,
            Value::Draw => inside + 1,
            Value::Loss => inside,
        };
        Self(exit.0 << OPEN_BITS | open as u32)
    }

    #[inline]
    fn open(self) -> u32 {
        self.0 & ((1 << OPEN_BITS) - 1)
    }

    #[inline]
    pub fn code(self) -> Code {
        Code(self.0 >> OPEN_BITS)
    }

    /// The round in which the position's parents hear of it: its distance, or `u32::MAX` if it has none yet.
    #[inline]
    pub fn due(self) -> u32 {
        if self.open() == 0 && self != Self::HOLE { (self.code().0 - 1) / 2 } else { u32::MAX }
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.open() != 0
    }

    /// The state once an open move is known to have this worth, a win or a loss, if that changes it.
    #[inline]
    pub fn with_move(self, worth: Code) -> Option<Self> {
        let (settled, wins) = (Self(worth.0 << OPEN_BITS), |code: Code| code.0.is_multiple_of(2));
        match self.open() {
            _ if wins(worth) => (self.is_open() || wins(self.code()) && self.0 > settled.0).then_some(settled),
            0 => None,
            1 => Some(Self((self.0 - 1).max(settled.0))),
            _ => Some(Self(self.0 - 1)),
        }
    }

    /// The verdict once the rounds are over, when whatever is still open is drawn.
    #[inline]
    pub fn result(self) -> Option<Code> {
        (self != Self::HOLE).then(|| if self.is_open() { Code::DRAW } else { self.code() })
    }
}
