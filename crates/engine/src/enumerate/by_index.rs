//! The `enumerate` method for a game with an [`Index`](hindsolve_games::Index).
//!
//! Nothing needs discovering, so the layers are solved at once, deepest first. A small layer is one task, whose
//! threads share the work. A layer of several slices takes a step for each of its passes, and one to pack it.

mod bulk;
mod count;
mod estimate;
mod graph;
mod pack;
mod passes;
mod retrograde;
mod seeds;
mod sets;
mod walk;
mod walker;

use std::time::Duration;

use hindsolve_games::{Game, GameError, Place};
use hindsolve_storage::{Error, ErrorKind, Plan, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::enumerate::by_index::{ENCODING_VERSION, Layout, Span, Values, broken_rule, index_of};
use hindsolve_tablebase::enumerate::{Code, clock_limit};

use self::graph::Graph;
use self::pack::pack;
use self::passes::{Budget, Passes};
use self::retrograde::solve_layer;
use self::walk::IndexedGame;
use crate::{About, Estimate, Job, Method, Request, Resources, Scheduler, Stats, StatsOptions, Step, Task};

/// With more, the offsets in a segment's directory could overflow.
const MOST_RANKS: u64 = 1 << 50;
/// What a rank typically takes in a game with a `Bulk`, and in any other.
const BULK_RANK_SECONDS: f64 = 0.22e-6;
const RANK_SECONDS: f64 = 1e-6;

/// The `enumerate` method, by index.
pub struct ByIndex;

impl<G: Game> Method<G> for ByIndex {
    fn about(&self) -> &'static About {
        &super::ABOUT
    }

    fn claims(&self, game: &G, request: &Request) -> bool {
        game.index().is_some() && request.from.is_none() || clock_limit(game).is_some()
    }

    fn plan(&self, game: &G, request: &Request) -> Result<Plan> {
        let layout = choose_layout(game)?;
        let refuse = |kind, cause: &str| Err(Error::new(kind, format!("{} {cause}", game.spec())));
        if request.from.is_some() {
            return refuse(ErrorKind::BadRequest, "is solved whole, by its index; leave out --from");
        }
        if layout.numbers() > MOST_RANKS {
            return refuse(ErrorKind::WillNotFit, &format!("has over {MOST_RANKS} ranks, the most that a table holds"));
        }
        Ok(layout.record(super::plan(game, request, ENCODING_VERSION)))
    }

    fn estimate(&self, game: &G, _: &Request, resources: Resources, effort: Duration) -> Result<Estimate> {
        let layout = choose_layout(game)?;
        Ok(estimate::estimate(&IndexedGame::new(game, &layout)?, &layout, resources, effort))
    }

    fn work(&self, game: &G, _: &Request) -> Result<Option<f64>> {
        let rank_seconds = if index_of(game)?.bulk().is_some() { BULK_RANK_SECONDS } else { RANK_SECONDS };
        Ok(Some(choose_layout(game)?.numbers() as f64 * rank_seconds))
    }

    fn solve(&self, game: &G, scheduler: &Scheduler) -> Result<()> {
        let values = Values::open(scheduler.store(), index_of(game)?.layers())?;
        let graph = IndexedGame::new(game, values.layout())?;
        Solver { graph: &graph, values: &values, scheduler, budget: Budget::new(scheduler, values.layout()) }.solve()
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

struct Solver<'a> {
    graph: &'a dyn Graph,
    values: &'a Values,
    scheduler: &'a Scheduler,
    budget: Budget,
}

impl Solver<'_> {
    /// The cost of a task is counted in ranks.
    fn solve(&self) -> Result<()> {
        let layout = self.values.layout();
        self.scheduler.expect_cost(layout.numbers() as f64);
        let is_small = |span: &Span| layout.layers()[span.layers.start].1 <= layout.slice();
        let runs = layout.spans().chunk_by(|a, b| a.layers == b.layers || is_small(a) && is_small(b));
        runs.rev().try_for_each(|spans| if is_small(&spans[0]) { self.small(spans) } else { self.sliced(spans) })
    }

    /// Solves each of these segments in one task.
    fn small(&self, spans: &[Span]) -> Result<()> {
        let step = |span: &Span| Step::new(format!("layer {}", span.id.layer), [self.task(span, span.ranks() as f64)]);
        let steps: Vec<Step> = spans.iter().rev().map(step).collect();
        self.scheduler.build(&steps, |job, writer| self.segment(&spans[spans.len() - 1 - job.step], job, writer))
    }

    fn segment(&self, span: &Span, job: &Job<'_>, writer: &mut SegmentWriter) -> Result<()> {
        let layout = self.values.layout();
        let layers = &layout.layers()[span.layers.clone()];
        let mut passes = Passes::new(self.scheduler, &self.budget, Some((job, span.ranks() as f64)));
        if let [layer] = *layers {
            let solved = solve_layer(self.graph, layer, &mut passes, &|place| self.values.get(place))?;
            return pack(span, &|first, codes| solved.fill(first, codes), &self.budget, job, writer);
        }
        // Tiny layers read one another before their segment is written.
        let mut codes = vec![None; span.ranks() as usize];
        let mut end = codes.len();
        for &layer in layers.iter().rev() {
            let deeper = |place: Place| match codes.get((layout.number(place) - span.numbers.start) as usize) {
                Some(code) => Ok(Option::unwrap_or(*code, Code::DRAW)),
                None => self.values.get(place),
            };
            let solved = solve_layer(self.graph, layer, &mut passes, &deeper)?;
            solved.fill(0, &mut codes[end - layer.1 as usize..end]);
            end -= layer.1 as usize;
        }
        let copy = |first: u64, out: &mut [Option<Code>]| out.copy_from_slice(&codes[first as usize..][..out.len()]);
        pack(span, &copy, &self.budget, job, writer)
    }

    /// Solves the one layer whose segments these are. Its scratch stays until they are all written.
    fn sliced(&self, spans: &[Span]) -> Result<()> {
        let layer @ (name, size) = self.values.layout().layers()[spans[0].layers.start];
        let mut passes = Passes::new(self.scheduler, &self.budget, None);
        let files: Vec<SegmentId> = spans.iter().map(|span| span.id).collect();
        let solved = match self.scheduler.has(&files)? {
            true => None,
            false => Some(solve_layer(self.graph, layer, &mut passes, &|place| self.values.get(place))?),
        };
        let cost = (size as f64 - passes.cost()).max(0.0) / spans.len() as f64;
        let step = Step::new(format!("layer {}, packing", name.0), spans.iter().map(|span| self.task(span, cost)));
        self.scheduler.build(&[step], |job, writer| {
            let (span, solved) = (&spans[job.task], solved.as_ref().expect("a sound segment is not built again"));
            let start = span.numbers.start - spans[0].numbers.start;
            pack(span, &|first, codes| solved.fill(start + first, codes), &self.budget, job, writer)
        })?;
        self.scheduler.discard(passes.into_files())
    }

    fn task(&self, span: &Span, cost: f64) -> Task {
        Task::new(span.id, cost).needing(self.budget.task_memory())
    }
}
