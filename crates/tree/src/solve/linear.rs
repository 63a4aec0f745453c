//! What the nodes of a loop are worth under fixed choices: a sparse system of linear equations, solved exactly.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fold::Fold;
use crate::game::{NodeId, Value, product, scaled, sum};
use crate::limits::Budget;
use crate::meter::steps_to_hold;
use crate::number::Number;

/// A node is worth `constant` and a share of other nodes. Each player has their own equation, side by side.
struct Equation {
    constant: Value,
    shares: BTreeMap<usize, Value>,
}

impl Equation {
    fn add_share(&mut self, node: usize, share: Value) {
        self.shares.entry(node).and_modify(|known| *known = sum(known, &share)).or_insert(share);
    }
}

/// Sets the values of a loop's nodes; `None` if the budget runs out.
///
/// Nodes are eliminated from the last to the first, so an equation keeps only those that play comes back to.
pub fn evaluate(fold: &mut Fold, nodes: &[NodeId], budget: &mut Budget) -> Option<()> {
    let game = fold.game;
    let indexes: FxHashMap<NodeId, usize> = nodes.iter().rev().copied().zip(0..).collect();
    let ones = Value::from_elem(Number::ONE, game.width());
    let mut equations: Vec<Equation> = Vec::with_capacity(nodes.len());
    for (index, &node) in nodes.iter().rev().enumerate() {
        let mut equation = Equation { constant: game.zero(), shares: BTreeMap::new() };
        budget.spend(game.branches(node).len())?;
        for (branch, chance) in game.branches(node).iter().zip(fold.chances(node)).filter(|(_, p)| !p.is_zero()) {
            let known = match indexes.get(&branch.to) {
                Some(&next) => {
                    equation.add_share(next, scaled(game.discount(branch.gain).unwrap_or(&ones), &chance));
                    game.gain(branch.gain).into()
                }
                None => game.through(branch, fold.value(branch.to)),
            };
            equation.constant = sum(&equation.constant, &scaled(&known, &chance));
        }
        while let Some(first) = equation.shares.first_entry().filter(|first| *first.key() < index) {
            let (solved, share) = first.remove_entry();
            let solved = &equations[solved];
            budget.spend((1 + solved.shares.len()) * steps_to_hold(&share) + steps_to_hold(&solved.constant))?;
            equation.constant = sum(&equation.constant, &product(&share, &solved.constant));
            solved.shares.iter().for_each(|(&next, onward)| equation.add_share(next, product(&share, onward)));
        }
        if let Some(own) = equation.shares.remove(&index) {
            // The share is below 1, since a loop that is sure to go on undiscounted has been refused.
            let laps: Value = own.iter().map(|share| &Number::ONE / &(&Number::ONE - share)).collect();
            equation.constant = product(&equation.constant, &laps);
            equation.shares.values_mut().for_each(|share| *share = product(share, &laps));
        }
        equations.push(equation);
    }
    for (&node, equation) in nodes.iter().zip(equations.iter().rev()) {
        let mut value = equation.constant.clone();
        for (&next, share) in &equation.shares {
            value = sum(&value, &product(share, fold.value(nodes[nodes.len() - 1 - next])));
            budget.spend(steps_to_hold(&value))?;
        }
        fold.set_value(node, &value);
    }
    Some(())
}
