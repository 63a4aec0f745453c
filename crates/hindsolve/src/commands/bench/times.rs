//! Several timings of one thing.

#[derive(Clone, Default)]
pub(super) struct Times(Vec<f64>);

impl Times {
    pub fn push(&mut self, seconds: f64) {
        self.0.insert(self.0.partition_point(|&known| known < seconds), seconds);
    }

    pub fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    /// The slowest less the fastest, as a share of the median. One timing has none.
    pub fn spread(&self) -> Option<f64> {
        (self.0.len() > 1).then(|| (self.0[self.0.len() - 1] - self.0[0]) / self.median())
    }
}

#[cfg(test)]
mod tests {
    use super::Times;

    #[test]
    fn the_median_and_the_spread_owe_nothing_to_the_order() {
        let mut times = Times::default();
        times.push(4.0);
        assert_eq!((times.median(), times.spread()), (4.0, None));
        [9.0, 1.0].into_iter().for_each(|seconds| times.push(seconds));
        assert_eq!((times.median(), times.spread()), (4.0, Some(2.0)));
        times.push(6.0);
        assert_eq!(times.median(), 5.0);
    }
}
