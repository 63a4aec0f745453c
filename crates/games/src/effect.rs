//! What a move does to the turn and to the points, and the rules that a game must keep about both.

use crate::{Game, GameError, Key, Value};

/// What a move does besides changing the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    /// Whether its player moves again.
    pub keeps_turn: bool,
    /// The net points that it wins for its player. `None` inside a layer, and in a game without points.
    pub points: Option<i32>,
}

impl Effect {
    /// Hands over the turn, and no more.
    pub const PLAIN: Self = Self { keeps_turn: false, points: None };
    /// Keeps the turn, and no more.
    pub const KEPT: Self = Self { keeps_turn: true, points: None };

    /// The effect of the move from `position` to `after`.
    #[inline(always)]
    pub fn of<G: Game>(game: &G, position: &G::Position, chosen: G::Move, after: &G::Position) -> Self {
        let keeps_turn = game.keeps_turn(position, chosen);
        let settles = game.has_points() && game.layer(after) != game.layer(position);
        Self { keeps_turn, points: settles.then(|| points_won(game, position, keeps_turn, after)) }
    }

    /// [`Effect::of`], or the rule about turns or points that the move breaks.
    #[inline(always)]
    pub fn checked<G: Game>(
        game: &G,
        position: &G::Position,
        chosen: G::Move,
        after: &G::Position,
    ) -> Result<Self, GameError> {
        let effect = Self::of(game, position, chosen, after);
        effect.check(game, position, chosen, after).map(|()| effect)
    }

    /// The rule about turns or points that the move of this effect breaks, if any.
    #[inline(always)]
    pub fn check<G: Game>(
        self,
        game: &G,
        position: &G::Position,
        chosen: G::Move,
        after: &G::Position,
    ) -> Result<(), GameError> {
        let same_side = game.to_move(position).zip(game.to_move(after)).map(|(before, after)| is_same(before, after));
        let rule = match same_side {
            Some(true) if !self.keeps_turn => "leaves the same side `to_move`, but `keeps_turn` is false",
            Some(false) if self.keeps_turn => "changes the side `to_move`, but `keeps_turn` is true",
            _ if self.points.is_some() || points_won(game, position, self.keeps_turn, after) == 0 => {
                return Ok(());
            }
            _ if game.has_points() => "changes the `lead`, but stays inside its layer",
            _ => "changes the `lead`, but `has_points` is false",
        };
        Err(broken(game, position, chosen, rule))
    }
}

/// Checks that a finished position's `outcome` follows from its points.
#[inline]
pub fn check_ending<G: Game>(game: &G, position: &G::Position, outcome: Value) -> Result<(), GameError> {
    let (lead, left) = (game.lead(position), game.points_left(position));
    match game.has_points() {
        true if outcome != Value::of_margin(lead.saturating_add(left)) => {
            Err(GameError::new(format!("the `outcome` is a {outcome}, but `lead` is {lead} and `points_left` {left}")))
        }
        false if left != 0 => Err(GameError::new(format!("`points_left` is {left}, but `has_points` is false"))),
        _ => Ok(()),
    }
}

/// All that decides how a position plays: how it ends, or else where its moves lead and to what effect.
/// Positions that share a canonical key must agree on it.
pub fn sequel<G: Game>(game: &G, position: &G::Position) -> impl PartialEq + use<G> {
    let (outcome, mut moves) = (game.outcome(position), Vec::new());
    if outcome.is_none() {
        game.moves(position, &mut moves);
    }
    let follow = |chosen| {
        let after = game.play(position, chosen);
        (game.canonical_key(&after), Effect::of(game, position, chosen, &after))
    };
    let mut children: Vec<(Key, Effect)> = moves.into_iter().map(follow).collect();
    children.sort_unstable();
    children.dedup();
    // With points the outcome depends on the lead, which the key leaves out.
    (outcome.map(|outcome| ((!game.has_points()).then_some(outcome), game.points_left(position))), children)
}

/// Names of sides nearly always differ in their first letter, which saves a call for each move.
#[inline(always)]
fn is_same(one: &str, other: &str) -> bool {
    one.as_bytes().first() == other.as_bytes().first() && (std::ptr::eq(one, other) || one == other)
}

#[inline(always)]
fn points_won<G: Game>(game: &G, position: &G::Position, keeps_turn: bool, after: &G::Position) -> i32 {
    let lead = if keeps_turn { game.lead(after) } else { game.lead(after).saturating_neg() };
    lead.saturating_sub(game.lead(position))
}

#[cold]
fn broken<G: Game>(game: &G, position: &G::Position, chosen: G::Move, rule: &str) -> GameError {
    GameError::new(format!("the move {} {rule}", game.format_move(position, chosen)))
}
