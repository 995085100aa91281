//! Average-linkage clustering, by chains of nearest neighbours: quadratic in the number of points.

/// Merges clusters for as long as two have a mean similarity of at least `threshold`. `similarity` is a
/// symmetric square matrix.
pub fn clusters(mut similarity: Vec<Vec<f64>>, threshold: f64) -> Vec<Vec<usize>> {
    let mut members: Vec<_> = (0..similarity.len()).map(|point| vec![point]).collect();
    let mut open: Vec<_> = (0..similarity.len()).collect();
    let mut chain: Vec<usize> = Vec::new();
    while let Some(tip) = chain.pop().or(open.first().copied()) {
        // The previous link wins a tie, so that the chain cannot go round in a circle.
        let others = chain.last().into_iter().chain(&open).copied().filter(|&other| other != tip);
        let nearest = others.min_by(|&a, &b| similarity[tip][b].total_cmp(&similarity[tip][a]));
        match nearest.filter(|&nearest| similarity[tip][nearest] >= threshold) {
            Some(nearest) if !chain.contains(&nearest) => {
                chain.extend([tip, nearest]);
                continue;
            }
            Some(nearest) => {
                chain.pop_if(|previous| *previous == nearest);
                let merged = std::mem::take(&mut members[tip]);
                members[nearest].extend(&merged);
                let share = merged.len() as f64 / members[nearest].len() as f64;
                for &other in &open {
                    let mean = share * similarity[tip][other] + (1.0 - share) * similarity[nearest][other];
                    (similarity[nearest][other], similarity[other][nearest]) = (mean, mean);
                }
            }
            // A mean never exceeds its largest part, so nothing will come closer later.
            None => {}
        }
        open.retain(|&point| point != tip);
    }
    members.retain(|cluster| !cluster.is_empty());
    members
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const POINTS: usize = 8;

    fn merge_closest_first(similarity: &[Vec<f64>], threshold: f64) -> Vec<Vec<usize>> {
        let mut clusters = (0..POINTS).map(|point| vec![point]).collect_vec();
        loop {
            let mean = |&(a, b): &(usize, usize)| {
                let pairs = clusters[a].iter().cartesian_product(&clusters[b]);
                pairs.map(|(&x, &y)| similarity[x][y]).sum::<f64>()
                    / (clusters[a].len() * clusters[b].len()) as f64
            };
            let pairs = (0..clusters.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let closest = pairs.max_by(|x, y| mean(x).total_cmp(&mean(y)));
            let Some((a, b)) = closest.filter(|pair| mean(pair) >= threshold) else { return clusters };
            let merged = clusters.remove(b);
            clusters[a].extend(merged);
        }
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn agrees_with_merging_the_closest_pair_first(
            cells in prop::collection::vec(0.0..1.0, POINTS * POINTS),
            threshold in 0.3..0.9,
        ) {
            let row = |a: usize| (0..POINTS).map(|b| cells[a.min(b) * POINTS + a.max(b)]).collect_vec();
            let similarity = (0..POINTS).map(row).collect_vec();
            let sorted = |all: Vec<Vec<usize>>| all.into_iter().map(|one| one.into_iter().sorted().collect_vec()).sorted().collect_vec();
            prop_assert_eq!(sorted(merge_closest_first(&similarity, threshold)), sorted(clusters(similarity, threshold)));
        }
    }
}
