//! The check on game logic: each position's verdict must follow from its moves' verdicts.
//!
//! Finished positions are judged by the rules, so a table that passes everywhere is right by induction.
//! A book is checked as far as its deepest ply, whose moves are judged by the search.

use std::collections::HashSet;

use fastrand::Rng;
use hindsolve_games::Key;
use hindsolve_query::{Derived, Error, ErrorKind, Position, Result, Table, Value, Verdict};

use crate::random::random_position;

/// A table is checked everywhere if that takes at most about this many probes.
const PROBES_FOR_ALL: u64 = 40_000_000;
/// A walk over every position is tried up to this many of them, in a table of up to this size.
const POSITIONS_IN_A_WALK: usize = 4_200_000;
const BYTES_FOR_A_WALK: u64 = 1 << 20;
/// A sample of no given size ends at whichever of these comes first.
const USUAL_SAMPLES: u64 = 100_000;
const USUAL_PROBES: u64 = 10_000_000;
/// The same, for the positions of a book's deepest ply. All of those are checked only if so few cells are left.
const USUAL_SEARCHES: u64 = 200;
const CELLS_OF_A_QUICK_SEARCH: usize = 16;
/// A shallow book has fewer such positions, so a sample also ends when so many games have reached that ply.
const USUAL_ARRIVALS: u64 = 5 * USUAL_SEARCHES;
const LONGEST_PLAY: usize = 100;
const MISMATCHES_KEPT: usize = 20;

/// What to check.
#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    /// Sample this many positions, even in a small table.
    pub samples: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
    /// Check this position, those after its best moves, and what can follow it.
    pub at: Option<Position>,
}

/// A position whose verdict is not what it should be.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The position.
    pub position: String,
    /// What the table says.
    pub stored: Verdict,
    /// What its moves give. With points the two may be equal, and only the stored plies wrong.
    pub derived: Verdict,
}

/// What was checked and found.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// Positions checked.
    pub checked: u64,
    /// Positions that an unfinished table cannot answer yet.
    pub skipped: u64,
    /// The different positions of a book's deepest ply that were checked and took a search.
    pub searched: u64,
    /// Whether a search met its time limit, and so ended the check.
    pub timed_out: bool,
    /// Whether every position was checked.
    pub exhaustive: bool,
    /// How many positions are wrong.
    pub mismatches: u64,
    /// The first few of them.
    pub examples: Vec<Mismatch>,
}

/// Checks that verdicts follow from their moves' verdicts: everywhere in a small table, else by sampling.
pub fn audit(table: &Table, options: &AuditOptions) -> Result<Audit> {
    let deepest = table.last_kept_ply();
    let mut auditor = Auditor {
        table,
        deepest,
        arrivals: deepest.map(|_| Arrivals::default()),
        audit: Audit::default(),
        probes: 0,
        random: Rng::with_seed(options.seed),
    };
    if let Some((ply, at)) = deepest.zip(options.at.as_ref())
        && table.rules().layer(at)?.0 > ply as u64
    {
        let message = format!("the book stores nothing past ply {ply}, so there is nothing to check there");
        return Err(Error::new(ErrorKind::BadRequest, message));
    }
    match auditor.run(options) {
        Ok(everywhere) => Ok(Audit { exhaustive: everywhere && auditor.audit.skipped == 0, ..auditor.audit }),
        Err(error) if error.kind() == ErrorKind::TimeLimit => Ok(Audit { timed_out: true, ..auditor.audit }),
        Err(error) => Err(error),
    }
}

struct Auditor<'a> {
    table: &'a Table,
    /// A book's last ply.
    deepest: Option<usize>,
    arrivals: Option<Arrivals>,
    audit: Audit,
    probes: u64,
    random: Rng,
}

/// The positions of a book's deepest ply that have been checked.
#[derive(Default)]
struct Arrivals {
    count: u64,
    searched: HashSet<Option<Key>>,
}

impl Arrivals {
    /// Counts a position, and says whether it is a new one that takes a search.
    fn add(&mut self, table: &Table, position: &Position) -> bool {
        self.count += 1;
        let rules = table.rules();
        rules.takes_a_search(position).unwrap_or(false)
            && rules.key(position).is_ok_and(|key| self.searched.insert(key))
    }
}

