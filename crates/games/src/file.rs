//! Games from a file: a board, rules that rewrite runs of cells, and ends.
//!
//! A file is read into `Rules`, which are laid on the board as a `Layout`. Everything else is derived from that, and so
//! cannot disagree with it: play, symmetries, layers and keys.

mod arrays;
mod builtin;
mod findings;
#[doc(hidden)]
pub mod grid;
mod guide;
mod keys;
mod lay;
#[doc(hidden)]
pub mod layout;
mod matcher;
mod notation;
mod play;
mod position;
mod read;
mod rules;
mod shrink;
mod symmetry;
mod weights;
mod words;

use once_cell::race::OnceBox;

use self::grid::{CellId, members};
use self::keys::Keys;
use self::layout::{Class, Content, Layout, Rewrite};
pub use self::play::Move;
use self::play::Referee;
pub use self::position::Position;
use self::position::{Planes, Progress};
use self::rules::Rules;
#[doc(hidden)]
pub use self::rules::{Need, Side};
#[doc(hidden)]
pub use self::symmetry::Exchange;
use crate::{Arrays, Board, Game, GameError, Guide, Key, Layer, Listing, Route, Spec, Value};

/// A game whose rules are read from a file, as are those of `hex:6x6` and `othello:4x4`.
///
/// ```
/// use hindsolve_games::{Game, Value, file::FileGame};
///
/// let game = FileGame::new("{start: '.../.../...', pieces: [x, o], moves: {do: . -> x}, ends: {win: xxx}}")?;
/// assert_eq!(game.outcome(&game.parse_position("a1 a2 b1 b2 c1")?), Some(Value::Loss));
/// # Ok::<(), hindsolve_games::GameError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FileGame {
    spec: String,
    text: String,
    is_built_in: bool,
    rules: Rules,
    layout: Layout,
    referee: Referee,
    keys: Keys,
    sides: [&'static str; 2],
    /// What can be put on the board, besides nothing.
    letters: &'static str,
}

impl FileGame {
    /// The game in this text.
    pub fn new(text: &str) -> Result<Self, GameError> {
        Self::from_text("game", text, None)
    }

    /// The game is called by the file's `name`, or else by `stem`, and then by a digest of its rules.
    fn from_text(stem: &str, text: &str, size: Option<&str>) -> Result<Self, GameError> {
        let rules = read::read(text, size)?;
        let name = rules.name.as_deref().unwrap_or(stem).to_lowercase();
        let words = name.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty());
        let name =
            words.map(str::to_owned).reduce(|name, word| name + "-" + &word).unwrap_or_else(|| "game".to_owned());
        let size = size.map(|_| format!(":{}x{}", rules.grid.width, rules.grid.height)).unwrap_or_default();
        let spec = format!("{name}@{:08x}{size}", rules.digest >> 32);
        Self::from_rules(rules, spec, text.to_owned())
    }

    fn from_rules(rules: Rules, spec: String, text: String) -> Result<Self, GameError> {
        let layout = lay::lay(&rules)?;
        let symmetries = symmetry::symmetries(&layout);
        let weights = weights::weights(&layout, &symmetries);
        Ok(Self {
            spec,
            text,
            is_built_in: false,
            keys: Keys::new(&layout, symmetries, &weights),
            referee: Referee::new(&layout, weights),
            sides: rules.sides.each_ref().map(|name| lasting(name)),
            letters: lasting(&String::from_iter(&layout.symbols[1..])),
            rules,
            layout,
        })
    }

    /// The rules as they lie on the board.
    #[doc(hidden)]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether each ply puts one piece of the mover's on an empty cell, and hands over the turn.
    #[doc(hidden)]
    pub fn only_places(&self) -> bool {
        let layout = &self.layout;
        let places = |side: Side, rewrite: &Rewrite| match rewrite.writes[..] {
            [(cell, piece)] => {
                layout.pieces[side as usize].has(piece) && rewrite.class(cell, layout.any()) == Class::only(0)
            }
            _ => false,
        };
        layout.stuck.is_some()
            && layout.stages.len() == 1
            && layout.rules().all(|(side, rule)| {
                let mut rewrites = rule.events.iter().map(|(event, _)| &event.rewrite);
                rule.riders.effects.is_empty() && rewrites.all(|it| places(side, it) && it.copies.is_empty())
            })
    }

    /// The same rules on ever smaller boards, to try a method on. They are not to be solved into tables.
    #[doc(hidden)]
    pub fn smaller(&self) -> impl Iterator<Item = Self> {
        let rules = std::iter::successors(Some(self.rules.clone()), |rules| shrink::shrunk(rules, &self.rules.grid));
        rules.skip(1).map_while(|rules| Self::from_rules(rules, String::new(), String::new()).ok())
    }

    /// The motions of the board that map the rules onto themselves, with or without an exchange of the sides.
    #[doc(hidden)]
    pub fn motions(&self) -> Vec<grid::Permutation> {
        let exchanged = self.exchange().into_iter().flat_map(|it| {
            self.keys.symmetries.iter().map(move |motion| motion.map(|cell| it.cells[usize::from(cell)]))
        });
        self.keys.symmetries.iter().copied().chain(exchanged).collect()
    }

    /// A way to turn each board with the second side to move into one that plays alike for the first, if there is one.
    #[doc(hidden)]
    pub fn exchange(&self) -> Option<Exchange> {
        symmetry::exchange(&self.layout, &self.rules)
    }

    /// The position at the start of a turn in which the free cells hold these contents, and any others nothing.
    #[doc(hidden)]
    pub fn arranged(&self, contents: impl IntoIterator<Item = (CellId, Content)>, side: Side) -> Position {
        let blocks =
            members(self.layout.grid.cells & !self.layout.free).map(|it| (it, self.layout.start[usize::from(it)]));
        self.referee.position(Planes::of(blocks.chain(contents)), side, Progress::default())
    }

    fn first_position(&self) -> Position {
        self.arranged((0..).zip(self.layout.start.iter().copied()), Side::First)
    }

    fn legal_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome(position).is_none() {
            self.moves(position, &mut moves);
        }
        moves
    }
}

