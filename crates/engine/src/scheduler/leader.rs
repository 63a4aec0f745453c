//! The leader's side of a run of steps: it finds what is left, hands it out on demand, and names the files.

use hindsolve_storage::{Error, ErrorKind, Result, Written};

use super::ledger::{Ledger, Remaining};
use super::rank::{Rank, Work};
use super::step::{Step, Task, subject};
use super::workers::Workers;
use crate::cluster::{LEADER, Message, Report, Ticket, out_of_turn};
use crate::{Resources, units};

/// Tasks that a rank may have beyond one for each thread, so that waiting for the disk leaves no core idle.
const SPARE_TASKS: usize = 3;

pub(super) struct Leader<'a> {
    pub rank: &'a Rank,
    pub ledger: &'a Ledger,
    pub steps: &'a [Step],
}

/// How busy one rank is.
#[derive(Clone, Copy)]
struct Load {
    threads: usize,
    /// Tasks handed out and not yet computed.
    computing: usize,
    /// Tasks handed out and not yet written.
    unwritten: usize,
}

impl Leader<'_> {
    pub fn build(&self, work: &Work<'_>) -> Result<()> {
        let Rank { cluster, control, resources, .. } = self.rank;
        let threads = [resources.threads].into_iter().chain(cluster.gather(subject(self.steps), control)?);
        let mut loads: Vec<Load> = threads.map(|threads| Load { threads, computing: 0, unwritten: 0 }).collect();
        let remaining = self.rank.pool.install(|| self.ledger.remaining(self.steps, control))?;
        self.announce(&remaining)?;
        let (outcome, late) = Workers::with(self.rank, self.steps, work, |workers| {
            remaining.into_iter().enumerate().try_for_each(|(at, left)| {
                self.run_step(at, &left.tasks, &mut loads, workers)?;
                self.ledger.discard(left.spent)
            })
        });
        // A file that was finished while the solve stopped is work that the next run is spared.
        let salvaged = late.into_iter().try_for_each(|report| self.accept(LEADER, report, &mut loads));
        outcome.and(salvaged).inspect(|()| cluster.release(true))
    }

    /// Tells the user what lies ahead, and refuses now a task that could not run later.
    fn announce(&self, remaining: &[Remaining]) -> Result<()> {
        let control = &self.rank.control;
        let mut undone = 0.0;
        for (step, left) in self.steps.iter().zip(remaining) {
            for task in left.tasks.iter().map(|&place| &step.tasks[place]) {
                self.require_memory(step, task)?;
                undone += task.cost;
            }
        }
        control.begin(self.steps.iter().flat_map(|step| &step.tasks).map(|task| task.cost).sum(), undone);
        let damaged = self.ledger.take_damaged();
        if damaged > 0 {
            let time = control.progress().seconds_left.filter(|&left| left >= 1.0);
            let time = time.map(|left| format!(", with all that is missing, in about {}", units::seconds(left)));
            let files = if damaged == 1 { "file" } else { "files" };
            control.note(format!("rebuilding {damaged} damaged {files}{}", time.unwrap_or_default()));
        }
        Ok(())
    }

    fn require_memory(&self, step: &Step, task: &Task) -> Result<()> {
        let Rank { force, resources, .. } = *self.rank;
        if force || task.memory <= resources.task_memory() {
            return Ok(());
        }
        let [needed, given] = [task.memory.saturating_add(Resources::OVERHEAD), resources.memory].map(units::bytes);
        let message =
            format!("{} needs {needed} of memory and has {given}; raise --memory, or try --force", step.label);
        Err(Error::new(ErrorKind::WillNotFit, message))
    }

    /// Runs these tasks of one step. The first failure, on any rank, is the one reported.
    fn run_step(&self, at: usize, mut waiting: &[usize], loads: &mut [Load], workers: &Workers<'_, '_>) -> Result<()> {
        let Rank { cluster, control, .. } = self.rank;
        while !waiting.is_empty() || loads.iter().any(|load| load.unwritten > 0) {
            control.check()?;
            if let Some(rank) = least_busy(loads, waiting.len()) {
                control.set_activity(&self.steps[at].label);
                let ticket = Ticket { step: at as u64, task: waiting[0] as u64 };
                waiting = &waiting[1..];
                loads[rank].computing += 1;
                loads[rank].unwritten += 1;
                match rank {
                    LEADER => workers.start(ticket)?,
                    _ => cluster.send(rank, &Message::Run(ticket)),
                }
            } else if let Some((rank, message)) = cluster.poll()? {
                let Message::Report(report) = message else { return Err(out_of_turn(rank, &message)) };
                self.accept(rank, report, loads)?;
            } else if let Some(report) = workers.next_report()? {
                self.accept(LEADER, report, loads)?;
            }
        }
        Ok(())
    }

    fn accept(&self, rank: usize, report: Report, loads: &mut [Load]) -> Result<()> {
        let Report::Written { ticket, writer, bytes, checksum } = report else {
            loads[rank].computing -= 1;
            return Ok(());
        };
        let task = &self.steps[ticket.step as usize].tasks[ticket.task as usize];
        self.ledger.commit(&Written { id: task.output, writer, bytes, checksum })?;
        loads[rank].unwritten -= 1;
        if rank != LEADER {
            self.rank.control.advance(task.cost);
        }
        self.rank.control.segment_written();
        Ok(())
    }
}

/// The rank that should take the next of `waiting` tasks, if any has room.
///
/// A rank holds one task in reserve, to hide the wire's delay, but not near the end of a step, where another rank
/// might be free for it sooner.
fn least_busy(loads: &[Load], waiting: usize) -> Option<usize> {
    let reserve = usize::from(waiting > 2 * (loads.len() - 1));
    let has_room = |load: &Load| load.computing < load.threads + reserve && load.unwritten < load.threads + SPARE_TASKS;
    let free = loads.iter().enumerate().filter(|(_, load)| waiting > 0 && has_room(load));
    free.min_by(|(_, a), (_, b)| (a.computing * b.threads).cmp(&(b.computing * a.threads))).map(|(rank, _)| rank)
}
