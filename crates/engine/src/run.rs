//! A whole solve or count: claim the folder, see that the work fits, run the method, finish.

use std::cell::LazyCell;
use std::path::Path;
use std::time::Duration;

use hindsolve_games::Game;
use hindsolve_storage::{Access, Error, ErrorKind, Folder, Plan, Result, Store};
use hindsolve_tablebase::instructions::Instructions;

use crate::{Control, Estimate, Method, Request, Resources, Scheduler, Settings, Stats, StatsOptions};

/// What a solve spends on its own estimate.
const BRIEF_EFFORT: Duration = Duration::from_millis(50);

impl Settings {
    fn suited_to<G: Game>(&self, method: &dyn Method<G>, game: &G, root: Option<&G::Position>) -> Self {
        let most = game.most_threads().min(method.most_threads(game, root, self.resources.memory));
        let resources = Resources { threads: self.resources.threads.min(most), ..self.resources };
        Self { resources, ..self.clone() }
    }
}

/// A finished solve.
pub struct Outcome {
    /// The table.
    pub store: Store,
    /// Whether it was finished and sound before the solve began.
    pub was_complete: bool,
}

/// Solves into the folder `path`, or resumes or repairs what is there.
pub fn solve<G: Game>(
    method: &dyn Method<G>,
    game: &G,
    request: &Request,
    path: &Path,
    settings: &Settings,
) -> Result<Outcome> {
    Instructions::check_cap()?;
    method.check(game, request)?;
    let settings = &settings.suited_to(method, game, request.root(game)?.as_ref());
    let estimate = LazyCell::new(|| method.estimate(game, request, settings.resources, BRIEF_EFFORT));
    let estimate = || (*estimate).clone();
    // A plan can itself be too large, so a new table is weighed before it is planned.
    if settings.cluster.leads() && !settings.force && !path.join("plan").exists() {
        estimate()?.require_fit(&game.spec(), path, settings.resources)?;
    }
    let plan = method.plan(game, request)?;
    solve_plan(&plan, path, settings, &estimate, &|scheduler| method.solve(game, scheduler))
}

fn solve_plan(
    plan: &Plan,
    path: &Path,
    settings: &Settings,
    estimate: &dyn Fn() -> Result<Estimate>,
    work: &dyn Fn(&Scheduler) -> Result<()>,
) -> Result<Outcome> {
    if settings.cluster.leads() {
        settings.control.set_activity("checking files");
        if let Some(store) = Folder::finished(path, plan)
            && is_sound(&store, &settings.control)?
        {
            return Ok(Outcome { store, was_complete: true });
        }
        let estimate = estimate()?;
        if !settings.force {
            estimate.require_fit(&plan.game, path, settings.resources)?;
        }
        let crowding = (settings.resources.threads as f64 / crate::machine::cores() as f64).max(1.0);
        let share = crowding / settings.cluster.size() as f64;
        settings.control.expect_seconds(estimate.seconds.map(|alone| alone * share));
    }
    let scheduler = Scheduler::open(path, plan, settings)?;
    // An unfinished table keeps its own plan, and so the encoding that it was begun in.
    let options: Vec<&str> = plan.options.iter().map(|(name, _)| name.as_str()).collect();
    scheduler.store().plan().require_known(1..=plan.encoding_version, &options)?;
    work(&scheduler)?;
    scheduler.finish()?;
    Ok(Outcome { store: Store::open(path, Access::Mapped)?, was_complete: false })
}

/// Whether every checksum of a finished table holds. The first that does not is passed on as a note.
fn is_sound(store: &Store, control: &Control) -> Result<bool> {
    for name in store.segment_names()? {
        control.check()?;
        match store.verify(&name) {
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::Damaged => {
                control.note(format!("{name} is missing or damaged: repairing the table"));
                return Ok(false);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(true)
}

/// Counts a table's positions, keeping unfinished work in the folder `work`.
pub fn count<G: Game>(
    method: &dyn Method<G>,
    game: &G,
    table: &Store,
    options: &StatsOptions,
    work: &Path,
    settings: &Settings,
) -> Result<Stats> {
    Instructions::check_cap()?;
    let digest = table.manifest().map(|manifest| manifest.digest()).unwrap_or_default();
    let plan = table.plan().clone().with_option("counting", format!("{digest} {options:?}"));
    let scheduler = Scheduler::open(work, &plan, &settings.suited_to(method, game, None))?;
    let counted = method.count(game, table, options, &scheduler);
    let resumable = |error: &Error| {
        use ErrorKind::{Interrupted, Io, TimeLimit, WillNotFit};
        table.manifest().is_some() && matches!(error.kind(), Interrupted | TimeLimit | Io | WillNotFit)
    };
    if !counted.as_ref().is_err_and(resumable) {
        scheduler.dissolve()?;
    }
    counted
}
