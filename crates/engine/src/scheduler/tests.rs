//! The scheduler under a toy method, alone and on a cluster of threads.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

use super::*;
use crate::cluster::testing;
use crate::control::lock;

const LAYERS: u64 = 5;
const WIDTH: u64 = 6;
const TASK_MEMORY: u64 = 10 << 20;

/// What a test does inside each task.
type Hook<'a> = &'a (dyn Fn(&Job<'_>) -> Result<()> + Sync);

/// Layers 0 and 4 are kept, and those between are scratch. A file is made from two of the layer before.
fn file(layer: u64, index: u64) -> SegmentId {
    let make = if layer == 0 || layer == LAYERS - 1 { SegmentId::kept } else { SegmentId::scratch };
    make("toy", layer, index % WIDTH)
}

fn inputs(output: SegmentId) -> Vec<SegmentId> {
    let before = output.layer.checked_sub(1);
    before.map_or(Vec::new(), |layer| vec![file(layer, output.index), file(layer, output.index + 1)])
}

fn open(folder: &Path, settings: &Settings) -> Result<Scheduler> {
    Scheduler::open(folder, &Plan { game: "toy".to_owned(), ..Plan::default() }, settings)
}

fn solve(folder: &Path, settings: &Settings, hook: Hook<'_>) -> Result<()> {
    let task = |output| Task::new(output, 1.0).reading(inputs(output)).needing(TASK_MEMORY);
    let step = |layer| Step::new(format!("layer {layer}"), (0..WIDTH).map(|index| task(file(layer, index))));
    let scheduler = open(folder, settings)?;
    scheduler.build(&(0..LAYERS).map(step).collect::<Vec<_>>(), |job, out| {
        hook(job)?;
        let read = |input| scheduler.store().segment(input)?.u64_at(0);
        let sum = inputs(job.output).into_iter().map(read).sum::<Result<u64>>()?;
        out.append_u64s(&[3 * sum + job.output.index])
    })?;
    assert!(scheduler.has(&[file(0, 0)])? && !scheduler.has(&[file(LAYERS, 0)])?);
    scheduler.finish()
}

fn settings(threads: usize) -> Settings {
    Settings { resources: Resources { threads, memory: 1 << 30 }, ..Settings::default() }
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

fn reference() -> BTreeMap<String, Vec<u8>> {
    let folder = tempdir().unwrap();
    solve(folder.path(), &settings(1), &|_| Ok(())).unwrap();
    contents(folder.path())
}

/// Finishes the table, checks it, and gives the files that had to be made.
fn resume(folder: &Path) -> Vec<SegmentId> {
    let made = Mutex::new(Vec::new());
    let note = |job: &Job<'_>| {
        lock(&made).push(job.output);
        Ok(())
    };
    solve(folder, &settings(2), &note).unwrap();
    assert_eq!(contents(folder), reference());
    let mut made = made.into_inner().unwrap();
    made.sort_by_key(|file| (file.layer, file.index));
    made
}

fn wait(job: &Job<'_>) -> Result<()> {
    sleep(Duration::from_millis(5));
    job.check()
}

fn wait_to_be_stopped(job: &Job<'_>) -> Result<()> {
    loop {
        wait(job)?;
    }
}

/// The first task of layer 2 does `fault`, and the others of that layer run until they are stopped.
fn with_fault(fault: impl Fn() -> Result<()> + Sync) -> impl Fn(&Job<'_>) -> Result<()> + Sync {
    move |job| match (job.step, job.task) {
        (2, 0) => fault(),
        (2, _) => wait_to_be_stopped(job),
        _ => Ok(()),
    }
}

#[test]
fn threads_and_ranks_change_no_byte_and_each_task_runs_once() {
    let expected = reference();
    assert_eq!(expected.len() as u64, 2 * WIDTH + 3, "the kept files, the plan, the lock and the manifest");
    for (ranks, threads) in [(1, 2), (1, 16), (2, 1), (3, 2), (8, 1)] {
        let (folder, by_rank) = (tempdir().unwrap(), Mutex::new(vec![0; ranks]));
        let run = |rank: usize, cluster| {
            solve(folder.path(), &Settings { cluster, ..settings(threads) }, &|_| {
                lock(&by_rank)[rank] += 1;
                Ok(())
            })
        };
        testing::run(ranks, run).unwrap();
        assert_eq!(contents(folder.path()), expected, "{ranks} ranks of {threads} threads");
        let by_rank = by_rank.into_inner().unwrap();
        assert_eq!(by_rank.iter().sum::<u64>(), LAYERS * WIDTH);
        assert!(by_rank.iter().take(WIDTH as usize).all(|&tasks| tasks > 0), "{by_rank:?}");
    }
}

#[test]
fn a_damaged_file_is_rebuilt_from_just_the_scratch_that_it_needs() {
    let folder = tempdir().unwrap();
    resume(folder.path());
    fs::write(folder.path().join(file(4, 0).file_name()), "damaged").unwrap();
    let cone: Vec<_> = (1..LAYERS).flat_map(|layer| (0..LAYERS - layer).map(move |at| file(layer, at))).collect();
    assert_eq!(resume(folder.path()), cone);
    assert_eq!(resume(folder.path()), []);
}

#[test]
fn large_scratch_is_deleted_after_its_last_reader_and_held_scratch_stays() {
    let folder = tempdir().unwrap();
    let scheduler = open(folder.path(), &settings(2)).unwrap();
    let (large, held) = (SegmentId::scratch("large", 0, 0), SegmentId::scratch("held", 0, 0));
    let steps = [
        Step::new("make", [Task::new(large, 1.0), Task::new(held, 1.0).held()]),
        Step::new("read", [Task::new(file(0, 0), 1.0).reading([large])]),
        Step::new("after", [Task::new(file(0, 1), 1.0)]),
    ];
    let exists = |file: SegmentId| folder.path().join(file.file_name()).exists();
    let work = |job: &Job<'_>, out: &mut SegmentWriter| {
        assert!(job.step == 0 || exists(large) == (job.step == 1));
        out.append(&vec![0; if job.output == large { 17 << 20 } else { 1 }])
    };
    scheduler.build(&steps, work).unwrap();
    assert!(exists(held));
    scheduler.finish().unwrap();
    assert!(!exists(held));
}

#[test]
fn memory_limits_how_many_tasks_run_at_once_and_one_that_cannot_fit_is_refused() {
    let with_room_for = |tasks: u64, force| {
        let resources = Resources { threads: 4, memory: Resources::OVERHEAD + tasks * TASK_MEMORY + 1 };
        let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let hook = |job: &Job<'_>| {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            while (most.load(SeqCst) as u64) < tasks {
                wait(job)?;
            }
            // A task too many gets its chance to start.
            wait(job)?;
            running.fetch_sub(1, SeqCst);
            Ok(())
        };
        let settings = Settings { resources, force, ..Settings::default() };
        solve(tempdir().unwrap().path(), &settings, &hook).map(|()| most.into_inner()).map_err(|error| error.kind())
    };
    assert_eq!([with_room_for(2, false), with_room_for(0, true)], [Ok(2), Ok(1)]);
    assert_eq!(with_room_for(0, false), Err(ErrorKind::WillNotFit));
}

