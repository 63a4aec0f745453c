//! Predicting a solve.

use hindsolve_tablebase::diagram::Layout;

use crate::{Estimate, Resources};

pub struct Model<'a> {
    layout: &'a Layout,
}

impl<'a> Model<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout }
    }

    pub fn nodes(&self, ply: usize) -> f64 {
        self.layout.profiles.count(ply) as f64 * 2f64.powf(self.layout.depth(ply) as f64 / 2.0)
    }

    pub fn estimate(&self, _: Resources) -> Estimate {
        Estimate::default()
    }
}
