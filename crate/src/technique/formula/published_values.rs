//! Checks every formula against values that were computed independently of `table.rs`.
//!
//! They were computed in exact fractions from the margins of the 2 × 2 table, in each measure's textbook form
//! where it has one: Cohen's and Scott's as observed against chance agreement, Ochiai's as a geometric mean.

use super::{DStarAtZero, Formula, TABLE};

/// ef, ep, nf and np: a likely suspect, one that every failing test runs, and an unlikely one.
const HITS: [[f64; 4]; 3] = [[7.0, 13.0, 3.0, 29.0], [5.0, 4.0, 0.0, 11.0], [2.0, 17.0, 9.0, 6.0]];

/// To eight significant digits.
const SCORES: [(&str, [f64; 3]); 45] = [
    ("ochiai", [0.49497475, 0.74535599, 0.13834289]),
    ("barinel", [0.35, 0.55555556, 0.10526316]),
    ("dstar", [3.0625, 6.25, 0.15384615]),
    ("gp13", [7.2121212, 5.3846154, 2.0555556]),
    ("jaccard", [0.30434783, 0.55555556, 0.071428571]),
    ("russell-rao", [0.13461538, 0.25, 0.058823529]),
    ("sorensen-dice", [0.46666667, 0.71428571, 0.13333333]),
    ("tarantula", [0.69339623, 0.78947368, 0.19742489]),
    ("ample", [0.39047619, 0.73333333, 0.55731225]),
    ("ample2", [0.39047619, 0.73333333, -0.55731225]),
    ("anderberg", [0.17948718, 0.38461538, 0.037037037]),
    ("arithmetic-mean", [0.30943396, 0.63218391, -0.52416357]),
    ("binary", [0.0, 1.0, 0.0]),
    ("cbi-inc", [0.15769231, 0.30555556, -0.21826625]),
    ("cohen", [0.28275862, 0.57894737, -0.46843854]),
    ("dice", [0.60869565, 1.1111111, 0.14285714]),
    ("dstar3", [21.4375, 31.25, 0.30769231]),
    ("euclid", [6.0, 4.0, 2.8284271]),
    ("fleiss", [5.3461538, 5.1, -9.2352941]),
    ("geometric-mean", [0.31632187, 0.63828474, -0.52509323]),
    ("goodman", [-0.066666667, 0.42857143, -0.73333333]),
    ("gp02", [28.375881, 18.63325, 13.022085]),
    ("gp03", [6.7375403, 4.7958315, 0.35086411]),
    ("gp19", [31.304952, 17.320508, 8.4852814]),
    ("hamann", [0.38461538, 0.6, -0.52941176]),
    ("hamming", [36.0, 16.0, 8.0]),
    ("harmonic-mean", [0.64672619, 1.2888889, -1.0520491]),
    ("kulczynski1", [0.4375, 1.25, 0.076923077]),
    ("kulczynski2", [0.525, 0.77777778, 0.14354067]),
    ("m1", [2.25, 4.0, 0.30769231]),
    ("m2", [0.10294118, 0.20833333, 0.033333333]),
    ("ochiai2", [0.39154475, 0.63828474, 0.044688786]),
    ("op1", [-1.0, 11.0, -1.0]),
    ("op2", [6.6976744, 4.75, 1.2916667]),
    ("overlap", [2.3333333, f64::INFINITY, 1.0]),
    ("rogers-tanimoto", [0.52941176, 0.66666667, 0.13333333]),
    ("rogot1", [0.31261261, 0.39010989, 0.1122807]),
    ("rogot2", [0.66168155, 0.82222222, 0.23698773]),
    ("scott", [0.25045045, 0.56043956, -0.55087719]),
    ("simple-matching", [0.69230769, 0.8, 0.23529412]),
    ("sokal", [0.81818182, 0.88888889, 0.38095238]),
    ("wong1", [7.0, 5.0, 2.0]),
    ("wong2", [-6.0, 1.0, -15.0]),
    ("wong3", [4.197, 2.8, -0.807]),
    ("zoltar", [0.00012558918, 0.55555556, 2.6142834e-6]),
];

#[test]
fn every_formula_gives_its_published_values() {
    for row in TABLE {
        let (_, scores) = SCORES.iter().find(|(id, _)| *id == row.id).expect("every formula needs figures");
        for (hits, &expected) in HITS.into_iter().zip(scores) {
            let found = Formula::new(row.id).unwrap().evaluate(hits.into(), DStarAtZero::Infinity);
            let agrees = found == expected || (found / expected - 1.0).abs() < 1e-7;
            assert!(agrees, "{} of {hits:?} is {found}, not {expected}", row.id);
        }
    }
}
