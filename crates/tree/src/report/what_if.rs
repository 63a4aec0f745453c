//! The text of trembles, sweeps and comparisons, and the plot of a sweep.

use std::cmp::Ordering;
use std::fmt::{self, Formatter};

use super::Report;
use crate::analysis::compare::Comparison;
use crate::analysis::sweep::{Bound, SAMPLES, Stretch, Sweep};
use crate::game::{Naming, Player};
use crate::number::Number;
use crate::picture::plot::{CURVES, Curve, Panel, Plot};
use crate::prose::{capitalised, listed_up_to, printable, quoted, thousands};
use crate::solve::fold::Fold;

/// The stretches of a sweep that are shown.
const STRETCHES: usize = 24;

impl<'a> Report<'a> {
    pub(super) fn write_what_if(&self, f: &mut Formatter) -> fmt::Result {
        self.without_trembles().iter().try_for_each(|plain| self.write_trembles(f, plain))?;
        self.sweep.iter().try_for_each(|sweep| self.write_sweep(f, sweep))?;
        self.comparison.iter().try_for_each(|comparison| self.write_comparison(f, comparison))
    }

    pub(super) fn without_trembles(&self) -> Option<&'a Fold<'a>> {
        self.solution.plain.as_ref().filter(|_| self.fold.tremble.is_some())
    }

    fn write_trembles(&self, f: &mut Formatter, plain: &'a Fold) -> fmt::Result {
        writeln!(f, "\nWhat the errors change")?;
        writeln!(
            f,
            "  Without errors, {}. With them, {}.",
            self.result(&plain.result()),
            self.result(&self.solution.value)
        )?;
        if self.changed_from(plain).next().is_none() {
            return writeln!(f, "  No decision changes, so the advice stands up to errors this frequent.");
        }
        self.write_changes(f, plain)
    }

    pub(super) fn write_changes(&self, f: &mut Formatter, plain: &'a Fold) -> fmt::Result {
        self.lines(f, 2, 8, self.changed_from(plain), |(node, seat)| {
            let [now, before] = [self.fold, plain].map(|fold| self.actions(node, seat, &fold.actions(node, seat)));
            format!(
                "{}, {} plays {now} in place of {before}.",
                capitalised(&self.place(node)),
                self.game.say_player(seat.player)
            )
        })
    }

    fn write_sweep(&self, f: &mut Formatter, sweep: &Sweep) -> fmt::Result {
        let (first, last) = sweep.ends();
        writeln!(f, "\nAs {} goes from {} to {}", sweep.parameter, first.brief(), last.brief())?;
        if let [only] = &sweep.stretches[..] {
            writeln!(f, "  The advice never changes: {}.", only.advice.play)?;
        } else {
            self.lines(f, 2, STRETCHES, sweep.stretches.iter(), |stretch| say_stretch(sweep, stretch))?;
        }
        if !sweep.is_exact {
            writeln!(
                f,
                "  The game is not known to be linear in {}, so changes were sought in {SAMPLES} steps; a narrower stretch could be missed.",
                sweep.parameter
            )?;
        }
        Ok(())
    }

    pub(super) fn sweep_plot(&self, sweep: &Sweep) -> Plot {
        let ((first, last), stretches) = (sweep.ends(), &sweep.stretches);
        let curve = |player: Player| {
            let piece = |Stretch { from, to, .. }: &Stretch| -> Vec<(f64, f64)> {
                let is_inside = |at: &Number| [from, to].iter().all(|end| end.is_included || end.at != *at);
                let points = sweep.points.range(&from.at..=&to.at).filter(|(at, _)| is_inside(at));
                points.filter_map(|(at, payoffs)| Some((at.to_f64(), payoffs.get(player.index())?.to_f64()))).collect()
            };
            Curve { name: self.game.say_player(player), pieces: stretches.iter().map(piece).collect() }
        };
        let players = self.game.each_player().take(if sweep.points.is_empty() { 0 } else { CURVES });
        let curves: Vec<Curve> = players.map(curve).collect();
        let title = if curves.is_empty() { "Where the advice changes" } else { "Payoffs" }.to_owned();
        let half = if sweep.is_whole { 0.5 } else { 0.0 };
        let band = |it: &Stretch| (it.from.at.to_f64() - half, it.to.at.to_f64() + half, say_stretch(sweep, it));
        let more = stretches.len().saturating_sub(self.most(STRETCHES));
        let caption = [
            printable(&self.game.title),
            format!("As {} goes from {} to {}", sweep.parameter, first.brief(), last.brief()),
            if more > 0 { format!("The last {} stretches are not marked.", thousands(more)) } else { String::new() },
            if sweep.is_exact { String::new() } else { format!("Changes were sought in {SAMPLES} steps.") },
        ];
        Plot {
            caption: caption.into_iter().filter(|line| !line.is_empty()).collect(),
            across: (sweep.parameter.clone(), first.to_f64() - half, last.to_f64() + half),
            panels: vec![Panel { title, span: Vec::new(), curves }],
            bands: stretches.iter().take(self.most(STRETCHES)).map(band).collect(),
        }
    }

