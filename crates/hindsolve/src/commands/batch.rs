//! `hindsolve batch`: a plan of solves, run unattended.

mod args;
mod estimates;
mod log;
mod plan;
mod ranges;
mod summary;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use hindsolve_engine::{Control, Settings};
use hindsolve_query::{ErrorKind, Limit, Table};
use hindsolve_tablebase::enumerate;
use hindsolve_walk::AuditOptions;

pub(crate) use self::args::Args;
use self::estimates::Estimates;
use self::log::Log;
use self::plan::Entry;
use self::summary::{EntrySummary, State};
use crate::terminal::Context;
use crate::terminal::failure::{CommandResult, Failure, Status};
use crate::terminal::options::RunOptions;
use crate::terminal::output::{FormatOption, Out, tell};
use crate::terminal::progress;
use crate::terminal::signals::SignalGuard;

/// Positions are sampled this many at a time, so that a signal is soon noticed.
const SAMPLES_AT_ONCE: u64 = 200;
/// A book of a large board may stop too early to be searched from, so a search of this much work ends the sample.
const LONGEST_SEARCH: f64 = 10.0;

/// Reads a plan for the built-in games, and gives its mistakes. The fuzzer calls this.
pub fn check_plan(bytes: &[u8]) -> Result<(), String> {
    let output = FormatOption { format: Default::default() };
    let args = Args { plan: "plan".into(), folder: None, dry_run: true, run: RunOptions::default(), output };
    plan::parse(bytes, &args, &crate::Registry::builtin()).map(drop).map_err(|failure| failure.message)
}

pub(crate) fn run(args: &Args, context: &Context, out: &mut Out) -> CommandResult {
    let deadline = args.run.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let plan = plan::read(args, &context.registry)?;
    let estimates = Estimates::of(&plan.entries);
    if args.dry_run {
        return estimates.report(out, args.output.format);
    }
    let signals = SignalGuard::begin();
    let log = Log::open(&plan.folder, &args.plan, args.output.format, context.quiet)?;
    log.say(&format!("{}: {}", args.plan.display(), estimates.headline(args.run.time_limit)));
    estimates.warnings().for_each(|warning| log.warn(&warning));

    let runner = Runner { context, signals: &signals, deadline };
    let mut rows: Vec<EntrySummary> = plan.entries.iter().map(|entry| EntrySummary::as_found(entry, context)).collect();
    let mut has_worked = false;
    for (at, entry) in plan.entries.iter().enumerate() {
        // Every run gets to try one solve, so that a series of short runs ends.
        if runner.interruption().is_err() || has_worked && runner.time_left() == Some(Duration::ZERO) {
            break;
        }
        let title = format!("[{}/{}] {}", at + 1, plan.entries.len(), entry.title());
        if rows[at].state != State::Skipped {
            rows[at].state = State::Unfinished;
            log.save_summary(&rows);
            log.record(&format!("{title}: started"));
        }
        rows[at] = runner.attempt(entry, &title, estimates.positions(at));
        has_worked |= matches!(rows[at].state, State::Solved | State::Unfinished);
        let news = format!("{title}: {}", rows[at].in_words());
        if rows[at].state == State::Failed { log.warn(&news) } else { log.say(&news) }
    }

    let ending = runner.ending(&rows);
    log.save_summary(&rows);
    log.record(ending.as_ref().map_or_else(|failure| failure.message.as_str(), |()| "the plan is done"));
    // After a hang-up the terminal is gone, and how the plan ended matters more.
    let printed = summary::write(out, &rows, args.output.format).and_then(|()| out.flush());
    ending.map_err(Failure::already_in_output).and(printed.map_err(Failure::from))
}

/// What the solves of one run share.
struct Runner<'a> {
    context: &'a Context,
    signals: &'a SignalGuard,
    deadline: Option<Instant>,
}

