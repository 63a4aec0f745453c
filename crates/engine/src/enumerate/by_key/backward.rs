//! The backward pass: values each group from the deeper ones, and writes its segments.
//!
//! Where no move stays inside a group, its segments are independent tasks. Otherwise each segment first lists its
//! links, one task propagates values along all of them, and then the segments are written.

use std::ops::Range;

use hindsolve_games::Effect;
use hindsolve_storage::{Error, ErrorKind, Result, SegmentId, SegmentWriter, Store};
use hindsolve_tablebase::enumerate::Code;
use hindsolve_tablebase::enumerate::by_key::{CONTENTS, Contents, Extent, Reader, write_segment};

use super::cycles;
use super::directory::Directory;
use super::discovery::LANE_BYTES;
use super::expand::{Audit, Batch, Expand, Parent, Word};
use super::group::Group;
use super::links::LinkWriter;
use super::lookup::{Child, Finder, SegmentCache, Sources};
use super::unpacked::Unpacked;
use crate::enumerate::space::Space;
use crate::{Job, Scheduler, Step, Task};

/// Look-ups gain nothing from longer batches, and push them out of the cache.
const BATCH_MOVES: usize = 1 << 11;

/// A group, and its segments' places in the contents.
struct Part<'a> {
    group: &'a Group,
    segments: Range<usize>,
}

/// What a step does for its group.
#[derive(Clone, Copy)]
enum Stage {
    Solve,
    Link,
    Propagate,
    Write,
}

pub(super) fn solve<K: Word>(rules: &dyn Expand<K>, groups: &[Group], scheduler: &Scheduler) -> Result<()> {
    let store = scheduler.store();
    let space = Space::new(store.path(), scheduler.resources().task_memory() / 2);
    let listing = Step::new("listing segments", [Task::new(CONTENTS, 0.0)]);
    scheduler.build(&[listing], |_, out| cut::<K>(groups, store, &space)?.write(out))?;
    let contents = Contents::read(store)?;
    let extents = contents.extents();

    let after = |layer| extents.partition_point(|extent| extent.first.layer <= layer);
    let part =
        |group| Part { group, segments: extents.partition_point(|l| l.first.layer < group.first)..after(group.last) };
    let parts: Vec<Part<'_>> = groups.iter().rev().map(part).collect();
    let mut stages = Vec::new();
    for part in &parts {
        let all: &[Stage] = match part.group.is_tangled() {
            true => &[Stage::Link, Stage::Propagate, Stage::Write],
            false => &[Stage::Solve],
        };
        if part.group.is_tangled() && part.group.positions > u32::MAX.into() {
            let message = format!(
                "{} has cycles and over 2^32 positions; split it, or give the game an index",
                part.group.label()
            );
            return Err(Error::new(ErrorKind::WillNotFit, message));
        }
        stages.extend(all.iter().map(|&stage| (part, stage)));
    }
    let steps: Vec<Step> = stages.iter().map(|&(part, stage)| step(part, stage, extents)).collect();

    let finished = parts.iter().rev().flat_map(|part| part.segments.clone().map(|_| part.group.moves == 0)).collect();
    let pass = Pass { rules, store, extents, finished, space, cache: SegmentCache::new() };
    scheduler.build(&steps, |job, out| {
        let (part, stage) = stages[job.step];
        match stage {
            Stage::Solve => pass.solve(part, job, out),
            Stage::Link => pass.link(part, job, out),
            Stage::Propagate => {
                pass.cache.clear();
                let files = extents[part.segments.clone()].iter().map(|extent| store.segment(links(extent)));
                let files = files.collect::<Result<Vec<_>>>()?;
                cycles::propagate(&files, part.group.positions as usize, &pass.space, scheduler.resources(), job, out)
            }
            Stage::Write => pass.write(part, job, out),
        }
    })
}

/// Cuts each group into equal segments: enough to share among many machines, and none too long to unpack.
fn cut<K: Word>(groups: &[Group], store: &Store, space: &Space) -> Result<Contents> {
    let mut contents = Contents::default();
    for group in groups {
        let (chunks, work) = (group.own_chunks::<K>(store)?, group.positions + group.moves);
        let segments = (work >> 19).clamp(1, 16).max((work >> 23).min(256)).max(group.positions >> 22);
        let length = group.positions.div_ceil(segments);
        for start in (0..group.positions).step_by(length as usize) {
            for first in Unpacked::unsolved(&chunks, start..start + 1, space)?.addresses() {
                contents.push(first, length.min(group.positions - start));
            }
        }
    }
    Ok(contents)
}

fn links(extent: &Extent) -> SegmentId {
    SegmentId::scratch("links", extent.id.layer, extent.id.index)
}

fn verdicts(group: &Group) -> SegmentId {
    SegmentId::scratch("verdicts", group.first.0, 0)
}

fn step(part: &Part<'_>, stage: Stage, extents: &[Extent]) -> Step {
    let (group, own) = (part.group, extents[part.segments.clone()].iter());
    let task = |file, share: f64, extent: &Extent| Task::new(file, share * extent.count() as f64).needing(LANE_BYTES);
    let (verb, tasks) = match stage {
        Stage::Solve => ("solving", own.map(|extent| task(extent.id, 1.0, extent)).collect()),
        Stage::Link => ("linking", own.map(|extent| task(links(extent), 0.7, extent)).collect()),
        Stage::Propagate => {
            ("solving", vec![Task::new(verdicts(group), 0.25 * group.positions as f64).reading(own.map(links))])
        }
        Stage::Write => {
            ("writing", own.map(|extent| task(extent.id, 0.05, extent).reading([verdicts(group)])).collect())
        }
    };
    Step::new(format!("{verb} {}", group.label()), tasks)
}

