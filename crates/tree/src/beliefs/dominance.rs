//! Whether one row of payoffs is dominated by the others.

use crate::limits::Budget;
use crate::number::Number;
use crate::solve::mixed::Bimatrix;

/// Whether another row, or if `can_mix` a mixture of rows, pays more than `own` in every column.
pub fn is_strictly_dominated(
    own: &[Number],
    rows: &[&Vec<Number>],
    can_mix: bool,
    budget: &mut Budget,
) -> Option<bool> {
    budget.spend(rows.len() * own.len() / 8)?;
    if rows.iter().any(|row| row.iter().zip(own).all(|(theirs, own)| theirs > own)) {
        return Some(true);
    }
    if !can_mix || (0..own.len()).any(|column| rows.iter().all(|row| row[column] <= own[column])) {
        return Some(false);
    }
    // The best mixture is that of the zero-sum game for the margin over `own`.
    budget.spend(rows.len() * own.len() * (rows.len() + own.len()) * 4)?;
    let margin = |row: usize, column: usize| &rows[row][column] - &own[column];
    let game = Bimatrix::new(rows.len(), own.len(), |row, column| [margin(row, column), -&margin(row, column)]);
    let [mixture, _] = game.equilibrium();
    let expected = |column| mixture.iter().enumerate().map(|(row, p)| p * &margin(row, column)).sum::<Number>();
    Some((0..own.len()).all(|column| expected(column) > Number::ZERO))
}

/// Whether another row, or if `can_mix` a mixture of rows, pays as much as `own` in every column and more in some.
pub fn is_weakly_dominated(own: &[Number], rows: &[&Vec<Number>], can_mix: bool, budget: &mut Budget) -> Option<bool> {
    budget.spend(rows.len() * own.len() / 8)?;
    let mut rows: Vec<&[Number]> = rows.iter().map(|row| &row[..]).filter(|&row| row != own).collect();
    if rows.iter().any(|row| row.iter().zip(own).all(|(theirs, own)| theirs >= own)) {
        return Some(true);
    }
    // Where no row beats `own`, a mixture can use only those that match it. In a tree that settles most cases.
    let mut columns: Vec<usize> = (0..own.len()).collect();
    while let Some(index) = columns.iter().position(|&column| rows.iter().all(|row| row[column] <= own[column])) {
        let column = columns.swap_remove(index);
        budget.spend(rows.len() * (index + 1) / 8)?;
        rows.retain(|row| row[column] == own[column]);
    }
    if !can_mix || rows.is_empty() {
        return Some(false);
    }
    let margins = |&column: &usize| rows.iter().map(|row| &row[column] - &own[column]).collect();
    has_gainful_mixture(columns.iter().map(margins).collect(), budget)
}

/// Whether some weights, none negative, keep every one of the linear `forms` from being negative and make one positive.
///
/// This is the simplex method at the tip of a cone, with Bland's rule: the sum of the forms is either unbounded or 0.
fn has_gainful_mixture(mut forms: Vec<Vec<Number>>, budget: &mut Budget) -> Option<bool> {
    let (count, width) = (forms.len(), forms.first().map_or(0, Vec::len));
    forms.push((0..width).map(|column| forms.iter().map(|form| form[column].clone()).sum()).collect());
    let (mut free, mut bound): (Vec<usize>, Vec<usize>) = ((0..width).collect(), (width..width + count).collect());
    loop {
        let gainful = (0..width).filter(|&column| forms[count][column] > Number::ZERO);
        let Some(column) = gainful.min_by_key(|&column| free[column]) else { return Some(false) };
        let blocking = (0..count).filter(|&row| forms[row][column] < Number::ZERO);
        let Some(row) = blocking.min_by_key(|&row| bound[row]) else { return Some(true) };
        budget.spend(4 * count * width)?;
        let pivot = std::mem::replace(&mut forms[row][column], Number::from(-1));
        let solved: Vec<Number> = forms[row].iter().map(|entry| -&(entry / &pivot)).collect();
        for form in &mut forms {
            let factor = std::mem::replace(&mut form[column], Number::ZERO);
            form.iter_mut().zip(&solved).for_each(|(entry, solved)| *entry = &*entry + &(solved * &factor));
        }
        forms[row] = solved;
        std::mem::swap(&mut free[column], &mut bound[row]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row is weakly dominated just if it is strictly so once each column has a little of all the others added.
    #[test]
    fn weak_dominance_agrees_with_strict_dominance_of_blurred_columns() {
        let (mut rng, mut by_mixture) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..1500 {
            let (height, width) = (rng.usize(2..7), rng.usize(1..5));
            let rows: Vec<Vec<i64>> = (0..height).map(|_| (0..width).map(|_| rng.i64(0..5)).collect()).collect();
            let table = |scale: i64, blur: i64| -> Vec<Vec<Number>> {
                let entry = |row: &[i64], payoff| Number::from(scale * payoff + blur * row.iter().sum::<i64>());
                rows.iter().map(|row| row.iter().map(|payoff| entry(row, payoff)).collect()).collect()
            };
            let (plain, blurred, budget) = (table(1, 0), table(1_000_000, 1), &mut Budget::new(usize::MAX));
            let weak =
                |can_mix, budget: &mut _| is_weakly_dominated(&plain[0], &Vec::from_iter(&plain), can_mix, budget);
            let strict = is_strictly_dominated(&blurred[0], &Vec::from_iter(&blurred), true, budget);
            assert_eq!(weak(true, budget), strict, "{rows:?}");
            by_mixture += usize::from(weak(false, budget) != strict);
        }
        assert!(by_mixture > 20, "{by_mixture}");
    }
}
