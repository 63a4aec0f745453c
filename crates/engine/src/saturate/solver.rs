//! A solve in memory: the store, what has been solved so far, and making room whenever the store asks.

use std::sync::Mutex;

use hindsolve_games::file::Side;
use hindsolve_games::file::layout::Layout;
use hindsolve_tablebase::saturate::Leaves;
use rustc_hash::FxHashMap;

use super::cache;
use super::ends::Ends;
use super::kernel::{self, Kernel, Pair, Run, Solved, Watch};
use super::moves::{Moves, StateId};
use super::nodes::{Halt, Id, Made, Nodes, joined};
use super::offers::{Frames, Offer};
use super::recurrence::SubGame;
use super::settings::{Setting, SettingId};
use crate::control::lock;

/// So many collections with no setting solved mean that the store only just holds what it must.
const MOST_FRUITLESS_COLLECTIONS: usize = 200;

pub(super) struct Solver<'a, const K: usize> {
    pub layout: &'a Layout,
    pub moves: &'a Moves,
    pub leaves: Leaves,
    pub nodes: Nodes,
    /// Diagrams that a collection keeps, and renames here.
    pub kept: Vec<Id>,
    /// How often ids have changed.
    pub collections: usize,
    may_collect: bool,
    news: Option<Pair>,
    values: Mutex<FxHashMap<SettingId, Pair>>,
    /// Offers between settings are large and often repeated, so none is left to a cache that forgets.
    offered: Mutex<FxHashMap<(Side, StateId, Id, Id), Id>>,
}

impl<'a, const K: usize> Solver<'a, K> {
    pub fn new(layout: &'a Layout, moves: &'a Moves, leaves: Leaves, most_nodes: usize, threads: usize) -> Made<Self> {
        let nodes = Nodes::new(kernel::shape(layout.contents, leaves, moves), most_nodes, threads).ok_or(Halt::Full)?;
        let (kept, values, offered) = Default::default();
        Ok(Self { layout, moves, leaves, nodes, kept, collections: 0, may_collect: true, news: None, values, offered })
    }

    /// A solver on one thread, which gives up when so many nodes have been made.
    pub fn for_trial(layout: &'a Layout, moves: &'a Moves, leaves: Leaves, most_nodes: usize) -> Made<Self> {
        Ok(Self { may_collect: false, ..Self::new(layout, moves, leaves, most_nodes + leaves.count() as usize, 1)? })
    }