/// The same text for as long as the program runs, as [`Game::to_move`] needs it. Each is kept once.
fn lasting(text: &str) -> &'static str {
    /// A search tree that needs no lock.
    struct Kept(String, [OnceBox<Kept>; 2]);
    static ROOT: OnceBox<Kept> = OnceBox::new();
    let mut place = &ROOT;
    loop {
        let Kept(kept, others) = place.get_or_init(|| Kept(text.to_owned(), Default::default()).into());
        if kept == text {
            return kept;
        }
        place = &others[usize::from(text > kept.as_str())];
    }
}

impl Game for FileGame {
    type Position = Position;
    type Move = Move;

    const NAME: &'static str = "file";
    const EXAMPLE: &'static str = builtin::LISTINGS[0].example;
    const LISTINGS: &'static [Listing] = &builtin::LISTINGS;
    const FILE_ENDINGS: &'static [&'static str] = &[".yaml", ".yml"];

    fn from_spec(spec: &Spec) -> Result<Self, GameError> {
        spec.allow_options(&[])?;
        match spec.definition() {
            Some(text) => Self::from_text(spec.name().split('@').next().unwrap_or_default(), text, spec.size()),
            None => builtin::game(spec),
        }
    }

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn definition(&self) -> Option<String> {
        (!self.is_built_in).then(|| self.text.clone())
    }

    fn start(&self) -> Option<Position> {
        Some(self.first_position())
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Value> {
        self.referee.outcome(position)
    }

    #[inline(always)]
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.referee.moves(position, moves);
    }

    #[inline(always)]
    fn play(&self, position: &Position, chosen: Move) -> Position {
        self.referee.play(position, chosen)
    }

    #[inline(always)]
    fn keeps_turn(&self, position: &Position, chosen: Move) -> bool {
        self.referee.keeps_turn(position, chosen)
    }

    #[inline(always)]
    fn has_points(&self) -> bool {
        self.layout.has_points
    }

    /// Pieces can be won back, so all points are settled at the end.
    #[inline]
    fn points_left(&self, position: &Position) -> i32 {
        if self.layout.has_points { self.referee.margin(position) } else { 0 }
    }

    #[inline(always)]
    fn layer(&self, position: &Position) -> Layer {
        Layer(position.layer.into())
    }

    #[inline]
    fn key_bits(&self) -> u32 {
        self.keys.bits
    }

    fn key(&self, position: &Position) -> Key {
        self.keys.key(position)
    }

    #[inline(always)]
    fn position(&self, key: Key) -> Position {
        self.keys.position(key)
    }

    #[inline(always)]
    fn canonical_key(&self, position: &Position) -> Key {
        self.keys.least_key(position)
    }

    fn symmetric_images(&self, position: &Position, images: &mut Vec<Position>) {
        images.extend(self.keys.images(position));
    }

    fn parse_position(&self, text: &str) -> Result<Position, GameError> {
        notation::parse_position(self, text)
    }

    fn format_position(&self, position: &Position) -> String {
        notation::format_position(self, position)
    }

    fn format_move(&self, position: &Position, chosen: Move) -> String {
        notation::format_move(self, position, chosen)
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Option<Move>, GameError> {
        notation::parse_move(self, position, text)
    }

    #[inline(always)]
    fn to_move(&self, position: &Position) -> Option<&'static str> {
        Some(self.sides[position.side as usize])
    }

    fn board(&self, position: &Position) -> Option<Board> {
        Some(guide::board(self, position))
    }

    fn route(&self, _position: &Position, chosen: Move) -> Option<Route> {
        let (path, _) = self.referee.origin(chosen)?;
        Some(Route { from: path.from.map(|from| guide::cell(self, from)), to: guide::cell(self, path.to) })
    }

    /// Arrays are held by their keys.
    fn arrays(&self) -> Option<&dyn Arrays<Position>> {
        (self.keys.bits <= u128::BITS).then_some(self)
    }

    fn guide(&self) -> Option<&dyn Guide<Position, Move>> {
        Some(self)
    }
}
