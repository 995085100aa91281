//! The two-sided Wilcoxon signed-rank test, with the choices that SciPy's `wilcoxon` makes by default.

use super::statistics::Sample;

/// Up to this many pairs the p-value is exact.
const EXACT_PAIRS: usize = 50;
/// The same when differences are tied or zero.
const EXACT_TIED_PAIRS: usize = 13;

/// The probability of differences at least this one-sided if their signs were random. Zeros are dropped, and
/// there is no continuity correction. There is no value for no pairs, or for many that are all equal.
pub fn p_value(differences: &[f64]) -> Option<f64> {
    let signed = || differences.iter().copied().filter(|&difference| difference != 0.0);
    let Some(sizes) = Sample::of(signed().map(f64::abs)) else {
        return (1..=EXACT_TIED_PAIRS).contains(&differences.len()).then_some(1.0);
    };
    // Ranks are doubled, which keeps the mean ranks of ties whole.
    let rank = |difference: f64| 2.0 * sizes.rank_of(difference.abs());
    let ranks: Vec<_> = signed().map(|difference| rank(difference) as usize).collect();
    let positive_sum: f64 = signed().filter(|&difference| difference > 0.0).map(rank).sum();
    let has_ties_or_zeros = sizes.cumulative().len() < differences.len();
    let is_exact = differences.len() <= if has_ties_or_zeros { EXACT_TIED_PAIRS } else { EXACT_PAIRS };
    Some(if is_exact { exact(&ranks, positive_sum as usize) } else { approximate(&ranks, positive_sum) })
}

fn exact(ranks: &[usize], positive_sum: usize) -> f64 {
    let total: usize = ranks.iter().sum();
    let mut ways_to_sum = vec![0.0; total + 1];
    ways_to_sum[0] = 1.0;
    for &rank in ranks {
        for sum in (rank..=total).rev() {
            ways_to_sum[sum] += ways_to_sum[sum - rank];
        }
    }
    let tail: f64 = ways_to_sum[..=positive_sum.min(total - positive_sum)].iter().sum();
    (2.0 * tail / ways_to_sum.iter().sum::<f64>()).min(1.0)
}

/// Taking the variance from the ranks themselves is the usual correction for ties.
fn approximate(ranks: &[usize], positive_sum: f64) -> f64 {
    let halves = || ranks.iter().map(|&rank| rank as f64 / 2.0);
    let (mean, variance): (f64, f64) = (halves().sum(), halves().map(|half| half * half).sum());
    libm::erfc((positive_sum - mean).abs() / (2.0 * variance).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Differences in halves, as ranks have them, with ties and zeros.
    fn tied(pairs: i32) -> Vec<f64> {
        (0..pairs).map(|n| f64::from(n * n % 11 - 3) / 2.0).collect()
    }

    fn distinct(pairs: i32) -> Vec<f64> {
        (1..=pairs).map(|n| f64::from(if n % 3 == 0 { -n } else { n })).collect()
    }

    #[test]
    fn agrees_with_scipy_on_both_sides_of_each_threshold() {
        // From scipy.stats.wilcoxon(differences).pvalue in SciPy 1.17.
        let cases = [
            (tied(6), 0.875),
            (tied(13), 0.96875),
            (tied(14), 0.8740740325709885),
            (tied(400), 8.403479414733112e-06),
            (distinct(1), 1.0),
            (distinct(14), 0.172607421875),
            (distinct(50), 0.02616696817119646),
            (distinct(51), 0.055852182035584695),
            ([distinct(20), vec![0.0]].concat(), 0.11688763780953301),
            ([distinct(20), vec![7.0]].concat(), 0.09182020144471133),
            (vec![2.5; 9], 0.00390625),
            (vec![0.0; 3], 1.0),
        ];
        for (differences, expected) in cases {
            let found = p_value(&differences).unwrap();
            assert!((found / expected - 1.0_f64).abs() < 1e-10, "{found} for {differences:?}");
        }
        assert_eq!((p_value(&[]), p_value(&[0.0; 14])), (None, None));
    }

    #[cfg(not(target_arch = "wasm32"))]
    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn swapping_the_samples_changes_nothing(halves in proptest::collection::vec(-40..40, 0..60)) {
            let scaled = |by: f64| halves.iter().map(|&half| f64::from(half) * by).collect::<Vec<_>>();
            let p = p_value(&scaled(0.5));
            proptest::prop_assert_eq!(p, p_value(&scaled(-0.5)));
            proptest::prop_assert!(p.is_none_or(|p| p > 0.0 && p <= 1.0));
        }
    }
}
