//! The best of several plans, each worth a straight line in a probability.

use crate::number::Number;

/// What a plan is worth when the probability is 0, and when it is 1.
#[derive(Clone, PartialEq, Eq)]
pub struct Line(pub [Number; 2]);

impl Line {
    fn slope(&self) -> Number {
        &self.0[1] - &self.0[0]
    }

    /// Where a steeper line catches up with this one.
    fn crossing(&self, steeper: &Self) -> Option<Number> {
        let closing = &steeper.slope() - &self.slope();
        (closing > Number::ZERO).then(|| &(&self.0[0] - &steeper.0[0]) / &closing)
    }
}

/// The lines that are on top somewhere from 0 to 1, in that order: each one's index, and where it comes to the top.
/// Of equal lines the first is kept.
pub fn upper(lines: &[Line]) -> Vec<(usize, Number)> {
    let start = (0..lines.len()).rev().max_by_key(|&index| &lines[index].0).map(|index| (index, Number::ZERO));
    let next = |&(top, _): &(usize, Number)| {
        let crossings = lines.iter().enumerate().filter_map(|(index, line)| Some((index, lines[top].crossing(line)?)));
        crossings.filter(|(_, at)| *at < Number::ONE).min_by_key(|(index, at)| (at.clone(), -&lines[*index].slope()))
    };
    std::iter::successors(start, next).collect()
}

/// Only the lines that are on top somewhere.
pub fn pruned(lines: &[Line]) -> Vec<Line> {
    upper(lines).into_iter().map(|(index, _)| lines[index].clone()).collect()
}

/// The best ways to join a plan of `a` with one of `b`.
pub fn sums(a: &[Line], b: &[Line]) -> Vec<Line> {
    let add = |a: &Line, b: &Line| Line([0, 1].map(|end| &a.0[end] + &b.0[end]));
    pruned(&a.iter().flat_map(|a| b.iter().map(move |b| add(a, b))).collect::<Vec<_>>())
}