impl Runner<'_> {
    fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// An error once a signal has come.
    fn interruption(&self) -> hindsolve_query::Result<()> {
        Control::new(self.signals.flag(), None).check()
    }

    /// Solves and verifies one table, which has about so many positions. Nothing that goes wrong gets past this.
    fn attempt(&self, entry: &Entry, title: &str, positions: Option<f64>) -> EntrySummary {
        let before = EntrySummary::as_found(entry, self.context);
        let time_limit = [entry.time_limit, self.time_left()].into_iter().flatten().min();
        let settings = Settings { control: Control::new(self.signals.flag(), time_limit), ..entry.settings.clone() };
        let (start, mut seconds) = (Instant::now(), None);
        let work = AssertUnwindSafe(|| -> CommandResult<State> {
            let solve = || entry.problem.solve(&entry.folder, &settings);
            let was_complete = progress::watch(title, &settings.control, self.context.quiet, solve)?.was_complete;
            seconds = Some(start.elapsed().as_secs_f64());
            self.verify(&self.context.registry.open_options.open(&entry.folder)?, entry.samples, was_complete)?;
            Ok(if was_complete { State::Skipped } else { State::Solved })
        });
        let panicked = |_| Err(Failure::new(Status::WentWrong, "panic", "the solve panicked; see standard error"));
        let (state, error) = match catch_unwind(work).unwrap_or_else(panicked) {
            Ok(state) => (state, None),
            Err(failure) if is_a_stop(&failure) => (State::Unfinished, None),
            Err(failure) => (State::Failed, Some(failure.message)),
        };

        let mut row = EntrySummary { state, error, ..EntrySummary::as_found(entry, self.context) };
        if state == State::Failed {
            row.verdict = None;
        }
        if state != State::Skipped {
            row.seconds = seconds.or(Some(start.elapsed().as_secs_f64()));
            row.new_bytes = row.table_bytes.map(|now| now.saturating_sub(before.table_bytes.unwrap_or(0)));
        }
        if state == State::Solved && before.table_bytes.is_none() {
            // What `enumerate` counts as its work is positions, which beats any estimate of them.
            let counted = Some(settings.control.work_done() as f64).filter(|&count| count > 0.0);
            row.positions = counted.filter(|_| entry.problem.method() == enumerate::NAME).or(positions);
        }
        row
    }

    /// Reads every checksum, unless that has just been done, and checks a sample of the values against the rules.
    fn verify(&self, table: &Table, samples: u64, checksums_hold: bool) -> CommandResult {
        if let Some(store) = table.store().filter(|_| !checksums_hold) {
            for name in store.segment_names()? {
                self.interruption()?;
                store.verify(&name)?;
            }
        }
        let limit =
            Limit { each: None, deadline: self.deadline, work: Some(LONGEST_SEARCH), stop: Some(self.signals.flag()) };
        for seed in (0..samples).step_by(SAMPLES_AT_ONCE as usize) {
            self.interruption()?;
            let options = AuditOptions { samples: Some(SAMPLES_AT_ONCE.min(samples - seed)), seed, at: None };
            let audit = hindsolve_walk::audit(&table.within(&limit), &options)?;
            if let Some(wrong) = audit.examples.first() {
                let message = format!(
                    "verification failed: {} is stored as {}, and its moves give {}",
                    wrong.position, wrong.stored, wrong.derived
                );
                return Err(Failure::new(Status::WentWrong, "mismatch", message));
            }
            if audit.timed_out {
                self.interruption()?;
                tell(format_args!("warning: a search of {} took too long, so fewer values were checked", table.game()));
                break;
            }
        }
        Ok(())
    }

    fn ending(&self, rows: &[EntrySummary]) -> CommandResult {
        let count = |states: &[State]| rows.iter().filter(|row| states.contains(&row.state)).count();
        let (failed, left) = (count(&[State::Failed]), count(&[State::Unfinished, State::Waiting]));
        self.interruption()?;
        if failed > 0 {
            let message = format!("{failed} of the plan's {} solves failed", rows.len());
            return Err(Failure::new(Status::WentWrong, "plan_entry_failed", message));
        }
        if left > 0 {
            let message = format!("the time limit came with {left} of {} to do; the same command resumes", rows.len());
            return Err(Failure::new(Status::Unfinished, ErrorKind::TimeLimit.as_str(), message));
        }
        Ok(())
    }
}

fn is_a_stop(failure: &Failure) -> bool {
    [ErrorKind::TimeLimit, ErrorKind::Interrupted].iter().any(|kind| kind.as_str() == failure.kind)
}
