//! Predicts a solve.

use std::time::Duration;

use hindsolve_storage::Result;
use hindsolve_tablebase::sparse::Place;

use super::rules::Rules;
use crate::{Estimate, Resources};

pub(super) fn estimate(
    _: &dyn Rules<u128>,
    _: Place,
    positions: Option<f64>,
    _: Resources,
    _: Duration,
) -> Result<Estimate> {
    Ok(Estimate { positions, ..Estimate::default() })
}
