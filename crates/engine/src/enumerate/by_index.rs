//! The `enumerate` method for a game with an [`Index`](hindsolve_games::Index).
//!
//! Nothing needs discovering, so the layers are solved at once, deepest first. A layer's positions
//! depend on one another, so it is one task, whose threads share the work.

mod count;
mod estimate;
mod graph;
mod retrograde;
mod state;

use std::sync::Mutex;
use std::time::Duration;

use hindsolve_games::{Game, GameError};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, Store};
use hindsolve_tablebase::MethodName;
use hindsolve_tablebase::enumerate::by_index::{ENCODING_VERSION, Layout, Span, Values, broken_rule, index_of};

use self::graph::{Graph, IndexedGame};
use self::retrograde::Workspace;
use crate::control::lock;
use crate::{Estimate, Method, Request, Resources, Scheduler, Stats, StatsOptions, Step, Task};

/// The `enumerate` method, by index.
pub struct ByIndex;

impl<G: Game> Method<G> for ByIndex {
    fn plan(&self, game: &G, request: &Request<G>) -> Result<Plan> {
        let layout = choose_layout(game)?;
        let refuse = |kind, cause: &str| Err(Error::new(kind, format!("{} {cause}", game.spec())));
        if game.has_points() {
            return refuse(ErrorKind::BadRequest, "has points, and so is solved by key; give it a start or --from");
        }
        if request.from.is_some() {
            return refuse(ErrorKind::BadRequest, "is solved whole, by its index; leave out --from");
        }
        if request.keep_every != 1 {
            return refuse(ErrorKind::BadRequest, "keeps every layer; leave out --keep-every");
        }
        if let Some((layer, size)) = layout.layers().iter().find(|(_, size)| *size > u64::from(u32::MAX)) {
            let cause = format!("has {size} ranks in layer {}, and the most is {}", layer.0, u32::MAX);
            return refuse(ErrorKind::WillNotFit, &cause);
        }
        Ok(layout.record(request.plan(game, MethodName::Enumerate, ENCODING_VERSION)))
    }

    fn estimate(&self, game: &G, _: &Request<G>, resources: Resources, effort: Duration) -> Result<Estimate> {
        let layout = choose_layout(game)?;
        Ok(estimate::estimate(&IndexedGame::new(game, &layout)?, &layout, resources, effort))
    }

    fn solve(&self, game: &G, scheduler: &Scheduler) -> Result<()> {
        let values = Values::open(scheduler.store(), index_of(game)?.layers())?;
        solve(&IndexedGame::new(game, values.layout())?, &values, scheduler)
    }

    fn count(&self, game: &G, table: &Store, options: &StatsOptions, scheduler: &Scheduler) -> Result<Stats> {
        let values = Values::open(table, index_of(game)?.layers())?;
        count::count(&IndexedGame::new(game, values.layout())?, table, &values, options, scheduler)
    }
}

fn choose_layout<G: Game>(game: &G) -> Result<Layout> {
    let layers = index_of(game)?.layers();
    if layers.is_empty() || !layers.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(broken_rule(game, &GameError::new("its index lists no layers, or lists them out of order")));
    }
    Ok(Layout::choose(layers))
}

fn solve(graph: &dyn Graph, values: &Values, scheduler: &Scheduler) -> Result<()> {
    let spans: Vec<&Span> = values.layout().spans().iter().rev().collect();
    let step = |span: &&Span| {
        let task = Task::new(span.id, ranks(span) as f64).needing(retrograde::memory(ranks(span)));
        Step::new(format!("layer {}", span.id.layer), [task])
    };
    let steps: Vec<Step> = spans.iter().map(step).collect();
    let workspace = Mutex::new(Workspace::new(largest_segment(values.layout()))?);
    scheduler.build(&steps, |job, writer| lock(&workspace).solve_segment(graph, values, spans[job.step], job, writer))
}

fn ranks(span: &Span) -> u64 {
    span.numbers.end - span.numbers.start
}

fn largest_segment(layout: &Layout) -> u64 {
    layout.spans().iter().map(ranks).max().unwrap_or(0)
}
