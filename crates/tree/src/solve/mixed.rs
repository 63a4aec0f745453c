//! Mixed equilibria of a two-player stage, exactly.
//!
//! Each player's strategies, scaled, are the points of a polytope bounded by the other's payoffs. Every
//! action of either player is a label, which a point carries if the action is unused or a best reply. An
//! equilibrium is a pair of vertices that carry every label between them. Pivots follow the lexicographic
//! rule, so ties in the payoffs need no special case.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::number::Number;

pub struct Bimatrix([Tableau; 2]);

/// A vertex of one player's polytope.
#[derive(Clone)]
struct Tableau {
    /// An equation for each action of the other player: a coefficient for each label, then the right-hand side.
    rows: Vec<Vec<Number>>,
    /// The label that each equation is solved for.
    basis: Vec<usize>,
    own: Range<usize>,
    slack: Range<usize>,
}

impl Tableau {
    /// The origin. `payoff(own, other)` is what the other player gets.
    fn new(own: Range<usize>, slack: Range<usize>, payoff: impl Fn(usize, usize) -> Number) -> Self {
        let cells = (0..own.len()).flat_map(|mine| (0..slack.len()).map(move |theirs| (mine, theirs)));
        // Positive payoffs keep the polytope bounded.
        let lift = &Number::ONE - &cells.map(|(mine, theirs)| payoff(mine, theirs)).min().unwrap_or(Number::ZERO);
        let row = |label: usize| {
            let coefficient = |column: usize| match own.contains(&column) {
                true => &payoff(column - own.start, label - slack.start) + &lift,
                false => Number::from(i64::from(column == label)),
            };
            (0..own.len() + slack.len()).map(coefficient).chain([Number::ONE]).collect()
        };
        Self { rows: slack.clone().map(row).collect(), basis: slack.clone().collect(), own, slack }
    }

    fn labels(&self) -> usize {
        self.own.len() + self.slack.len()
    }

    fn leaving_row(&self, entering: usize) -> usize {
        let order = |&a: &usize, &b: &usize| {
            let (a, b) = (&self.rows[a], &self.rows[b]);
            let columns = [self.labels()].into_iter().chain(self.slack.clone());
            columns.clone().map(|column| &a[column] * &b[entering]).cmp(columns.map(|column| &b[column] * &a[entering]))
        };
        let blocking = (0..self.rows.len()).filter(|&row| self.rows[row][entering] > Number::ZERO);
        blocking.min_by(order).expect("the polytope is bounded")
    }

    /// Moves along the edge that gives up one label, and returns the label picked up at its end.
    fn pivot(&mut self, entering: usize) -> usize {
        let leaving = self.leaving_row(entering);
        let unit: Vec<Number> = self.rows[leaving].iter().map(|entry| entry / &self.rows[leaving][entering]).collect();
        for row in &mut self.rows {
            let factor = row[entering].clone();
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry = &*entry - &(unit * &factor));
        }
        self.rows[leaving] = unit;
        std::mem::replace(&mut self.basis[leaving], entering)
    }

    fn coordinate(&self, label: usize) -> Number {
        let row = self.basis.iter().position(|&basic| basic == label);
        row.map_or(Number::ZERO, |row| self.rows[row][self.labels()].clone())
    }

    /// `None` at the origin.
    fn strategy(&self) -> Option<Vec<Number>> {
        let total: Number = self.own.clone().map(|label| self.coordinate(label)).sum();
        self.own.clone().map(|label| self.coordinate(label).divided_by(&total).ok()).collect()
    }

    /// The strategy at each vertex, with the labels that it lacks as bits.
    fn vertices(&self) -> BTreeMap<Vec<Number>, u64> {
        let bits = |labels: &[usize]| labels.iter().map(|label| 1u64 << label).sum::<u64>();
        let (mut found, mut seen, mut waiting) =
            (BTreeMap::new(), BTreeSet::from([bits(&self.basis)]), vec![self.clone()]);
        while let Some(vertex) = waiting.pop() {
            let lacking: Vec<usize> =
                vertex.basis.iter().copied().filter(|&label| !vertex.coordinate(label).is_zero()).collect();
            found.extend(vertex.strategy().map(|strategy| (strategy, bits(&lacking))));
            for entering in (0..self.labels()).filter(|label| !vertex.basis.contains(label)) {
                if seen.insert(bits(&vertex.basis) ^ bits(&[entering, vertex.basis[vertex.leaving_row(entering)]])) {
                    let mut next = vertex.clone();
                    next.pivot(entering);
                    waiting.push(next);
                }
            }
        }
        found
    }
}

