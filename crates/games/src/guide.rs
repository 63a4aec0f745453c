//! What a game tells the people who play it. No solver reads any of this.

use crate::{Board, Cell, GameError};

/// Something to point out in a position, such as a check or the line that ended the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// A few words, with no capital or full stop.
    pub text: String,
    /// The cells of [`Game::board`](crate::Game::board) that it is about.
    pub cells: Vec<Cell>,
    /// Whether no play at all can lead to a win, so that people stop though moves are left.
    pub is_dead: bool,
}

impl Remark {
    /// A remark about no cell in particular.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), cells: Vec::new(), is_dead: false }
    }

    /// Marks these cells.
    pub fn at(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.cells.extend(cells);
        self
    }
}

/// What a game has found out about its own rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Sentences about what follows from them.
    pub facts: Vec<String>,
    /// What is likely to be a mistake.
    pub warnings: Vec<String>,
}

/// A game's rules and advice in words, and what the explorer needs to let people handle its pieces.
/// [`Game::guide`](crate::Game::guide) gives it.
///
/// ```
/// use hindsolve_games::{Game, takeaway::Takeaway};
///
/// let game = Takeaway::new(21, &[1, 2, 3], false)?;
/// let advice = game.guide().and_then(|guide| guide.strategy(&game.start()?));
/// assert_eq!(advice.as_deref(), Some("Take 1 to leave 20, then make each round add up to 4."));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
pub trait Guide<Position, Move> {
    /// How a move is made and who wins, in a sentence or two.
    fn rules(&self) -> String;

    /// What sets these rules apart from the usual ones, in sentences to stand under each picture of the board.
    fn reminder(&self) -> Option<String> {
        None
    }

    /// How to play this unfinished position, in words that a class can follow. It may give the value away.
    fn strategy(&self, _position: &Position) -> Option<String> {
        None
    }

    /// What anyone at the board can see. It is shown with values hidden too, so it must not give them away.
    fn remark(&self, _position: &Position) -> Option<Remark> {
        None
    }

    /// The cells that a piece lands on between the two ends of its [`Route`](crate::Route).
    fn hops(&self, _position: &Position, _chosen: Move) -> Vec<Cell> {
        Vec::new()
    }

    /// The letters that [`Guide::arrange`] takes, besides `.`. With none, positions are only typed.
    fn pieces(&self) -> &'static str {
        ""
    }

    /// The position on a board that has been set up, or what is wrong with it. `to_move` is a name that
    /// [`Game::to_move`](crate::Game::to_move) gives, or empty.
    fn arrange(&self, _board: &Board, _to_move: &str) -> Result<Position, GameError> {
        Err(GameError::new("this game's positions are typed, not set up"))
    }

    /// The game file that holds these rules, to copy and change.
    #[doc(hidden)]
    fn file(&self) -> Option<&str> {
        None
    }

    /// What `check` says of the rules, beyond what it can find out of any game.
    #[doc(hidden)]
    fn findings(&self) -> Findings {
        Findings::default()
    }
}

/// A board's rows joined by `/`, which is how several games write a position.
pub(crate) fn grid_text(board: &Board) -> String {
    board.rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/")
}

/// Such as `1 counter left` or `20 counters left`.
pub(crate) fn left(count: u128, thing: &str) -> Remark {
    Remark::new(match count {
        0 => format!("no {thing}s left"),
        1 => format!("1 {thing} left"),
        _ => format!("{count} {thing}s left"),
    })
}

/// Such as `1, 3 or 4`.
pub(crate) fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let mut items: Vec<String> = items.iter().map(ToString::to_string).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