impl Auditor<'_> {
    /// Whether it went everywhere.
    fn run(&mut self, options: &AuditOptions) -> Result<bool> {
        let numbers = self.table.rules().numbers().filter(|_| options.at.is_none());
        let root = options.at.clone().or_else(|| self.table.start());
        let everywhere = options.samples.is_none()
            && match (numbers, &root) {
                (Some(numbers), _) => self.check_all_numbered(numbers)?,
                (None, Some(root)) => self.check_all_after(root)?,
                (None, None) => false,
            };
        if !everywhere {
            root.iter().try_for_each(|root| self.check_with_best_moves(root))?;
            self.sample(root.as_ref(), numbers.is_some(), options.samples)?;
        }
        Ok(everywhere)
    }

    /// Checks one position, and gives the number of its best move if the table could answer.
    fn check(&mut self, position: &Position) -> Result<Option<u64>> {
        let Derived { stored, verdict: derived, is_sound, best, moves } = match self.table.rules().derive(position) {
            Err(error) if error.kind() == ErrorKind::Unfinished => {
                self.audit.skipped += 1;
                return Ok(None);
            }
            other => other?,
        };
        self.audit.checked += 1;
        if let Some(arrivals) = &mut self.arrivals
            && is_deepest(self.table, self.deepest, position)?
        {
            self.audit.searched += u64::from(arrivals.add(self.table, position));
        }
        self.probes += moves + 1;
        if !is_sound {
            self.audit.mismatches += 1;
            if self.audit.examples.len() < MISMATCHES_KEPT {
                self.audit.examples.push(Mismatch { position: self.table.format(position)?, stored, derived });
            }
        }
        Ok(Some(best))
    }

    /// Checks every position by its number, if there are few enough.
    fn check_all_numbered(&mut self, numbers: u64) -> Result<bool> {
        const TRIES: u64 = 200;
        let mut probes = TRIES;
        for _ in 0..TRIES.min(numbers) {
            if let Ok(Some(position)) = self.table.rules().numbered(self.random.u64(..numbers)) {
                probes += self.table.rules().successors(&position)?.len() as u64;
            }
        }
        if probes.saturating_mul(numbers) / TRIES > PROBES_FOR_ALL {
            return Ok(false);
        }
        for number in 0..numbers {
            match self.table.rules().numbered(number) {
                Ok(Some(position)) => drop(self.check(&position)?),
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::Unfinished => self.audit.skipped += 1,
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// Checks every position that can follow `root`, if there are few enough.
    fn check_all_after(&mut self, root: &Position) -> Result<bool> {
        let small = self.table.info().is_ok_and(|info| info.table_bytes <= BYTES_FOR_A_WALK);
        let (table, most) = (self.table, if small { POSITIONS_IN_A_WALK } else { USUAL_SAMPLES as usize });
        let deepest = self.deepest;
        if deepest.zip(table.rules().last_ply()).is_some_and(|(ply, last)| last - ply > CELLS_OF_A_QUICK_SEARCH) {
            return Ok(false);
        }
        let goes_on = |position: &Position| is_deepest(table, deepest, position).map(|stops| !stops);
        Ok(walk(table, root, most, goes_on)? && walk(table, root, most, |at| self.check(at).and_then(|_| goes_on(at)))?)
    }

    /// A win is only as sound as the loss that it leads to, so those are checked with it.
    fn check_with_best_moves(&mut self, position: &Position) -> Result<()> {
        if self.check(position)?.is_some() && !is_deepest(self.table, self.deepest, position)? {
            let moves = self.table.moves(position)?;
            for best in
                moves.iter().filter(|it| it.verdict() == moves[0].verdict() && it.verdict().value() != Value::Loss)
            {
                self.check(&self.table.play(position, best.notation())?)?;
            }
        }
        Ok(())
    }

    fn sample(&mut self, root: Option<&Position>, numbered: bool, samples: Option<u64>) -> Result<()> {
        let enough = |this: &Self| {
            let tried = this.audit.checked + this.audit.skipped;
            let arrivals = this.arrivals.as_ref().map_or(0, |arrivals| arrivals.count);
            let enough_of_the_deepest = this.audit.searched >= USUAL_SEARCHES || arrivals >= USUAL_ARRIVALS;
            let usual = tried >= USUAL_SAMPLES || this.probes >= USUAL_PROBES || enough_of_the_deepest;
            samples.map_or(usual, |samples| tried >= samples)
        };
        while !enough(self) {
            // An even draw rarely meets a lost position, so each is followed by the one after its best move.
            let (mut next, plies) = match numbered.then(|| random_position(self.table, &mut self.random)) {
                None => (root.cloned(), LONGEST_PLAY),
                Some(Err(error)) if error.kind() == ErrorKind::Unfinished => {
                    self.audit.skipped += 1;
                    continue;
                }
                Some(drawn) => (drawn?, 2),
            };
            if next.is_none() {
                break;
            }
            // Careless play ends early and perfect play is narrow: each game gets its own mix.
            let care = if numbered { 1.0 } else { self.random.f64() };
            for _ in 0..plies {
                let Some(position) = next.filter(|_| !enough(self)) else { break };
                let best = self.check(&position)?.filter(|_| self.random.f64() < care);
                if is_deepest(self.table, self.deepest, &position)? {
                    break;
                }
                next = self.table.successor(&position, best.unwrap_or_else(|| self.random.u64(..)))?;
            }
        }
        Ok(())
    }
}

fn is_deepest(table: &Table, deepest: Option<usize>, position: &Position) -> Result<bool> {
    deepest.map_or(Ok(false), |ply| Ok(table.rules().layer(position)?.0 >= ply as u64))
}

/// Visits each position that can follow `root` once, going on where `visit` says so. Gives up, with `false`, past `most` positions.
fn walk(table: &Table, root: &Position, most: usize, mut visit: impl FnMut(&Position) -> Result<bool>) -> Result<bool> {
    let Some(key) = table.rules().key(root)? else { return Ok(false) };
    let (mut seen, mut waiting) = (HashSet::from([key]), vec![root.clone()]);
    while let Some(position) = waiting.pop() {
        if !visit(&position)? {
            continue;
        }
        for after in table.rules().successors(&position)? {
            if table.rules().key(&after)?.is_some_and(|key| seen.insert(key)) {
                waiting.push(after);
            }
        }
        if seen.len() > most {
            return Ok(false);
        }
    }
    Ok(true)
}