struct Pass<'a, K> {
    rules: &'a dyn Expand<K>,
    store: &'a Store,
    extents: &'a [Extent],
    /// See [`Sources::finished`].
    finished: Vec<bool>,
    space: Space,
    cache: SegmentCache,
}

impl<K: Word> Pass<'_, K> {
    fn solve(&self, part: &Part<'_>, job: &Job<'_>, out: &mut SegmentWriter) -> Result<()> {
        let own = self.unsolved(part, part.segments.start + job.task)?;
        let mut codes = self.space.zeroed::<u32>(own.len())?;
        let mut slots = codes.iter_mut();
        self.visit(part, &own, job, |best, _, _| {
            slots.next().into_iter().for_each(|slot| *slot = best.unwrap_or(Code::DRAW).0);
            Ok(())
        })?;
        job.count_work(own.len() as u64);
        write_segment(own.with(&codes).map(|(address, code)| (address, Code(code))), self.store.plan(), out)
    }

    fn link(&self, part: &Part<'_>, job: &Job<'_>, out: &mut SegmentWriter) -> Result<()> {
        let own = self.unsolved(part, part.segments.start + job.task)?;
        let mut links = LinkWriter::new(part.group.positions, out);
        self.visit(part, &own, job, |exit, children, effects| {
            let inside = |(at, child): (usize, &Child)| match *child {
                Child::Inside(number) => Some((number, effects.get(at).is_some_and(|effect| effect.keeps_turn))),
                Child::Solved(_) => None,
            };
            links.push(exit, children.iter().enumerate().filter_map(inside))
        })?;
        links.flush()
    }

    fn write(&self, part: &Part<'_>, job: &Job<'_>, out: &mut SegmentWriter) -> Result<()> {
        let segment = part.segments.start + job.task;
        let (own, numbers) = (self.unsolved(part, segment)?, self.numbers(part, segment));
        let file = self.store.segment(verdicts(part.group))?;
        let codes = file.bytes(4 * numbers.start..4 * numbers.end)?;
        let positions = own.with(codes.as_chunks().0).map(|(address, code)| (address, Code(u32::from_le_bytes(code))));
        job.count_work(own.len() as u64);
        write_segment(positions, self.store.plan(), out)
    }

    /// Gives each position, in order, the best that it can do without a move inside the group, and its children.
    #[inline]
    fn visit(
        &self,
        part: &Part<'_>,
        own: &Unpacked<K>,
        job: &Job<'_>,
        mut visit: impl FnMut(Option<Code>, &[Child], &[Effect]) -> Result<()>,
    ) -> Result<()> {
        let unpack = |segment| self.directory(part, segment);
        let end = self.extents.partition_point(|extent| extent.first.layer <= part.group.reach);
        let sources = Sources { rules: self.rules, extents: self.extents, finished: &self.finished, unpack: &unpack };
        let mut finder = Finder::new(sources, &self.cache, part.segments.clone(), end);
        let (mut batch, mut children) = (Batch { room: BATCH_MOVES, ..Batch::default() }, Vec::new());
        for (layer, keys) in own.layers() {
            self.rules.for_each_batch(layer, keys, Audit::Skim, &mut batch, |batch| {
                finder.find(batch, &mut children)?;
                let mut done = 0;
                for &parent in &batch.parents {
                    match parent {
                        Parent::Valued(code) => visit(Some(code), &[], &[])?,
                        Parent::Moves(count) => {
                            let moves = done..done + count as usize;
                            done = moves.end;
                            let (own, effects) =
                                (&children[moves.clone()], batch.effects.get(moves).unwrap_or_default());
                            visit(best_exit(own, effects)?, own, effects)?;
                        }
                    }
                }
                job.advance(batch.parents.len() as f64 / own.len() as f64)
            })?;
        }
        Ok(())
    }

    /// See [`Sources::unpack`].
    fn directory(&self, part: &Part<'_>, segment: usize) -> Result<Directory> {
        let extent = &self.extents[segment];
        if !part.segments.contains(&segment) {
            let reader = Reader::open(self.store, extent)?;
            return Directory::new(extent.count() as usize, &self.space, |filer| {
                reader.for_each(|address, code| filer.add::<K>(address, code.0))
            });
        }
        let (own, first) = (self.unsolved(part, segment)?, self.numbers(part, segment).start);
        Directory::new(own.len(), &self.space, |filer| {
            own.addresses().enumerate().for_each(|(at, address)| filer.add::<K>(address, first as u32 + at as u32));
            Ok(())
        })
    }

    /// The numbers of a segment's positions within its group.
    fn numbers(&self, part: &Part<'_>, segment: usize) -> Range<u64> {
        let (base, numbers) = (self.extents[part.segments.start].numbers.start, &self.extents[segment].numbers);
        numbers.start - base..numbers.end - base
    }

    fn unsolved(&self, part: &Part<'_>, segment: usize) -> Result<Unpacked<K>> {
        Unpacked::unsolved(&part.group.own_chunks(self.store)?, self.numbers(part, segment), &self.space)
    }
}

/// The worth of the best move to a solved position, if there is one.
#[inline(always)]
fn best_exit(children: &[Child], effects: &[Effect]) -> Result<Option<Code>> {
    let solved = |child: &Child| if let Child::Solved(code) = *child { Some(code) } else { None };
    if effects.is_empty() {
        return children.iter().filter_map(solved).min().map(|worst| worst.before(Effect::PLAIN)).transpose();
    }
    let mut exits = children.iter().zip(effects).filter_map(|(child, &effect)| Some(solved(child)?.before(effect)));
    exits.try_fold(None, |best, exit| Ok(best.max(Some(exit?))))
}
