//! The processes that share one solve. A plain solve is a cluster of one.
//!
//! Every rank runs the method. Rank 0 leads: it alone locks, renames and deletes, it hands out the tasks, and it
//! reports for all. Each call to the scheduler is a meeting: the followers arrive, and wait until the leader lets
//! them proceed. So no file is deleted while a rank may still read it, and ranks that differ are found out.

mod message;
#[cfg(feature = "mpi")]
mod mpi;
mod wire;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::thread;

use hindsolve_storage::{Error, ErrorKind, Result};

pub(crate) use self::message::{Message, Report, Ticket};
pub(crate) use self::wire::{POLL, Wire};
use crate::{Control, Resources, machine};

pub(crate) const LEADER: usize = 0;

/// This process's place among those that share a solve. The default is to be alone.
#[derive(Clone)]
pub struct Cluster {
    rank: usize,
    size: usize,
    /// The ranks on this host, this one included.
    on_host: usize,
    wire: Option<Arc<dyn Wire>>,
}

impl Default for Cluster {
    fn default() -> Self {
        Self { rank: LEADER, size: 1, on_host: 1, wire: None }
    }
}

impl Cluster {
    /// Joins the MPI job that started this process. From here on, a panic ends the process, and with it the job.
    pub fn join() -> Result<Self> {
        #[cfg(feature = "mpi")]
        return mpi::join().map(|([rank, size, on_host], wire)| Self { rank, size, on_host, wire: Some(wire) });
        #[cfg(not(feature = "mpi"))]
        Err(Error::new(
            ErrorKind::BadRequest,
            "--cluster needs MPI, and this hindsolve was built without it; build it with `--features mpi`",
        ))
    }

    /// Whether this is the rank that reports.
    pub fn leads(&self) -> bool {
        self.rank == LEADER
    }

    /// How many ranks there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// These limits for this rank. For those left out, the ranks on one host share its defaults.
    pub fn resources(&self, threads: Option<usize>, memory: Option<u64>) -> Result<Resources> {
        let whole = Resources::new(threads, memory)?;
        // A launcher may have bound this rank to its share of the cores already.
        let cores = whole.threads.min(machine::host_cores() / self.on_host).max(1);
        let share = (whole.memory / self.on_host as u64).max(Resources::LEAST_MEMORY);
        Ok(Resources { threads: threads.unwrap_or(cores), memory: memory.unwrap_or(share) })
    }

    /// Whether the launcher has bound this rank to one core while its host has cores to spare.
    pub fn is_pinned(&self) -> bool {
        self.wire.is_some() && machine::cores() == 1 && machine::host_cores() > self.on_host
    }

    /// Parts from the other ranks. Every rank must call this once, however its solve went. The leader gets its
    /// outcome back, which covers the followers' failures; they get `None`.
    pub fn conclude<T>(self, outcome: Result<T>) -> Option<Result<T>> {
        if self.leads() {
            self.tell_followers(&Message::End);
            self.followers().for_each(|_| self.skip_to(&Message::Left));
            return Some(outcome);
        }
        let dismissed = outcome.as_ref().is_err_and(|error| error.to_string() == DISMISSED);
        if let Err(error) = outcome {
            self.send(LEADER, &Message::failed(&error));
        }
        self.send(LEADER, &Message::Left);
        if !dismissed {
            self.skip_to(&Message::End);
        }
        None
    }

    /// Has the leader answer a question for all. `subject` must be the same on every rank.
    pub(crate) fn agree(
        &self,
        subject: impl Hash,
        control: &Control,
        decide: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        if self.leads() {
            self.gather(subject, control)?;
            return decide().inspect(|&answer| self.release(answer));
        }
        self.arrive(subject, 0);
        match self.wait(control)?.1 {
            Message::Proceed(answer) => Ok(answer),
            other => Err(out_of_turn(LEADER, &other)),
        }
    }

    /// For a follower: tells the leader that this rank has come to a meeting, with so many threads to offer.
    pub(crate) fn arrive(&self, subject: impl Hash, threads: usize) {
        self.send(LEADER, &Message::Arrived { subject: fingerprint(subject), threads: threads as u32 });
    }

