//! The user's own code comes first, unless other code changed or an experiment points there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::factor::Factor;
use crate::evidence::candidates::CandidateKind;
use crate::evidence::facts::Facts;
use crate::evidence::origin::Origin;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let repairs =
        facts.trials().filter(|it| !it.undoes_all() && it.broken == 0 && facts.count_among(&it.passing) > 0);
    let mended: FxHashSet<_> = repairs.flat_map(|trial| facts.altered_by(trial)).collect();
    let mut of_file = FxHashMap::default();
    let origins = facts.candidates().iter().enumerate().map(|(index, it)| {
        let origin = *of_file.entry(it.path).or_insert_with(|| Origin::of(it.path, facts.code));
        let is_exempt =
            || it.kind == CandidateKind::Unrecorded || mended.contains(&index) || facts.hunk_at(it).is_some();
        if origin == Origin::Own || is_exempt() { Origin::Own } else { origin }
    });
    let origins: Vec<_> = origins.collect();
    let is = |wanted| origins.iter().map(move |&origin| origin == wanted);
    vec![
        Factor::flag(("test", "Test code"), is(Origin::Test), "only serves the tests").unspoken(),
        Factor::flag(("generated", "Generated code"), is(Origin::Generated), "was written by a tool")
            .unspoken(),
    ]
}