    /// Does some work, again after making room as often as that is needed. It may change any id.
    pub fn run<T>(&mut self, watch: Watch<'_>, work: impl Fn(&Self, &Kernel<'_, K>) -> Made<T>) -> Made<T> {
        let (mut fruitless, mut solved, mut salvaged) = (0, 0, Vec::new());
        loop {
            let run = Run::new(watch, self.nodes.lanes.len());
            match work(self, &Kernel::new(&self.nodes, self.moves, self.leaves, &run)) {
                Err(Halt::Full) => {}
                Err(Halt::Forgetful) => {
                    self.nodes.share_out().ok_or(Halt::Full)?;
                    continue;
                }
                done => return done,
            }
            let latest = std::mem::take(&mut *lock(&run.salvaged));
            let is_stuck = latest == salvaged;
            salvaged = latest;
            if self.nodes.grow().is_none() {
                let now = lock(&self.values).len();
                fruitless = if now > std::mem::replace(&mut solved, now) { 0 } else { fruitless + 1 };
                if !self.may_collect || fruitless > if is_stuck { 2 } else { MOST_FRUITLESS_COLLECTIONS } {
                    return Err(Halt::Full);
                }
                self.collect(&mut salvaged)?;
            }
            for &(context, news, values) in &salvaged {
                cache::put(self.nodes.solved.bucket(context, joined(news)), joined(news), !joined(values));
            }
        }
    }

    fn collect(&mut self, salvaged: &mut [Solved]) -> Made<()> {
        let mut values = lock(&self.values);
        let pairs = salvaged.iter_mut().flat_map(|(_, news, values)| [news, values]);
        let mut pairs: Vec<&mut Pair> = pairs.chain(values.values_mut()).chain(&mut self.news).collect();
        let roots = &mut self.kept.iter().copied().chain(pairs.iter().flat_map(|pair| **pair));
        let renamed = self.nodes.collect(roots).ok_or(Halt::Full)?;
        pairs.iter_mut().flat_map(|pair| pair.iter_mut()).chain(&mut self.kept).for_each(|id| *id = renamed(*id));
        lock(&self.offered).clear();
        self.collections += 1;
        Ok(())
    }

    /// What each side has before any move is looked up.
    pub fn news(&mut self, watch: Watch<'_>) -> Made<Pair> {
        let news =
            self.news.map_or_else(|| self.run(watch, |it, kernel| Ends { kernel, layout: it.layout }.news()), Ok)?;
        Ok(*self.news.insert(news))
    }

    pub fn values(&self, setting: SettingId) -> Pair {
        lock(&self.values)[&setting]
    }

    pub fn set_values(&self, setting: SettingId, values: Pair) {
        lock(&self.values).insert(setting, values);
    }

    /// Solves settings whose moves lead only to solved ones.
    pub fn solve(&mut self, all: &[Setting], some: &[SettingId], watch: Watch<'_>) -> Made<()> {
        self.news(watch)?;
        self.run(watch, |solver, kernel| {
            let open: Vec<SettingId> =
                some.iter().copied().filter(|id| !lock(&solver.values).contains_key(id)).collect();
            // Each setting holds nodes while it is under way, so once room is short they go one at a time.
            for ids in open.chunks(if solver.collections == 0 { some.len() } else { 1 }) {
                let (settings, frames) = (Vec::from_iter(ids.iter().map(|&id| &all[id])), &mut Frames::default());
                let mut values = solver.news_of(kernel, &settings, frames)?;
                let games: Vec<SubGame> =
                    settings.iter().zip(&values).map(|(setting, &news)| (setting.context, news)).collect();
                kernel.solve_all(&games, &mut values, frames)?;
                lock(&solver.values).extend(ids.iter().copied().zip(values));
            }
            Ok(())
        })
    }

    fn news_of(&self, kernel: &Kernel<'_, K>, settings: &[&Setting], frames: &mut Frames) -> Made<Vec<Pair>> {
        let under =
            |setting: &Setting, id: Id| setting.contents.iter().fold(id, |id, &it| self.nodes.child(id, it.into()));
        let mut news: Vec<Id> =
            settings.iter().flat_map(|it| self.news.unwrap_or_default().map(|id| under(it, id))).collect();
        let lists = || settings.iter().flat_map(|setting| Side::BOTH.into_iter().zip(&setting.offers)).enumerate();
        for pass in 0..lists().map(|(_, (_, offers))| offers.len()).max().unwrap_or(0) {
            let (mut new, mut offers, mut offered) = (Vec::new(), Vec::new(), lock(&self.offered));
            for (at, (side, (target, state))) in
                lists().filter_map(|(at, (side, list))| Some((at, (side, *list.get(pass)?))))
            {
                let key = (side, state, news[at], self.values(target)[side.other() as usize]);
                match offered.get(&key) {
                    Some(&known) => news[at] = known,
                    None => {
                        offers.push(Offer::new(side, state, key.2, key.3, at));
                        new.push((key, at));
                    }
                }
            }
            kernel.offer_all(self.moves.order.len() - settings[0].contents.len(), &mut offers, &mut news, frames)?;
            offered.extend(new.into_iter().map(|(key, at)| (key, news[at])));
        }
        Ok(news.as_chunks().0.to_vec())
    }

    /// The values of the whole game, once all its settings have theirs.
    pub fn roots(&mut self, settings: usize, watch: Watch<'_>) -> Made<Pair> {
        self.run(watch, |solver, kernel| {
            let root = |side: usize| {
                let mut level: Vec<Id> = (0..settings).map(|setting| solver.values(setting)[side]).collect();
                while level.len() > 1 {
                    let above =
                        level.chunks(solver.layout.contents).map(|below| kernel.node_of(|content| Ok(below[content])));
                    level = above.collect::<Made<_>>()?;
                }
                Ok(level[0])
            };
            Ok([root(0)?, root(1)?])
        })
    }
}
