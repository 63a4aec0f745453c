//! A rule that draws a game which stays too long in one layer, as chess's fifty-move rule does.

/// The rule, and a position's count of plies under it. The count is no part of a key or a rank. Only a game with
/// a [`Bulk`](super::Bulk) may have one.
///
/// Each such game has two names. Under one the tables obey the rule, and hold the plies until the layer is left or the
/// game won. Under the other they ignore it, and hold the plies to the end.
pub trait Clock<Position>: Sync {
    /// The most plies in one layer, if tables of this game obey the rule.
    fn limit(&self) -> Option<u32>;

    /// The name under which they do.
    fn obeying_game(&self) -> String;

    /// The plies that the rule still allows, unless the position is played without it.
    fn plies_left(&self, position: &Position) -> Option<u32>;

    /// The same position in a game that is really played, where the rule holds whatever the count.
    fn started(&self, position: &Position) -> Position;

    /// The position as a table holds it, with no plies counted.
    fn reset(&self, position: &Position) -> Position;
}