#[test]
fn a_failing_task_stops_the_others_and_is_the_one_reported() {
    let folder = tempdir().unwrap();
    let hook = with_fault(|| Err(Error::new(ErrorKind::BrokenRule, "toy fault")));
    assert_eq!(solve(folder.path(), &settings(8), &hook).unwrap_err().to_string(), "toy fault");
    assert!(!contents(folder.path()).keys().any(|name| name.contains("partial")));
    assert_eq!(resume(folder.path()).len() as u64, 3 * WIDTH);
}

#[test]
fn a_panicking_task_stops_the_others_and_frees_the_folder() {
    let folder = tempdir().unwrap();
    let hook = with_fault(|| panic!("toy fault"));
    assert!(catch_unwind(AssertUnwindSafe(|| solve(folder.path(), &settings(8), &hook))).is_err());
    assert_eq!(resume(folder.path()).len() as u64, 3 * WIDTH);
}

#[test]
fn runs_with_no_time_at_all_still_finish_the_table_between_them() {
    let folder = tempdir().unwrap();
    let night = || {
        let control = Control::new(Arc::default(), Some(Duration::ZERO));
        solve(folder.path(), &Settings { control, ..settings(1) }, &|_| Ok(())).err()
    };
    let stops: Vec<_> = std::iter::from_fn(night).take(100).map(|error| error.kind()).collect();
    assert!((2..=(LAYERS * WIDTH) as usize).contains(&stops.len()), "{stops:?}");
    assert!(stops.iter().all(|&kind| kind == ErrorKind::TimeLimit));
    assert_eq!(contents(folder.path()), reference());
}

#[test]
fn a_signal_or_a_failure_on_any_rank_ends_the_cluster_and_the_solve_resumes() {
    for (culprit, kind) in [0, 2].into_iter().flat_map(|at| [(at, ErrorKind::Interrupted), (at, ErrorKind::BrokenRule)])
    {
        let folder = tempdir().unwrap();
        let run = |rank, cluster| {
            let signal = Arc::new(AtomicBool::new(false));
            let settings = Settings { cluster, control: Control::new(Arc::clone(&signal), None), ..settings(1) };
            solve(folder.path(), &settings, &|job| match job.step {
                2 if rank == culprit && kind == ErrorKind::BrokenRule => Err(Error::new(kind, "toy fault")),
                2 => {
                    signal.store(rank == culprit, SeqCst);
                    wait_to_be_stopped(job)
                }
                _ => Ok(()),
            })
        };
        let error = testing::run(3, run).unwrap_err();
        assert_eq!((error.kind(), error.to_string().starts_with("rank 2: ")), (kind, culprit == 2), "{error}");
        assert_eq!(resume(folder.path()).len() as u64, 3 * WIDTH);
    }
}

#[test]
fn ranks_that_differ_or_share_no_folder_are_refused() {
    let folder = tempdir().unwrap();
    let different_steps = |rank, cluster| {
        let steps = [Step::new("own", [Task::new(file(0, rank as u64), 1.0)])];
        open(folder.path(), &Settings { cluster, ..settings(1) })?.build(&steps, |_, _| Ok(()))
    };
    assert!(testing::run(2, different_steps).unwrap_err().to_string().contains("rank 1 is at another solve"));
    let own_folder = |_, cluster| solve(tempdir().unwrap().path(), &Settings { cluster, ..settings(1) }, &|_| Ok(()));
    assert!(testing::run(2, own_folder).unwrap_err().to_string().contains("that every rank shares"));
}
