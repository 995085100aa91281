//! Descriptive statistics.

/// One or more numbers, in ascending order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn least(&self) -> f64 {
        self.0[0]
    }

    pub fn greatest(&self) -> f64 {
        self.0[self.count() - 1]
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.count() as f64
    }

    pub fn median(&self) -> f64 {
        self.0[(self.count() - 1) / 2].midpoint(self.0[self.count() / 2])
    }

    /// The sample standard deviation, which one value does not have.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean();
        let squares: f64 = self.0.iter().map(|value| (value - mean) * (value - mean)).sum();
        (self.count() > 1).then(|| (squares / (self.count() - 1) as f64).sqrt())
    }

    pub fn count_up_to(&self, limit: f64) -> usize {
        self.0.partition_point(|&value| value <= limit)
    }

    /// The value's position, from 1. Equal values share the mean of their positions.
    pub fn rank_of(&self, value: f64) -> f64 {
        (self.0.partition_point(|&other| other < value) + self.count_up_to(value) + 1) as f64 / 2.0
    }

    /// Each distinct value with the share of the sample that is at most that.
    pub fn cumulative(&self) -> Vec<(f64, f64)> {
        let step = |equal: &[f64]| (equal[0], self.count_up_to(equal[0]) as f64 / self.count() as f64);
        self.0.chunk_by(|a, b| a == b).map(step).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn describes_a_sample() {
        let sample = Sample::of([9.0, 1.0, 5.0, 1.0]).unwrap();
        assert_eq!((sample.mean(), sample.median(), sample.count_up_to(5.0)), (4.0, 3.0, 3));
        assert_eq!(sample.deviation(), Some((44.0_f64 / 3.0).sqrt()));
        assert_eq!(sample.cumulative(), [(1.0, 0.5), (5.0, 0.75), (9.0, 1.0)]);
        assert_eq!(Sample::of([2.0]).map(|one| (one.median(), one.deviation())), Some((2.0, None)));
        assert!(Sample::of([]).is_none());
    }
}
