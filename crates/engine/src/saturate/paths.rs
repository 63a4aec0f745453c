//! Counts the paths through a diagram.
//!
//! Each node gets a polynomial: how many fillings of the cells below it have so many pieces, and of those so many of
//! the second side's.

use std::ops::RangeInclusive;

use hindsolve_games::file::layout::{Class, Content};
use hindsolve_storage::{Error, ErrorKind, Result};
use hindsolve_tablebase::instructions::prefetch;
use rayon::prelude::*;

use super::nodes::{Id, Nodes};
use super::table;
use crate::{Scheduler, units};

/// Boards by their filled cells, and then by the second side's pieces.
pub(super) type Polynomial = Vec<Vec<u64>>;

/// How many nodes ahead their children's polynomials are fetched.
const AHEAD: usize = 4;

/// A diagram on its own. At each level, the leaves come first and stand for themselves.
pub(super) struct Paths {
    arity: usize,
    leaves: Id,
    root: u32,
    /// Each level's edges, as places in the next.
    levels: Vec<Vec<u32>>,
    /// The pieces that are told apart, if any are.
    second: Option<Class>,
}

impl Paths {
    /// `room` is the memory that it may take.
    pub fn new(nodes: &Nodes, root: Id, cells: usize, second: Option<Class>, mut room: u64) -> Result<Self> {
        let (arity, leaves) = (nodes.shape.arity, nodes.shape.leaves);
        let (mut roots, mut levels) = ([root], Vec::new());
        table::by_level(nodes, cells, &mut roots, |edges| {
            let of_leaves = Vec::from_iter((0..leaves).flat_map(|leaf| std::iter::repeat_n(leaf, arity)));
            fits(2 * size_of_val(edges) as u64, room)?;
            room -= size_of_val(edges) as u64;
            levels.push([&of_leaves, edges].concat());
            Ok(())
        })?;
        Ok(Self { arity, leaves, root: roots[0], levels, second })
    }

    pub fn bytes(&self) -> u64 {
        self.levels.iter().map(|edges| size_of_val(&edges[..]) as u64).sum()
    }

    /// Where the terms with so many filled cells begin.
    fn row(&self, filled: usize) -> usize {
        if self.second.is_some() { filled * (filled + 1) / 2 } else { filled }
    }

    /// The terms of all the polynomials at the level that has so many cells left.
    fn terms(&self, left: usize) -> usize {
        self.levels[self.levels.len() - left].len() / self.arity * self.row(left + 1)
    }

    /// The fillings that lead to a leaf. Counts stop at the largest number.
    pub fn to(&self, leaf: Id, room: u64, scheduler: &Scheduler) -> Result<Polynomial> {
        let cells = self.levels.len();
        if self.root != leaf
            && !self.levels.iter().any(|edges| edges[self.arity * self.leaves as usize..].contains(&leaf))
        {
            return Ok((0..=cells).map(|filled| vec![0; self.row(filled + 1) - self.row(filled)]).collect());
        }
        // The crowded levels are low enough for short numbers.
        let short = (u32::MAX.ilog(self.arity.max(2) as u32) as usize).min(cells);
        let bytes = |left: usize| self.terms(left) as u64 * if left < short { 4 } else { 8 };
        fits(2 * (1..=cells).map(bytes).max().unwrap_or(0), room)?;
        let leaves = (0..self.leaves).map(|it| u32::from(it == leaf)).collect();
        let low = self.climb(leaves, 1..=short, u32::wrapping_add, scheduler)?;
        let middle = low.into_iter().map(u64::from).collect();
        let top = self.climb(middle, short + 1..=cells, u64::saturating_add, scheduler)?;
        let terms = &top[self.root as usize * self.row(cells + 1)..];
        Ok((0..=cells).map(|filled| terms[self.row(filled)..self.row(filled + 1)].to_vec()).collect())
    }

    /// Takes polynomials up through the levels that have these numbers of cells left.
    fn climb<T: Copy + Default + Send + Sync>(
        &self,
        mut below: Vec<T>,
        levels: RangeInclusive<usize>,
        add: impl Fn(T, T) -> T + Sync,
        scheduler: &Scheduler,
    ) -> Result<Vec<T>> {
        // Fresh pages would cost more than the sums do.
        let most = levels.clone().map(|left| self.terms(left)).max().unwrap_or(0);
        below.reserve_exact(most.saturating_sub(below.len()));
        let mut sums = Vec::with_capacity(most);
        for left in levels {
            scheduler.check()?;
            self.sum_level(left, &below, &mut sums, &add);
            std::mem::swap(&mut below, &mut sums);
        }
        below.shrink_to_fit();
        Ok(below)
    }

    fn sum_level<T: Copy + Default + Send + Sync>(
        &self,
        left: usize,
        below: &[T],
        sums: &mut Vec<T>,
        add: &(impl Fn(T, T) -> T + Sync),
    ) {
        let edges = &self.levels[self.levels.len() - left];
        let (own, theirs) = (self.row(left + 1), self.row(left));
        sums.resize(self.terms(left), T::default());
        sums.par_chunks_mut(own).enumerate().with_min_len(256).for_each(|(node, sum)| {
            sum.fill(T::default());
            for content in 0..self.arity {
                if let Some(&later) = edges.get((node + AHEAD) * self.arity + content) {
                    below[later as usize * theirs..][..theirs].iter().step_by(64 / size_of::<T>()).for_each(prefetch);
                }
                let child = &below[edges[node * self.arity + content] as usize * theirs..];
                let second = usize::from(self.second.is_some_and(|pieces| pieces.has(content as Content)));
                for filled in 0..left {
                    let target = &mut sum[self.row(filled + usize::from(content != 0)) + second..];
                    let terms = &child[self.row(filled)..self.row(filled + 1)];
                    target.iter_mut().zip(terms).for_each(|(sum, &more)| *sum = add(*sum, more));
                }
            }
        });
    }
}

fn fits(needed: u64, room: u64) -> Result<()> {
    let message = || format!("counting needs at least {} more than --memory allows", units::bytes(needed - room));
    if needed <= room { Ok(()) } else { Err(Error::new(ErrorKind::WillNotFit, message())) }
}
