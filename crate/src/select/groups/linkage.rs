//! Average-linkage clustering, by chains of nearest neighbours: quadratic in the number of points.

/// Merges clusters for as long as two have a mean similarity of at least `threshold`. `similarity` is a
/// symmetric square matrix, and `sizes` says how many tests each point stands for.
pub fn clusters(mut similarity: Vec<Vec<f64>>, mut sizes: Vec<f64>, threshold: f64) -> Vec<Vec<usize>> {
    let mut members: Vec<_> = (0..sizes.len()).map(|point| vec![point]).collect();
    let mut open: Vec<_> = (0..sizes.len()).collect();
    let mut chain: Vec<usize> = Vec::new();
    while let Some(&tip) = chain.last().or(open.first()) {
        chain.pop();
        // The previous link wins a tie, so that the chain cannot go round in a circle.
        let others = chain.last().into_iter().chain(&open).copied().filter(|&other| other != tip);
        let nearest = others.min_by(|&a, &b| similarity[tip][b].total_cmp(&similarity[tip][a]));
        match nearest.filter(|&nearest| similarity[tip][nearest] >= threshold) {
            Some(nearest) if chain.last() != Some(&nearest) => {
                chain.extend([tip, nearest]);
                continue;
            }
            Some(nearest) => {
                chain.pop();
                let share = sizes[tip] / (sizes[tip] + sizes[nearest]);
                for &other in &open {
                    let mean = similarity[nearest][other]
                        + share * (similarity[tip][other] - similarity[nearest][other]);
                    (similarity[nearest][other], similarity[other][nearest]) = (mean, mean);
                }
                sizes[nearest] += sizes[tip];
                let merged = std::mem::take(&mut members[tip]);
                members[nearest].extend(merged);
            }
            // A mean never exceeds its largest part, so nothing will come closer later.
            None => {}
        }
        open.retain(|&point| point != tip);
        chain.retain(|&point| point != tip);
    }
    members.retain(|cluster| !cluster.is_empty());
    members
}