impl Bimatrix {
    pub fn new(rows: usize, columns: usize, payoffs: impl Fn(usize, usize) -> [Number; 2]) -> Self {
        let (row_labels, column_labels) = (0..rows, rows..rows + columns);
        Self([
            Tableau::new(row_labels.clone(), column_labels.clone(), |row, column| payoffs(row, column)[1].clone()),
            Tableau::new(column_labels, row_labels, |column, row| payoffs(row, column)[0].clone()),
        ])
    }

    /// One equilibrium, by the method of Lemke and Howson.
    pub fn equilibrium(mut self) -> [Vec<Number>; 2] {
        let (mut label, mut side) = (self.0[0].pivot(0), 1);
        while label != 0 {
            (label, side) = (self.0[side].pivot(label), 1 - side);
        }
        self.0.map(|vertex| vertex.strategy().expect("the path does not return to the origin"))
    }

    /// Every equilibrium that is not a blend of others. There must be at most 64 actions in all.
    pub fn extreme_equilibria(&self) -> Vec<[Vec<Number>; 2]> {
        let [rows, columns] = self.0.each_ref().map(Tableau::vertices);
        let pairs = rows.iter().rev().flat_map(|row| columns.iter().rev().map(move |column| (row, column)));
        pairs
            .filter(|(row, column)| row.1 & column.1 == 0)
            .map(|(row, column)| [row.0.clone(), column.0.clone()])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No action may pay a player more than one that they use.
    fn is_equilibrium(payoffs: &[Vec<[i64; 2]>], [rows, columns]: &[Vec<Number>; 2]) -> bool {
        let holds = |own: &[Number], other: &[Number], payoff: &dyn Fn(usize, usize) -> i64| {
            let worth =
                |mine| other.iter().enumerate().map(|(theirs, p)| p * &payoff(mine, theirs).into()).sum::<Number>();
            let best = (0..own.len()).map(worth).max().unwrap();
            own.iter().cloned().sum::<Number>() == Number::ONE
                && own.iter().enumerate().all(|(mine, p)| p.is_zero() || (*p > Number::ZERO && worth(mine) == best))
        };
        holds(rows, columns, &|r, c| payoffs[r][c][0]) && holds(columns, rows, &|c, r| payoffs[r][c][1])
    }

    #[test]
    fn random_stages_have_true_equilibria_and_an_odd_number_without_ties() {
        let mut rng = fastrand::Rng::with_seed(5);
        for round in 0..300 {
            let (rows, columns, spread) =
                (rng.usize(2..5), rng.usize(2..5), if round % 2 == 0 { 2 } else { 1_000_000 });
            let mut cell = || [rng.i64(-spread..spread), rng.i64(-spread..spread)];
            let payoffs: Vec<Vec<_>> = (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect();
            let stage = Bimatrix::new(rows, columns, |r, c| payoffs[r][c].map(Number::from));
            let all = stage.extreme_equilibria();
            assert!(all.iter().all(|strategies| is_equilibrium(&payoffs, strategies)), "{payoffs:?}");
            assert!(spread == 2 || all.len() % 2 == 1, "{payoffs:?}");
            assert!(all.contains(&stage.equilibrium()), "{payoffs:?}");
        }
    }

    #[test]
    fn coordination_has_an_equilibrium_for_each_set_of_actions() {
        let stage = Bimatrix::new(4, 4, |r, c| [0, 1].map(|_| Number::from(i64::from(r == c))));
        assert_eq!(stage.extreme_equilibria().len(), 15);
    }
}
