//! The root's answer, which ends a solve and must keep to `--memory` too. A root may have millions of moves.

use hindsolve_engine::{Request, Resources, units};
use hindsolve_query::{Answer, Error, ErrorKind, Result, Table};

use crate::Registry;
use crate::terminal::options::RunOptions;
use crate::terminal::output::Format;
use crate::terminal::report::MOST_IN_A_GROUP;

/// The picture's cell, or the ranked move with its name, or just the bare move.
const BYTES_FOR_A_CELL: u64 = 200;
const BYTES_FOR_A_BARE_MOVE: u64 = 10;

/// Text leaves out a root that does not fit. JSON and CSV have fields for it, so they are refused before any work.
pub(super) fn require_room(request: &Request, run: &RunOptions, format: Format, registry: &Registry) -> Result<()> {
    let Some(memory) = run.memory.filter(|_| !run.force) else { return Ok(()) };
    let Ok(rules) = registry.open_options().without_table(request.game.clone()) else { return Ok(()) };
    let Ok(root) = rules.parse(request.from.as_deref().unwrap_or_default()) else { return Ok(()) };
    let moves = rules.rules().count_moves(&root)? as u64;
    let needed = match format {
        Format::Text => 0,
        Format::Json => Resources::OVERHEAD / 2 + moves * BYTES_FOR_A_CELL,
        Format::Csv => Resources::OVERHEAD / 2 + moves * BYTES_FOR_A_BARE_MOVE,
    };
    if needed <= memory.max(Resources::LEAST_MEMORY) {
        return Ok(());
    }
    let (moves, [needed, given]) = (units::count(moves), [needed, memory].map(units::bytes));
    let cause = format!("a report of {moves} first moves needs about {needed} of memory, and --memory allows {given}");
    Err(Error::new(ErrorKind::WillNotFit, format!("{cause}; --format text leaves them out")))
}

/// As much of the answer as the format shows. `None` if there is no root, no room for it, or no time to search it.
pub(super) fn answer(table: &Table, run: &RunOptions, format: Format) -> Result<Option<Answer>> {
    let Some(root) = table.start() else { return Ok(None) };
    let cells = table.rules().countdown().map_or(0, |whole| whole.shape.0 * whole.shape.1) as u64;
    let has_all_the_best = |answer: &Answer| answer.best_moves().iter().all(|best| best.stands_for() == 1);
    let answer = match format {
        Format::Text if run.memory.is_some_and(|memory| cells * BYTES_FOR_A_CELL > memory) => return Ok(None),
        Format::Text => table.abridged_answer(&root, MOST_IN_A_GROUP),
        Format::Json => table.answer(&root),
        Format::Csv => (table.abridged_answer(&root, MOST_IN_A_GROUP))
            .and_then(|answer| if has_all_the_best(&answer) { Ok(answer) } else { table.answer(&root) }),
    };
    match answer {
        Err(error) if error.kind() == ErrorKind::TimeLimit => Ok(None),
        answer => answer.map(Some),
    }
}