    /// For the leader: waits for every follower to arrive, and gives their threads, from rank 1 on.
    pub(crate) fn gather(&self, subject: impl Hash, control: &Control) -> Result<Vec<usize>> {
        let mut offers = vec![0; self.size - 1];
        let ours = self.wire.as_ref().map(|_| fingerprint(subject));
        for _ in self.followers() {
            match self.wait(control)? {
                (rank, Message::Arrived { subject, threads }) if Some(subject) == ours => {
                    offers[rank - 1] = threads as usize;
                }
                (rank, _) => return Err(differs(rank)),
            }
        }
        Ok(offers)
    }

    /// For the leader: ends a meeting.
    pub(crate) fn release(&self, answer: bool) {
        self.tell_followers(&Message::Proceed(answer));
    }

    pub(crate) fn send(&self, to: usize, message: &Message) {
        self.wire.iter().for_each(|wire| wire.send(to, &message.encode()));
    }

    /// The next message and its sender, if one has come. Word that the solve is over is an error.
    pub(crate) fn poll(&self) -> Result<Option<(usize, Message)>> {
        let Some((rank, bytes)) = self.wire.as_ref().and_then(|wire| wire.poll()) else { return Ok(None) };
        match Message::decode(&bytes).ok_or_else(|| differs(rank))? {
            Message::End => Err(Error::new(ErrorKind::Interrupted, DISMISSED)),
            Message::Failed { kind, text } => {
                Err(Error::new(message::kind_named(&kind), format!("rank {rank}: {text}")))
            }
            message => Ok(Some((rank, message))),
        }
    }

    fn wait(&self, control: &Control) -> Result<(usize, Message)> {
        loop {
            if let Some(message) = self.poll()? {
                return Ok(message);
            }
            control.check()?;
            thread::sleep(POLL);
        }
    }

    fn skip_to(&self, last: &Message) {
        let Some(wire) = &self.wire else { return };
        loop {
            match wire.poll() {
                Some((_, bytes)) if Message::decode(&bytes).as_ref() == Some(last) => return,
                Some(_) => {}
                None => thread::sleep(POLL),
            }
        }
    }

    fn followers(&self) -> impl Iterator<Item = usize> {
        1..self.size
    }

    fn tell_followers(&self, message: &Message) {
        self.followers().for_each(|rank| self.send(rank, message));
    }
}

const DISMISSED: &str = "rank 0 has ended the solve";

/// The same for equal subjects in one build of the program.
fn fingerprint(subject: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), subject).hash(&mut hasher);
    hasher.finish()
}

fn differs(rank: usize) -> Error {
    let message = format!("rank {rank} is at another solve; give every rank the same program, game and options");
    Error::new(ErrorKind::BadRequest, message)
}

pub(crate) fn out_of_turn(rank: usize, message: &Message) -> Error {
    Error::new(ErrorKind::Incompatible, format!("rank {rank} sent {message:?} out of turn"))
}

#[cfg(test)]
pub(crate) mod testing {
    //! A cluster of threads.

    use std::sync::Mutex;
    use std::sync::mpsc::{self, Receiver, Sender};

    use super::*;
    use crate::control::lock;

    type Letter = (usize, Vec<u8>);

    struct Channels {
        rank: usize,
        peers: Vec<Sender<Letter>>,
        inbox: Mutex<Receiver<Letter>>,
    }

    impl Wire for Channels {
        fn send(&self, to: usize, message: &[u8]) {
            self.peers[to].send((self.rank, message.to_vec())).expect("no rank leaves before its last message");
        }

        fn poll(&self) -> Option<Letter> {
            lock(&self.inbox).try_recv().ok()
        }
    }

    /// Runs `solve` as each of `size` ranks, and gives the leader's outcome.
    pub fn run<T: Send>(size: usize, solve: impl Fn(usize, Cluster) -> Result<T> + Sync) -> Result<T> {
        let (peers, inboxes): (Vec<_>, Vec<_>) = (0..size).map(|_| mpsc::channel()).unzip();
        thread::scope(|scope| {
            let start = |(rank, inbox)| {
                let wire = Channels { rank, peers: peers.clone(), inbox: Mutex::new(inbox) };
                let (cluster, solve) = (Cluster { rank, size, on_host: size, wire: Some(Arc::new(wire)) }, &solve);
                scope.spawn(move || cluster.clone().conclude(solve(rank, cluster)))
            };
            let ranks: Vec<_> = inboxes.into_iter().enumerate().map(start).collect();
            ranks.into_iter().find_map(|rank| rank.join().unwrap()).unwrap()
        })
    }
}
