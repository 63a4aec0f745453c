//! A game's moves as an automaton that reads the cells in order, and says what each may become.
//!
//! A state is all that is left of the moves that fit the cells so far. Moves that begin alike share their states, so
//! one pass over a diagram offers them all.

use std::collections::{BTreeMap, BTreeSet};

use hindsolve_games::file::Side;
use hindsolve_games::file::grid::CellId;
use hindsolve_games::file::layout::{Class, Content, Layout};
use rustc_hash::FxHashMap;

/// Rules whose tests overlap in very many ways are left to `enumerate`.
const MOST_STATES: usize = 50_000;

/// An index into [`Moves::states`].
pub(super) type StateId = u32;
/// An index into [`Moves::contexts`].
pub(super) type ContextId = u32;

/// A whole move has been read, and the other cells stay as they are.
pub(super) const DONE: StateId = 0;
/// No move fits.
pub(super) const NONE: StateId = StateId::MAX / 2;
/// No move begins in the cells that are left.
pub(super) const IDLE: ContextId = 0;

/// The next cell holds `from` before the move and `to` after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    pub from: Content,
    pub to: Content,
    pub next: StateId,
}

/// A sub-game: the cells from some level down, with the moves that change no cell above.
#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub cells: usize,
    /// The top cell's contents. Moves lead only to those of earlier rounds.
    pub rounds: Vec<Vec<Branch>>,
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub content: Content,
    pub next: ContextId,
    /// For each side, the moves that change the top cell: its new content, and what else they do.
    pub offers: [Vec<(Content, StateId)>; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Moves {
    /// The free cells, from the top level down.
    pub order: Vec<CellId>,
    /// Each state's arcs, in passes that have one from each content. Those that only fill a pass lead to [`NONE`].
    pub states: Vec<Vec<Arc>>,
    pub contexts: Vec<Context>,
    /// All of each side's moves, if it has any.
    pub roots: [Option<StateId>; 2],
    pub root: ContextId,
}

/// Why an order of cells will not do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Unfit {
    /// The moves on these lines can change a cell round in a circle.
    Circle(BTreeSet<usize>),
    TooManyStates,
}

/// What a move asks of one cell and does to it, and the index of the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tail {
    level: usize,
    class: Class,
    write: Option<Content>,
    rest: usize,
}

/// The tail of a move that has been read to its end.
const END: usize = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Pending {
    level: usize,
    has_changed: bool,
    tails: Vec<usize>,
}

#[derive(Default)]
struct Builder {
    arity: usize,
    cells: usize,
    /// Each with the line of a rule that has it.
    tails: Vec<(Tail, usize)>,
    known_tails: FxHashMap<Tail, usize>,
    states: Vec<Vec<Arc>>,
    pending: Vec<Pending>,
    known_states: FxHashMap<Pending, StateId>,
    contexts: Vec<Context>,
    known_contexts: FxHashMap<[Option<StateId>; 2], ContextId>,
}

impl Moves {
    pub fn new(layout: &Layout, order: &[CellId]) -> Result<Self, Unfit> {
        let stay = (0..layout.contents as Content).map(|content| Arc { from: content, to: content, next: DONE });
        let mut builder = Builder {
            arity: layout.contents,
            cells: order.len(),
            tails: vec![(Tail { level: usize::MAX, class: layout.any(), write: None, rest: END }, 0)],
            states: vec![stay.collect()],
            pending: vec![Pending { level: 0, has_changed: true, tails: vec![END] }],
            contexts: vec![Context::default()],
            ..Builder::default()
        };
        let mut roots = [None; 2];
        for side in Side::BOTH {
            let mut tails = BTreeSet::new();
            for rule in &layout.stages[0].rules[side as usize] {
                for (event, _) in &rule.events {
                    let ask = |(level, &cell): (usize, &CellId)| {
                        let write = event.rewrite.writes.iter().find(|write| write.0 == cell).map(|write| write.1);
                        let class = event.rewrite.class(cell, layout.any());
                        (write.is_some() || class != layout.any()).then_some(Tail { level, class, write, rest: END })
                    };
                    let asked = order.iter().enumerate().rev().filter_map(ask);
                    tails.insert(asked.fold(END, |rest, tail| builder.tail(Tail { rest, ..tail }, rule.line)));
                }
            }
            roots[side as usize] = builder.state(0, false, tails)?;
        }
        let root = builder.context(roots)?;
        let states = builder.states.iter().map(|arcs| in_passes(arcs, layout.contents as Content)).collect();
        Ok(Self { order: order.to_vec(), states, contexts: builder.contexts, roots, root })
    }
}

