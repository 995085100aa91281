//! What BugsJS's labels mean: its taxonomy of bugs (Gyimesi et al. 2021), and the fix patterns of Pan et al. (2009).

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

/// Where fix labels that belong to no known family are counted.
const OTHER: (&str, &str) = ("Other", "Other labels");

/// A taxonomy code is a path of these.
#[rustfmt::skip]
const TAXONOMY_STEPS: &[(&str, &str)] = &[
    ("G", "Generic"), ("IncompFI", "Incomplete feature implementation"),
    ("IncorFI", "Incorrect feature implementation"), ("PM", "Perfective maintenance"),
    ("C", "Callbacks"), ("CP", "Configuration processing"), ("DP", "Data processing"),
    ("EH", "Error handling"), ("EIP", "Empty input parameters"), ("L", "Loop"), ("P", "Performance"),
    ("RS", "Return statement"), ("T", "Typo"), ("TC", "Type conversion"), ("UTC", "Unnecessary type check"),
    ("VI", "Variable initialization"), ("WRS", "Wrong return statement"),
    ("IncompCP", "Incomplete configuration processing"), ("IncompDP", "Incomplete data processing"),
    ("IncompI", "Incomplete initialization"), ("IncompOM", "Incomplete output message"),
    ("IncorCP", "Incorrect configuration processing"), ("IncorDP", "Incorrect data processing"),
    ("IncorFP", "Incorrect file path"), ("IncorHRE", "Incorrect handling of regular expressions"),
    ("IncorHSC", "Incorrect handling of special characters"), ("IncorI", "Incorrect initialization"),
    ("IncorIV", "Incorrect input validation"), ("IncorLS", "Incorrect loop statement"),
    ("IncorO", "Incorrect output"), ("IncorOM", "Incorrect output message"),
    ("IncorTC", "Incorrect type comparison"), ("IncorVI", "Incorrect variable initialization"),
    ("MDP", "Missing data processing"), ("MHS", "Missing handling of spaces"),
    ("MHSC", "Missing handling of special characters"), ("MI", "Missing initialization"),
    ("MIV", "Missing input validation"), ("MNC", "Missing null check"), ("MRS", "Missing return statement"),
    ("MTC", "Missing type check"), ("MVI", "Missing variable initialization"),
];

#[rustfmt::skip]
const FIX_PATTERNS: &[(&str, &str)] = &[
    ("AS", "Assignment"), ("AS-CE", "Assigned expression changed"),
    ("CF", "Class field"), ("CF-ADD", "Field added"), ("CF-CHG", "Field changed"), ("CF-RMV", "Field removed"),
    ("IF", "If-related"), ("IF-ABR", "Else branch added"), ("IF-APC", "Precondition check added"),
    ("IF-APCJ", "Precondition check with a jump added"), ("IF-APTC", "Postcondition check added"),
    ("IF-CC", "Condition changed"), ("IF-RBR", "Else branch removed"), ("IF-RMV", "Condition removed"),
    ("LP", "Loop"), ("LP-CC", "Loop condition changed"), ("LP-CE", "Loop step changed"),
    ("MC", "Method call"), ("MC-DAP", "Argument values changed"), ("MC-DM", "Another method called"),
    ("MC-DNP", "Number or types of arguments changed"),
    ("MD", "Method declaration"), ("MD-ADD", "Method added"), ("MD-CHG", "Signature changed"),
    ("MD-RMV", "Method removed"),
    ("SQ", "Sequence"), ("SQ-AFO", "Field assignments added"), ("SQ-AMO", "Calls on an object added"),
    ("SQ-AROB", "Calls added to or removed from a short body"), ("SQ-RFO", "Field assignments removed"),
    ("SQ-RMO", "Calls on an object removed"),
    ("SW", "Switch"), ("SW-ARSB", "Case added or removed"),
    ("TY", "Try"), ("TY-ARCB", "Catch block added or removed"), ("TY-ARTC", "Try statement added or removed"),
    ("Declare", "Declaration"), ("Return", "Return"),
];

/// A kind of bug or of fix. A bug that is in a class is in the wider ones too.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Class {
    /// Such as `IF-CC`. It begins with the codes of the wider classes.
    pub code: String,
    pub name: String,
    /// How many wider classes there are.
    pub depth: usize,
}

/// The classes of a taxonomy label, widest first. A step that is not known is its own name.
pub fn taxonomy(label: &str) -> Vec<Class> {
    let steps = label.split('-').map(str::trim).filter(|step| !step.is_empty()).collect_vec();
    let class = |(depth, step): (usize, &&str)| Class {
        code: steps[..=depth].join("-"),
        name: name_in(TAXONOMY_STEPS, step).unwrap_or(step).into(),
        depth,
    };
    steps.iter().enumerate().take(4).map(class).collect()
}

/// The families and patterns of a bug's fix labels, each once.
pub fn fix_patterns(labels: &[String]) -> Vec<Class> {
    let known = |code: &str| {
        let depth = code.matches('-').count();
        Some(Class { code: code.into(), name: name_in(FIX_PATTERNS, code)?.into(), depth })
    };
    let other = || Class { code: OTHER.0.into(), name: OTHER.1.into(), depth: 0 };
    let classes =
        |label: &String| [label.split('-').next().and_then(known).or_else(|| Some(other())), known(label)];
    labels.iter().flat_map(classes).flatten().sorted().dedup().collect()
}

/// Whether a fix label names a known pattern. Some are typos or remarks.
pub fn is_fix_pattern(label: &str) -> bool {
    name_in(FIX_PATTERNS, label).is_some()
}

fn name_in(table: &[(&str, &'static str)], code: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == code).map(|(_, name)| *name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taxonomy_label_is_a_path() {
        let classes = taxonomy("IncompFI-MIV-New");
        let described = classes.iter().map(|class| (&*class.code, &*class.name)).collect_vec();
        assert_eq!(
            described[1..],
            [("IncompFI-MIV", "Missing input validation"), ("IncompFI-MIV-New", "New")]
        );
        assert_eq!(taxonomy(" "), []);
    }

    #[test]
    fn stray_fix_labels_count_for_their_family_or_as_other() {
        let labels =
            ["IF-CC", "IF-CC", "MD-XYZ", "Return", "see the commit", "https://a-b"].map(String::from);
        let codes = fix_patterns(&labels).into_iter().map(|class| class.code).collect_vec();
        assert_eq!(codes, ["IF", "IF-CC", "MD", "Other", "Return"]);
    }
}
