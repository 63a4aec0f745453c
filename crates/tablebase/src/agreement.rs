//! Whether a table is of the rules that open it. Anyone's own rules may have been edited since the solve, or may read
//! something that has changed, and no name or version is sure to tell.
//!
//! The rules judge finished positions, so a table whose every value follows from its moves' is right by induction.

use std::collections::HashSet;

use hindsolve_games::{Effect, Game};
use hindsolve_storage::{Error, ErrorKind, Plan, Result};

use crate::Probe;
use crate::enumerate::Code;

/// A table is small, and checked everywhere, if it has no more positions and moves than these.
const SMALL_POSITIONS: u64 = 100_000;
const SMALL_MOVES: usize = 1_000_000;
/// The sample of any other ends at whichever of these comes first.
const SAMPLED_POSITIONS: usize = 5000;
const SAMPLED_MOVES: usize = 50_000;
const LONGEST_GAME: usize = 1000;

/// Refuses an `enumerate` table that these rules contradict. What is unfinished or damaged is passed over, and is
/// reported when it is asked for.
pub fn require_agreement<G: Game>(game: &G, table: &dyn Probe<G>, plan: &Plan) -> Result<()> {
    let Some(numbers) = table.numbers().filter(|&numbers| numbers > 0) else { return Ok(()) };
    let mut check = Check { game, table, plan, moves_made: 0 };
    let root = crate::root(game, plan)?;
    let everywhere = numbers <= SMALL_POSITIONS
        && match &root {
            Some(root) if game.index().is_none() || plan.from.is_some() => check.all_after(root)?,
            _ => check.all_numbered(numbers)?,
        };
    if everywhere { Ok(()) } else { check.sample(root.as_ref(), numbers) }
}

struct Check<'a, G: Game> {
    game: &'a G,
    table: &'a dyn Probe<G>,
    plan: &'a Plan,
    moves_made: usize,
}

impl<G: Game> Check<'_, G> {
    /// Whether it went everywhere.
    fn all_after(&mut self, root: &G::Position) -> Result<bool> {
        let (game, mut waiting) = (self.game, vec![root.clone()]);
        let mut seen = HashSet::from([game.canonical_key(root)]);
        while let Some(position) = waiting.pop() {
            if self.moves_made > SMALL_MOVES {
                return Ok(false);
            }
            waiting.extend(self.visit(&position)?.into_iter().filter(|after| seen.insert(game.canonical_key(after))));
        }
        Ok(true)
    }

    fn all_numbered(&mut self, numbers: u64) -> Result<bool> {
        for number in 0..numbers {
            if self.moves_made > SMALL_MOVES {
                return Ok(false);
            }
            if let Ok(Some(position)) = self.table.numbered(number) {
                self.visit(&position)?;
            }
        }
        Ok(true)
    }

    fn sample(&mut self, root: Option<&G::Position>, numbers: u64) -> Result<()> {
        let (mut random, mut next, mut plies) = (fastrand::Rng::with_seed(0), None, 0);
        self.moves_made = 0;
        for _ in 0..SAMPLED_POSITIONS {
            if next.is_none() || plies == LONGEST_GAME {
                (next, plies) = (root.cloned().or_else(|| self.table.numbered(random.u64(..numbers)).ok()?), 0);
            }
            let Some(position) = next.take().filter(|_| self.moves_made <= SAMPLED_MOVES) else { continue };
            (next, plies) = (random.choice(self.visit(&position)?), plies + 1);
        }
        Ok(())
    }

    /// Checks one position, and gives those that its moves lead to.
    fn visit(&mut self, position: &G::Position) -> Result<Vec<G::Position>> {
        let (game, mut moves) = (self.game, Vec::new());
        if game.outcome(position).is_some() {
            return Ok(Vec::new());
        }
        game.moves(position, &mut moves);
        self.moves_made += moves.len();
        let children: Vec<G::Position> = moves.iter().map(|&chosen| game.play(position, chosen)).collect();
        let best = moves.iter().zip(&children).try_fold(None, |best, (&chosen, after)| {
            let code = match game.outcome(after) {
                Some(outcome) => Code::finished(game, after, outcome)?,
                None => self.table.code(after)?,
            };
            Ok(best.max(Some(code.before(Effect::of(game, position, chosen, after))?)))
        });
        let fault = match best.and_then(|best| Ok(best == Some(self.table.code(position)?))) {
            Ok(false) => "has a value there that does not follow from its moves",
            Err(error) if Error::kind(&error) == ErrorKind::OutsideTable => "lacks it, or a position that it leads to",
            _ => return Ok(children),
        };
        let (name, position) = (&self.plan.game, game.format_position(position));
        let message = format!(
            "this table of {name} was solved under other rules: these reach {position}, and it {fault}. \
             Delete it and solve again, or solve into another folder"
        );
        Err(Error::new(ErrorKind::Incompatible, message))
    }
}