    fn write_comparison(&self, f: &mut Formatter, comparison: &Comparison) -> fmt::Result {
        let (game, other) = (self.game, Report { is_unabridged: self.is_unabridged, ..Report::new(comparison.other) });
        let name = if other.game.naming == Naming::States { &other.game.title } else { &other.game.origin };
        writeln!(f, "\nCompared with {}", printable(name))?;
        for (verb, actions) in [("Added", &comparison.added), ("Removed", &comparison.removed)] {
            let actions =
                actions.iter().map(|&(player, label)| format!("{} for {}", quoted(label), game.say_player(player)));
            if actions.len() > 0 {
                writeln!(f, "  {verb} there: {}.", listed_up_to(self.most(8), actions))?;
            }
        }
        for (place, report) in [("Here", self), ("There", &other)] {
            let nodes: Vec<_> = report.solution.play.nodes().collect();
            let runs: Vec<_> = nodes.chunk_by(|&a, &b| report.moves(a) == report.moves(b)).collect();
            let say = |run: &&[_]| match run.len() {
                1 => report.moves(run[0]),
                times => format!("{} ({} times)", report.moves(run[0]), thousands(times)),
            };
            let play = listed_up_to(self.most(4), runs.iter().map(say));
            writeln!(f, "  {place}, {}.", if nodes.is_empty() { "nobody has a move" } else { &play })?;
        }
        self.lines(f, 2, 12, comparison.changes.iter(), |change| {
            let before = game.say_share(change.player, &self.solution.value);
            let after = other.game.say_share(change.counterpart, &other.solution.value);
            let amount = change.gain.as_ref().map(|gain| format!(" {}", gain.abs().brief())).unwrap_or_default();
            let player = game.say_player(change.player);
            match change.order {
                Some(Ordering::Greater) => format!("{player} gains{amount} there: {after} in place of {before}."),
                Some(Ordering::Less) => format!("{player} loses{amount} there: {after} in place of {before}."),
                Some(Ordering::Equal) => format!("{player} neither gains nor loses, with {after} there."),
                None => format!("{player} has {after} in place of {before}, and no stated preference between them."),
            }
        })?;
        if [self, &other]
            .iter()
            .any(|report| report.solution.equilibria.as_ref().is_some_and(|equilibria| equilibria.values.len() > 1))
        {
            writeln!(f, "  Ties allow other results, so this comparison may change with --ties.")?;
        }
        Ok(())
    }
}

fn say_stretch(sweep: &Sweep, stretch: &Stretch) -> String {
    let (first, last) = sweep.ends();
    let advice = &stretch.advice;
    let outcome = advice.outcome.as_ref().map(|name| format!(": {}", printable(name))).unwrap_or_default();
    let is_fixed = advice.payoffs.is_some() && (sweep.is_whole || stretch.from.at == stretch.to.at);
    let result = if is_fixed { format!(", for {}", advice.result) } else { String::new() };
    format!("If {} is {}, {}{result}{outcome}.", sweep.parameter, range(sweep, stretch, first, last), advice.play)
}

/// `above 250`, `at most 3`, `at least 1 and below 2`, `exactly 5`.
fn range(sweep: &Sweep, Stretch { from, to, .. }: &Stretch, first: &Number, last: &Number) -> String {
    let say = |at: &Number| match at.brief() {
        brief if !sweep.is_exact && at != first && at != last => format!("about {}", brief.trim_start_matches('≈')),
        brief if brief.starts_with('≈') => format!("{at} ({brief})"),
        brief => brief,
    };
    let side = |bound: &Bound, open, closed| {
        format!("{} {}", if bound.is_included && sweep.is_exact { closed } else { open }, say(&bound.at))
    };
    let (lower, upper) = (side(from, "above", "at least"), side(to, "below", "at most"));
    match (from.is_included && from.at == *first, to.is_included && to.at == *last) {
        _ if from.at == to.at && (sweep.is_whole || !sweep.is_exact) => say(&from.at),
        _ if from.at == to.at => format!("exactly {}", say(&from.at)),
        (true, _) => upper,
        (_, true) => lower,
        _ => format!("{lower} and {upper}"),
    }
}