fn in_passes(arcs: &[Arc], arity: Content) -> Vec<Arc> {
    let leaving = |from: Content| arcs.iter().filter(move |arc| arc.from == from);
    let passes = (0..arity).map(|from| leaving(from).count()).fold(1, usize::max);
    let arc = |pass, from| leaving(from).nth(pass).copied().unwrap_or(Arc { from, to: from, next: NONE });
    (0..passes).flat_map(|pass| (0..arity).map(move |from| arc(pass, from))).collect()
}

impl Builder {
    fn tail(&mut self, tail: Tail, line: usize) -> usize {
        *self.known_tails.entry(tail).or_insert_with(|| {
            self.tails.push((tail, line));
            self.tails.len() - 1
        })
    }

    /// `None` if no move is left. One that changes nothing is none.
    fn state(&mut self, level: usize, has_changed: bool, tails: BTreeSet<usize>) -> Result<Option<StateId>, Unfit> {
        let tails: Vec<usize> = tails.into_iter().filter(|&tail| has_changed || tail != END).collect();
        let pending = match tails[..] {
            [] => return Ok(None),
            [END] => return Ok(Some(DONE)),
            _ => Pending { level, has_changed, tails },
        };
        if let Some(&state) = self.known_states.get(&pending) {
            return Ok(Some(state));
        } else if self.states.len() > MOST_STATES {
            return Err(Unfit::TooManyStates);
        }
        let mut arcs = Vec::new();
        for from in 0..self.arity as Content {
            let mut by_result: BTreeMap<Content, BTreeSet<usize>> = BTreeMap::new();
            for (to, rest) in pending.tails.iter().filter_map(|&tail| self.step(tail, level, from)) {
                by_result.entry(to).or_default().insert(rest);
            }
            for (to, rests) in by_result {
                arcs.extend(self.state(level + 1, has_changed || to != from, rests)?.map(|next| Arc {
                    from,
                    to,
                    next,
                }));
            }
        }
        let state = self.states.len() as StateId;
        self.states.push(arcs);
        self.pending.push(pending.clone());
        self.known_states.insert(pending, state);
        Ok(Some(state))
    }

    /// What the cell becomes and what is left of the move, if it fits.
    fn step(&self, tail: usize, level: usize, from: Content) -> Option<(Content, usize)> {
        match self.tails[tail].0 {
            asked if asked.level == level => asked.class.has(from).then_some((asked.write.unwrap_or(from), asked.rest)),
            _ => Some((from, tail)),
        }
    }

    fn context(&mut self, states: [Option<StateId>; 2]) -> Result<ContextId, Unfit> {
        let Some(some) = states[0].or(states[1]) else { return Ok(IDLE) };
        if let Some(&context) = self.known_contexts.get(&states) {
            return Ok(context);
        } else if self.contexts.len() > MOST_STATES {
            return Err(Unfit::TooManyStates);
        }
        let (mut waiting, level) = (Vec::new(), self.pending[some as usize].level);
        for content in 0..self.arity as Content {
            let arcs = states.map(|state| {
                state
                    .iter()
                    .flat_map(|&it| &self.states[it as usize])
                    .filter(|arc| arc.from == content)
                    .copied()
                    .collect::<Vec<_>>()
            });
            let next = self
                .context(arcs.each_ref().map(|arcs| arcs.iter().find(|arc| arc.to == content).map(|arc| arc.next)))?;
            let offers =
                arcs.map(|arcs| arcs.iter().filter(|arc| arc.to != content).map(|arc| (arc.to, arc.next)).collect());
            waiting.push(Branch { content, next, offers });
        }
        let mut rounds = Vec::new();
        while !waiting.is_empty() {
            let open: Vec<Content> = waiting.iter().map(|branch| branch.content).collect();
            let is_ready = |branch: &Branch| branch.offers.iter().flatten().all(|offer| !open.contains(&offer.0));
            let (ready, later): (Vec<_>, _) = waiting.into_iter().partition(is_ready);
            if ready.is_empty() {
                let tails = states.iter().flatten().flat_map(|&state| &self.pending[state as usize].tails);
                let circles = |tail: &&usize| {
                    open.iter().any(|&from| {
                        self.step(**tail, level, from).is_some_and(|it| it.0 != from && open.contains(&it.0))
                    })
                };
                return Err(Unfit::Circle(tails.filter(circles).map(|&tail| self.tails[tail].1).collect()));
            }
            rounds.push(ready);
            waiting = later;
        }
        self.contexts.push(Context { cells: self.cells - level, rounds });
        self.known_contexts.insert(states, self.contexts.len() as ContextId - 1);
        Ok(self.contexts.len() as ContextId - 1)
    }
}
