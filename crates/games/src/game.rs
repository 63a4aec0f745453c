//! The trait that gives hindsolve a game's rules.

use crate::{Annotation, Arrays, Board, Countdown, GameError, Guide, Index, Key, Layer, Route, Spec, Value, Verdict};

/// A name that a game is listed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// See [`Game::NAME`].
    pub name: &'static str,
    /// See [`Game::EXAMPLE`].
    pub example: &'static str,
    /// See [`Game::SUMMARY`].
    pub summary: &'static str,
}

/// The rules of a game for two players, with no chance and nothing hidden.
///
/// Every value is for the side to move. A move hands the turn to the other player, unless [`Game::keeps_turn`] says
/// otherwise. A game that is won by a margin gives [`Game::has_points`] and [`Game::lead`].
pub trait Game: Sized + Send + Sync + 'static {
    /// Everything that decides what can happen next. It is always legal.
    type Position: Clone + PartialEq + Send + Sync + 'static;
    /// A move in some position.
    type Move: Copy + PartialEq + Send + Sync + 'static;

    /// What users type before the colon, in lower case.
    const NAME: &'static str;
    /// A whole name that works, such as `connect:7x6`, for `hindsolve games`.
    const EXAMPLE: &'static str = Self::NAME;
    /// One line for `hindsolve games`.
    const SUMMARY: &'static str = "";
    /// The names that the game is listed under, where one type plays several games.
    #[doc(hidden)]
    const LISTINGS: &'static [Listing] =
        &[Listing { name: Self::NAME, example: Self::EXAMPLE, summary: Self::SUMMARY }];
    /// How the names of files of its rules end, such as `.yaml`. Such a file's text is the [`Spec::definition`].
    #[doc(hidden)]
    const FILE_ENDINGS: &'static [&'static str] = &[];
    /// Raise this whenever moves, outcomes, keys or layers change: older tables are then refused, not misread.
    const RULES_VERSION: u32 = 1;

    /// The game of this size and with these options.
    fn from_spec(spec: &Spec) -> Result<Self, GameError>;

    /// The one spelling of this game's whole name, which [`Game::from_spec`] reads back.
    fn spec(&self) -> String {
        Self::NAME.to_owned()
    }

    /// The text of rules that were read at run time. A table stores it, and hands it back as [`Spec::definition`].
    /// [`Game::spec`] must then change whenever the rules do, as by holding a digest of them.
    #[doc(hidden)]
    fn definition(&self) -> Option<String> {
        None
    }

    /// The starting position. A game with none needs an [`Index`].
    fn start(&self) -> Option<Self::Position>;

    /// The result for the side to move if the game is over, and `None` if it goes on.
    fn outcome(&self, position: &Self::Position) -> Option<Value>;

    /// Appends the legal moves of an unfinished position, which has at least one.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after one of [`Game::moves`].
    fn play(&self, position: &Self::Position, chosen: Self::Move) -> Self::Position;

    /// Whether the player who makes this move then moves again, so that [`Game::play`] leaves the same side to move.
    #[inline]
    fn keeps_turn(&self, _position: &Self::Position, _chosen: Self::Move) -> bool {
        false
    }

    /// Whether the game is played for points. Each side then seeks the best final margin, whose sign is the
    /// [`Game::outcome`]. A move that scores must lead to a deeper layer, and endless play scores nothing more.
    #[inline]
    fn has_points(&self) -> bool {
        false
    }

    /// The points that the side to move has won so far, less its opponent's.
    ///
    /// Leave them out of the [`Game::key`]: a table holds only the points still to come, up to 32,767 either way, and
    /// adds the lead when it is asked. [`Game::position`] may give any lead.
    #[inline]
    fn lead(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// The points that a finished position still settles: those of the side to move, less its opponent's.
    #[inline]
    fn points_left(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// The position's layer. Moves may stay inside a layer, and go round in circles there.
    fn layer(&self, position: &Self::Position) -> Layer;

    /// How many bits a [`Key`] needs. Keys of up to 64 bits are fastest, and past 128 `enumerate` refuses the game.
    fn key_bits(&self) -> u32;

    /// Packs a position. Two positions share a key only if they play alike.
    fn key(&self, position: &Self::Position) -> Key;

    /// Unpacks a [`Game::key`].
    fn position(&self, key: Key) -> Self::Position;

    /// The one key that stands for this position and all its symmetric images.
    #[inline]
    fn canonical_key(&self, position: &Self::Position) -> Key {
        self.key(position)
    }

    /// Reads a position, or says what is wrong with it. The word `start` never reaches this.
    fn parse_position(&self, text: &str) -> Result<Self::Position, GameError>;

    /// Reads a position, with whatever else its text says.
    #[doc(hidden)]
    fn parse_annotated(&self, text: &str) -> Result<(Self::Position, Annotation), GameError> {
        Ok((self.parse_position(text)?, Annotation::default()))
    }

    /// Writes a position on one line, so that [`Game::parse_position`] reads it back.
    fn format_position(&self, position: &Self::Position) -> String;

    /// Writes a move. No two moves of one position are written alike.
    fn format_move(&self, position: &Self::Position, chosen: Self::Move) -> String;

    /// Reads a move of an unfinished position that is not spelt as [`Game::format_move`] spells it. `None` if the
    /// text names no legal move, and an error if it could name several.
    fn parse_move(&self, _position: &Self::Position, _text: &str) -> Result<Option<Self::Move>, GameError> {
        Ok(None)
    }

    /// Every move of a game that has the same few throughout, such as a board's columns, and in which a position may
    /// be written as the moves that led to it. Samples then say what was played, and arrays have a place for each move.
    fn all_moves(&self) -> &[Self::Move] {
        &[]
    }

    /// The moves, as [`Game::format_move`] spells them, of a word that holds several with nothing between them.
    fn split_moves(&self, _word: &str) -> Option<Vec<String>> {
        None
    }

    /// The same game, reading and writing its leftmost column as `first`, which is 0 or 1.
    #[must_use]
    fn counting_columns_from(self, _first: u8) -> Self {
        self
    }

    /// The greatest size of a [`Game::score`], in a game that has scores.
    fn greatest_score(&self) -> Option<u32> {
        None
    }

    /// The number that the game's own engines give for this verdict of the position or of one of its moves. It has
    /// the value's sign, and a greater one is better.
    fn score(&self, _position: &Self::Position, _verdict: Verdict) -> Option<i32> {
        None
    }

    /// The name of the side to move, such as `x` or `white`, if the position tells.
    fn to_move(&self, _position: &Self::Position) -> Option<&'static str> {
        None
    }

    /// A picture of the position.
    fn board(&self, _position: &Self::Position) -> Option<Board> {
        None
    }

    /// Where a move shows on [`Game::board`].
    fn route(&self, _position: &Self::Position, _chosen: Self::Move) -> Option<Route> {
        None
    }

    /// The rules and advice in words, and what else people who play the game are shown.
    fn guide(&self) -> Option<&dyn Guide<Self::Position, Self::Move>> {
        None
    }

    /// The value by a theorem, if there is one. It answers positions that no table holds.
    fn known_value(&self, _position: &Self::Position) -> Option<Value> {
        None
    }

    /// A sentence or two on why the position has its value.
    fn explain(&self, _position: &Self::Position) -> Option<String> {
        None
    }

    /// Appends the other positions that are symmetric to this one, so that `stats` can count them apart.
    /// A game that overrides [`Game::canonical_key`] overrides this too. Repeats do no harm.
    fn symmetric_images(&self, _position: &Self::Position, _images: &mut Vec<Self::Position>) {}

    /// About how many positions, up to symmetry, can follow `root`, if a formula tells. `estimate` samples otherwise.
    fn reachable(&self, _root: &Self::Position) -> Option<f64> {
        None
    }

    /// A quick test for an unfinished position with a move that ends the game in its player's favour, whose other
    /// moves then need no look-up. It may always say `false`, and with points it must.
    #[doc(hidden)]
    #[inline]
    fn wins_at_once(&self, _position: &Self::Position) -> bool {
        false
    }

    /// How many moves an unfinished position has. A game that may have millions counts them without a list.
    #[doc(hidden)]
    fn count_moves(&self, position: &Self::Position) -> usize {
        let mut moves = Vec::new();
        self.moves(position, &mut moves);
        moves.len()
    }

    /// The deepest layer, in a game whose layers are its plies.
    #[doc(hidden)]
    fn last_ply(&self) -> Option<usize> {
        None
    }

    /// How boards are read from arrays, if they are.
    #[doc(hidden)]
    fn arrays(&self) -> Option<&dyn Arrays<Self::Position>> {
        None
    }

    /// How `stats` counts the game, if not by its layers.
    #[doc(hidden)]
    fn countdown(&self) -> Option<Countdown> {
        None
    }

    /// Whether two positions may share a canonical key, but for their points. If none can, none are searched for.
    #[doc(hidden)]
    fn merges_positions(&self) -> bool {
        true
    }

    /// The most threads that a solve should call the rules from.
    #[doc(hidden)]
    fn most_threads(&self) -> usize {
        usize::MAX
    }

    /// A dense numbering of the positions, which makes solving faster and the table smaller.
    fn index(&self) -> Option<&dyn Index<Self::Position>> {
        None
    }
}
