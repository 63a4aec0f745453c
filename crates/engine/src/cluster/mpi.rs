//! The wire, over MPI.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::{panic, process, thread};

use hindsolve_storage::{Error, ErrorKind, Result};
use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Source};

use super::wire::{POLL, Wire};
use crate::control::lock;

/// The status with which Rust ends a program that panics.
const PANICKED: i32 = 101;

/// The lock keeps calls to one thread at a time. Dropping this finalises MPI.
struct Mpi(Mutex<Link>);

struct Link {
    universe: Universe,
    /// Messages that came while one was being sent, with their senders.
    early: VecDeque<(usize, Vec<u8>)>,
}

/// Gives this rank, the number of ranks and the number on this host, and the wire.
pub(super) fn join() -> Result<([usize; 3], Arc<dyn Wire>)> {
    let refuse = |cause: &str| Error::new(ErrorKind::Incompatible, format!("cannot join the cluster: {cause}"));
    let started = mpi::initialize_with_threading(Threading::Serialized);
    let (universe, threading) = started.ok_or_else(|| refuse("this process has already used MPI"))?;
    if threading < Threading::Serialized {
        return Err(refuse("this MPI library does not support MPI_THREAD_SERIALIZED"));
    }
    // Unwinding would finalise MPI, which waits for the other ranks. A launcher ends the job when one just exits.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::exit(PANICKED);
    }));
    let world = universe.world();
    let (rank, size, on_host) = (world.rank() as usize, world.size() as usize, world.split_shared(0).size() as usize);
    let wire = Mpi(Mutex::new(Link { universe, early: VecDeque::new() }));
    Ok(([rank, size, on_host], Arc::new(wire)))
}

impl Wire for Mpi {
    /// MPI may hold any message back until it is received. So this takes in others' messages while it waits, and two
    /// ranks that send to each other at once both get on.
    fn send(&self, to: usize, message: &[u8]) {
        let link = &mut *lock(&self.0);
        let world = link.universe.world();
        let receiver = world.process_at_rank(to as i32);
        mpi::request::scope(|scope| {
            // Debug builds, and so the tests, ask for that worst case.
            let mut request = match cfg!(debug_assertions) {
                true => receiver.immediate_synchronous_send(scope, message),
                false => receiver.immediate_send(scope, message),
            };
            while let Err(pending) = request.test() {
                request = pending;
                match link.receive() {
                    Some(letter) => link.early.push_back(letter),
                    None => thread::sleep(POLL),
                }
            }
        });
    }

    fn poll(&self) -> Option<(usize, Vec<u8>)> {
        let link = &mut *lock(&self.0);
        link.early.pop_front().or_else(|| link.receive())
    }
}

impl Link {
    fn receive(&self) -> Option<(usize, Vec<u8>)> {
        let probe = || self.universe.world().any_process().immediate_matched_probe();
        // A probe that finds nothing is what makes Open MPI take in new messages.
        let (message, status) = probe().or_else(probe)?.matched_receive_vec();
        Some((status.source_rank() as usize, message))
    }
}
